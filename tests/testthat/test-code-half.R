# Floats of 16 bits mean the same on the GPU and on the emulator.

half_code <- "
  #include <cuda_bf16.h>
  #include <cuda_fp16.h>
  #define KERNELS(name, One, Two) \\
    __global__ void name##_round(int n, const double *x, double *out) { \\
      int i = blockIdx.x * blockDim.x + threadIdx.x; \\
      if (i >= n) return; \\
      float v = x[i]; \\
      One all[] = {__double2##name(x[i]), One(v), __float2##name##_rd(v), \\
                   __float2##name##_ru(v), __float2##name##_rz(v)}; \\
      for (int k = 0; k < 5; k++) out[5 * i + k] = __##name##2float(all[k]); \\
    } \\
    __global__ void name##_values(double *out) { \\
      int i = blockIdx.x * blockDim.x + threadIdx.x; \\
      out[i] = (float)__ushort_as_##name(i); \\
    } \\
    __global__ void name##_arithmetic(const double *x, const double *y, double *out) { \\
      One a = x[threadIdx.x], b = y[threadIdx.x], sum = a; \\
      sum += b; \\
      Two pair = __hmul2(Two(a, b), Two(b, b)); \\
      One all[] = {sum, a - b, __low2##name(pair), pair.y, __hfma(a, b, a), __hmax(a, -b), \\
                   __hadd_sat(a, b), a < b ? a : __habs(b), a / b, hsqrt(__habs(a)), hexp(b)}; \\
      for (int k = 0; k < 11; k++) out[11 * threadIdx.x + k] = (float)all[k]; \\
    } \\
    __global__ void name##_edges(double not_a_number, double *out) { \\
      One nan = not_a_number, one = 1, x = -2.5f; \\
      int all[] = {nan == nan, nan != nan, __hne(nan, one), __hltu(nan, one), __hisnan(nan), \\
                   (int)__hmin(nan, one), __hisnan(__hmin_nan(nan, one)), (int)nan, (int)x, \\
                   __##name##2int_rn(x), __##name##2int_rd(x), __##name##2ushort_rz(x), \\
                   __##name##2short_rn(One(6e4f)), __hisinf(One(-1e300)), \\
                   __hbeq2(Two(one, x), Two(one, one)), (int)sizeof(One), (int)alignof(Two)}; \\
      for (int each : all) *out++ = each; \\
    } \\
    __global__ void name##_together(double *out) { \\
      __shared__ One total; \\
      __shared__ Two totals; \\
      if (threadIdx.x == 0) total = 0, totals = __float2##name##2_rn(0); \\
      __syncthreads(); \\
      One own = __int2##name##_rn(threadIdx.x % 4); \\
      atomicAdd(&total, own); \\
      atomicAdd(&totals, Two(own, One(1))); \\
      for (int by = 16; by; by /= 2) own += __shfl_xor_sync(~0u, own, by); \\
      __syncthreads(); \\
      out[0] = (float)total, out[1] = (float)own; \\
      out[2] = __low2float(totals), out[3] = __high2float(totals); \\
    }
  KERNELS(half, half, half2)
  KERNELS(bfloat16, __nv_bfloat16, __nv_bfloat162)
  __global__ void rounded_once(float x, float y, float tiny, long long high, double *out) {
    out[0] = (float)__hfma(__nv_bfloat16(x), __nv_bfloat16(y), __nv_bfloat16(tiny));
    out[1] = (float)__ll2bfloat16_rn(high + 1);
  }"

half_module <- function() {
  if (on_gpu()) toolkit_file("include", "cuda_bf16.h")
  remember("test half", cuda_module(half_code))
}

formats <- list(half = c(digits = 11, least = -14), bfloat16 = c(digits = 8, least = -126))

