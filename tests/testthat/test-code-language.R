# CUDA's language means the same on the GPU and on the emulator.

language <- cuda_module(name = "reverse<double>", "
  __global__ void positions(int *out) {
    int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    int i = block * blockDim.x * blockDim.y * blockDim.z + thread;
    out[i] = i;
  }
  __global__ void block_sum(int n, const double *x, double *total) {
    __shared__ double partial[128];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    partial[threadIdx.x] = i < n ? x[i] : 0;
    for (int half = 64; half > 0; half /= 2) {
      __syncthreads();
      if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0) atomicAdd(total, partial[0]);
  }
  template <class T> __global__ void reverse(int n, T *x) {
    extern __shared__ __align__(16) unsigned char bytes[];
    if (threadIdx.x >= n) return;
    ((T *)bytes)[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = ((T *)bytes)[n - 1 - threadIdx.x];
  }
  __global__ void warps(double *out) {
    int t = threadIdx.x;
    double *row = out + 9 * t;
    row[0] = __shfl_sync(~0u, t + 0.5, 3);
    row[1] = __shfl_up_sync(~0u, t, 2, 16);
    row[2] = __shfl_down_sync(~0u, t, 2);
    row[3] = __shfl_xor_sync(~0u, t, 1);
    row[4] = __ballot_sync(~0u, t % 32 < 3);
    row[5] = __any_sync(~0u, t == 40);
    row[6] = __all_sync(~0u, t != 40);
    row[7] = t % 2 ? __shfl_sync(0xaaaaaaaa, t, 1) : -1;
    row[8] = __syncthreads_count(t < 5);
  }
  __global__ void atomics(int *x, unsigned *wrapping) {
    int t = threadIdx.x;
    atomicAdd(x, t); atomicMin(x + 1, -t); atomicMax(x + 2, t); atomicOr(x + 3, 1 << t % 4);
    atomicCAS(x + 4, 0, 7); atomicInc(wrapping, 9);
  }
  __global__ void vectors(const float4 *x, double *out) {
    float4 v = x[1];
    int2 pair = make_int2(v.x, v.w);
    out[0] = pair.x + pair.y; out[1] = sizeof(float3); out[2] = alignof(double2);
  }
  __global__ void math(const double *x, double *out) {
    double p = x[threadIdx.x], s, c, *row = out + 10 * threadIdx.x;
    sincospi(p, &s, &c);
    row[0] = normcdfinv(p); row[1] = normcdf(p); row[2] = rsqrt(p); row[3] = s; row[4] = c;
    row[5] = erfcx(30 * p); row[6] = lgamma(p); row[7] = cyl_bessel_i1(9 * p);
    row[8] = max(p, 0.5) + min(1, 2); row[9] = sizeof(exp(1.0f)) + __popc(7);
  }")

test_that("three-dimensional grids number every thread", {
  expect_identical(language$positions(integer(288), .grid = c(2, 3, 2), .block = c(4, 2, 3)), 0:287)
})

test_that("static shared memory and barriers make a sum", {
  expect_identical(language$block_sum(1000, 1:1000, 0, .n = 1000, .block = 128), 500500)
})

test_that("dynamic shared memory works in a template, and ended threads hold no barrier up", {
  reversed <- language[["reverse<double>"]](40, 1:40, .block = 64, .shared = 320)
  expect_identical(reversed, as.double(40:1))
})

test_that("warps shuffle and vote", {
  t <- 0:63
  first <- t %/% 32 * 32
  expected <- rbind(
    first + 3.5, ifelse(t %% 16 < 2, t, t - 2), ifelse(t %% 32 < 30, t + 2, t), bitwXor(t, 1), 7,
    t >= 32, t < 32, ifelse(t %% 2 == 1, first + 1, -1), 5
  )
  expect_identical(language$warps(matrix(0, 9, 64), .block = 64), expected)
})

test_that("atomics and vector types work", {
  expect_identical(
    language$atomics(integer(5), 0, .block = 64),
    list(x = c(2016L, -63L, 63L, 15L, 7L), wrapping = 4)
  )
  expect_identical(language$vectors(1:8, numeric(3), .block = 1), c(13, 12, 16))
})

test_that("CUDA's math functions agree with R's", {
  p <- c(1e-300, 1e-9, 0.01, 0.3, 0.5, 0.75, 0.999999)
  scaled_erfc <- exp(900 * p^2 + pnorm(-30 * p * sqrt(2), log.p = TRUE)) * 2
  expected <- unname(rbind(
    qnorm(p), pnorm(p), 1 / sqrt(p), sinpi(p), cospi(p), scaled_erfc, lgamma(p),
    ifelse(p < 1e-100, 4.5 * p, besselI(9 * pmax(p, 1e-100), 1)), pmax(p, 0.5) + 1, 7
  ))
  actual <- language$math(p, matrix(0, 10, 7), .block = 7)
  expect_true(all(abs(actual - expected) <= 1e-9 * abs(expected)))
})

test_that("a kernel may share its name with a math function, or with another in a namespace", {
  module <- cuda_module("
    __global__ void norm(const double *x, double *y) { *y = max(*x, *y); }
    namespace outer { namespace inner {
      typedef float real;
      __global__ void set(real *x) { *x = 1; }
      __global__ void set(int *x) { *x = 2; }
    } }")
  expect_identical(module$norm(3, 2, .block = 1), 3)
  expect_identical(module[["outer::inner::set(float *)"]](0, .block = 1), 1)
  expect_identical(module[["outer::inner::set(int *)"]](0, .block = 1), 2L)
})

test_that("launch bounds may be an expression", {
  kernel <- cuda_kernel("
    namespace tiles {
      constexpr int width = 8;
      __global__ void __launch_bounds__(width * (width << 0), 2) f() {}
    }")
  expect_no_error(kernel(.block = 64))
  expect_error(kernel(.block = 65), "limit is 64", class = "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES")
})

test_that("new, alignas and names like blockDim work, and strings are left alone", {
  kernel <- cuda_kernel("
    #include <device_launch_parameters.h>
    struct Plan { int blockDim; };
    __global__ void f(int *x) {
      __shared__ alignas(16) int cells[4];
      Plan *plans = new Plan[2];
      plans[1].blockDim = cells[0] = sizeof(\"__shared__\");
      *x = plans[1].blockDim + cells[0];
      delete[] plans;
    }")
  expect_identical(kernel(0, .block = 1), 22L)
})

test_that("conversions to integers clamp", {
  kernel <- cuda_kernel("__global__ void f(double big, double *out) {
    out[0] = __double2int_rn(big); out[1] = __float2int_rz(-big); out[2] = __float2uint_rd(-big);
    out[3] = __double2ull_ru(big); out[4] = __double2int_rd(-1.5);
  }")
  expect_identical(kernel(1e30, numeric(5), .block = 1), c(2^31 - 1, -2^31, 0, 2^64, -2))
})