# `whole` is how to round, such as floor(). R's round() goes to the even neighbour.
rounded <- function(x, format, whole = round) {
  step <- 2^(pmax(floor(log2(abs(x))), format[["least"]]) - format[["digits"]] + 1)
  largest <- (2 - 2^(1 - format[["digits"]])) * 2^(1 - format[["least"]])
  result <- whole(x / step) * step
  overflowed <- ifelse(whole(sign(x) * 0.75) == 0, largest, Inf) * sign(x)
  ifelse(is.finite(x), ifelse(abs(result) > largest, overflowed, result), x)
}

for (name in names(formats)) {
  format <- formats[[name]]
  kernel <- function(job) half_module()[[paste0(name, "_", job)]]
  unit <- 2^(format[["digits"]] - 1)

  test_that(paste("every", name, "has its value"), {
    field <- 0:32767 %/% unit
    fraction <- 0:32767 %% unit / unit
    size <- (fraction + (field > 0)) * 2^(pmax(field, 1) - 1 + format[["least"]])
    size[field == max(field)] <- c(Inf, rep(NaN, unit - 1))
    expect_identical(kernel("values")(numeric(65536), .grid = 256, .block = 256), c(size, -size))
  })

  test_that(paste("conversions to", name, "round correctly, at ties and at both ends"), {
    near_ties <- 1 + c(outer(c(-2^-22, 0, 2^-22), c(1:4, 2 * unit - 1) / (2 * unit), `+`))
    powers <- c(format[["least"]] - c(0, 1, 5, 7, 8, 10, 11, 12), 0, 15, 16, 127)
    single <- c(digits = 24, least = -126)
    x <- rounded(c(0, Inf, NaN, outer(near_ties, 2^powers)), single)
    x <- c(x, -x)
    expected <- lapply(c(round, round, floor, ceiling, trunc), rounded, x = x, format = format)
    actual <- kernel("round")(length(x), x, matrix(0, 5, length(x)), .n = length(x))
    expect_identical(actual, do.call(rbind, expected))

    # By way of a float, this would be a tie.
    above_tie <- 1 + 0.5 / unit + 2^-40
    expect_identical(kernel("round")(1, above_tie, numeric(5), .n = 1)[1:2], c(1 + 1 / unit, 1))
  })

  test_that(paste("arithmetic on", name, "rounds once"), {
    x <- rounded(30 * sin(1:100), format)
    y <- rounded(3 * cos(1:100), format)
    expected <- rounded(format = format, rbind(
      x + y, x - y, x * y, y * y, x * y + x, pmax(x, -y), pmin(pmax(x + y, 0), 1),
      ifelse(x < y, x, abs(y)), x / y, sqrt(abs(x)), exp(y)
    ))
    actual <- kernel("arithmetic")(x, y, matrix(0, 11, 100), .block = 100)
    expect_identical(actual[1:8, ], expected[1:8, ])
    # A GPU approximates these.
    expect_lte(max(abs(actual[9:11, ] / expected[9:11, ] - 1)), 1 / unit)
  })

  test_that(paste(name, "compares NaN, and clamps to integers"), {
    expected <- c(0, 1, 0, 1, 1, 1, 1, 0, -2, -2, -3, 0, 32767, -1, 0, 2, 4)
    expect_identical(kernel("edges")(NaN, numeric(17), .block = 1), expected)
  })

  test_that(paste("threads add and shuffle", name), {
    expect_identical(kernel("together")(numeric(4), .block = 64), c(96, 48, 96, 64))
  })
}

test_that("a tie is broken by digits that a double has no room for", {
  actual <- half_module()$rounded_once(7, 37, -2^-100, 2^62 + 2^54, numeric(2), .block = 1)
  expect_identical(actual, c(258, 2^62 + 2^55))
})

test_that("the emulator's symbols spell the types as a GPU's do", {
  local_emulator()
  image <- cuda_compile("
    #include <cuda_bf16.h>
    __global__ void f(half *, const half2 *, nv_bfloat16 *, nv_bfloat162 *) {}")
  types <- sub("^const | ?(const)? ?[*]$", "", attr(image, "kernels")[[1]]$types)
  expect_identical(types, c("__half", "__half2", "__nv_bfloat16", "__nv_bfloat162"))
})
