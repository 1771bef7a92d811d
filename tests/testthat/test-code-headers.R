# The standard headers, CUDA's small ones and its rarer built-ins mean the same on the GPU and on
# the emulator.

standard_code <- readLines(test_path("fixtures", "standard-library.cu"))
standard <- cuda_module(standard_code)
includes <- function(...) sprintf("#include <%s>", c(...))

test_that("the limits of floating-point types are R's", {
  double <- unlist(.Machine[c("double.eps", "double.xmin", "double.xmax")], use.names = FALSE)
  expected <- c(double, 2^-23, 2^-126, 2^128 - 2^104, Inf, NaN)
  expect_identical(standard$constants(numeric(8), .block = 1), expected)
})

test_that("math functions take integers and mixed types, with or without std::", {
  expected <- c(sqrt(2.5) + sqrt(3), 9 + 2.25 + 2.5^3, 7, 13, 2.5, 9 + 12 + 3, 0.625, 3, 2)
  expect_equal(standard$math(2.5, 1.5, 3, numeric(9), .block = 1), expected, tolerance = 1e-14)
})

test_that("arrays, pairs, algorithms and strings work in a kernel", {
  x <- c(7L, 2L, 9L, 7L)
  expect_identical(standard$containers(x, integer(9), .block = 1), c(sort(x), 5L, 1L, 3L, 11L, 2L))
  expect_identical(standard$strings(integer(4), .block = 1), c(5L, 1L, 1L, 1L))
})

test_that("a source's own macros, types and functions do not clash with the headers", {
  code <- c(
    paste("#define", c("NDEBUG", "N 3", "T double", "R 2", "real int", "max(a, b) 100")),
    includes("assert.h", "math.h", "stdint.h", "stdlib.h", "string.h"),
    includes("algorithm", "array", "cmath", "limits"),
    "typedef unsigned long long uint;
    __device__ int strlen(const char *) { return 10; }
    __global__ void div(T *out) {
      assert(false);
      *out = std::array<T, N>().size() + R + sizeof(uint) + strlen(\"\") + max(0, 1);
    }"
  )
  expect_identical(cuda_kernel(code)(0, .block = 1), 123)
})

implicit_code <- "
  using namespace std;
  const float FLT_MAX = 1;
  template <class T> __device__ void swap(T &x, T &y) { x = y; }
  __global__ void f(double *out) {
    uint n = sizeof(ushort) + sizeof(ulong) + sizeof(uint32_t);
    double x = 0, pi = M_PI;
    swap(x, pi);
    *out = x + pow(n, 2) + (INT_MAX == numeric_limits<int>::max()) + is_same<int, int32_t>::value;
  }"

test_that("the implicit header has what nvcc gives, and leaves a source the other names", {
  kernel <- cuda_kernel(implicit_code, options = "--pre-include=cudar_implicit.h")
  expect_equal(kernel(0, .block = 1), pi + 14^2 + 2)
})

complex_code <- c(includes("cuComplex.h", "math_constants.h", "vector_types.h"), "
  __global__ void f(const double *x, double *out) {
    cuDoubleComplex a = make_cuDoubleComplex(x[0], x[1]), b = make_cuDoubleComplex(x[2], x[3]);
    cuComplex narrow = cuComplexDoubleToFloat(a);
    cuDoubleComplex all[] = {
      cuCadd(a, b), cuCsub(a, b), cuCmul(a, b), cuCdiv(a, b), cuCfma(a, b, cuConj(a)),
      cuComplexFloatToDouble(cuCmulf(narrow, narrow)), make_cuDoubleComplex(cuCabs(b), CUDART_PI)
    };
    for (cuDoubleComplex z : all) *out++ = cuCreal(z), *out++ = cuCimag(z);
  }")

test_that("cuComplex.h agrees with R, even where a square would overflow", {
  kernel <- cuda_kernel(complex_code)
  a <- 1.5 - 2.5i
  for (b in c(3 + 4i, 3e200 - 4e200i)) {
    z <- c(a + b, a - b, a * b, a / b, a * b + Conj(a), a^2, Mod(b) + pi * 1i)
    actual <- kernel(c(Re(a), Im(a), Re(b), Im(b)), numeric(14), .block = 1)
    expect_equal(actual / c(rbind(Re(z), Im(z))), rep(1, 14))
  }
})

test_that("NVRTC takes every header with no toolkit's beside it, in each standard", {
  skip_without_library("NVRTC")
  root <- withr::local_tempdir()
  dir.create(file.path(root, "lib"))
  libraries <- dir(dirname(library_report("NVRTC")$path), "^libnvrtc", full.names = TRUE)
  # A symbolic link would lead back to the toolkit's headers.
  libraries <- grep("[.]alt[.]|static|[.]so$", libraries, value = TRUE, invert = TRUE)
  copies <- file.path(root, "lib", basename(libraries))
  linked <- suppressWarnings(file.link(normalizePath(libraries), copies))
  file.copy(libraries[!linked], copies[!linked])
  headers <- dir(package_path("include", "standard"), recursive = TRUE)
  code <- c(includes(headers[!startsWith(headers, "detail/")]), standard_code, complex_code)
  run <- in_new_r(env = c(CUDAR_TOOLKIT = root, CUDAR_DEVICE = "emulator"), list(
    logs = vapply(c(14, 17, 20), function(year) {
      attr(cuda_compile(.(code), arch = "sm_80", options = paste0("-std=c++", year)), "log")
    }, ""),
    half = withr::with_options(
      list(cudar.nvcc = FALSE), catch(cuda_compile("#include <cuda_fp16.h>", arch = "sm_80"))
    )
  ))
  expect_identical(run$value$logs, character(3))
  expect_s3_class(run$value$half, "cuda_compile_error")
  expect_match(conditionMessage(run$value$half), "one of the CUDA toolkit's headers")
})

test_that("NVRTC takes the headers before and after the toolkit's", {
  toolkit_file("include", "cccl", "cub")
  toolkit_file("include", "curand_kernel.h")
  theirs <- includes(
    "cuda/std/array", "cuda/std/cmath", "cuda/std/cstdint", "cooperative_groups.h", "cuda_fp16.h",
    "cub/block/block_reduce.cuh", "curand_kernel.h"
  )
  for (code in list(c(theirs, standard_code), c(standard_code, theirs))) {
    expect_no_error(cuda_compile(code, arch = "sm_80", output = "ptx"))
  }
})

builtins <- cuda_module("
  #define MODES(name, ...) \\
    *out++ = name##_rd(__VA_ARGS__), *out++ = name##_ru(__VA_ARGS__), \\
    *out++ = name##_rz(__VA_ARGS__)
  __global__ void floats(float x, float y, double *out) {
    MODES(__fadd, x, y); MODES(__fsub, x, y); MODES(__fmul, x, y); MODES(__fdiv, x, y);
    MODES(__frcp, x); MODES(__fsqrt, fabsf(x)); MODES(__fmaf, x, y, y);
    MODES(__double2float, x / 7.0); MODES(__int2float, 123456789); MODES(__ll2float, -123456789012);
  }
  __global__ void doubles(double tiny, double huge, double *out) {
    MODES(__dadd, 1, tiny); MODES(__dmul, tiny, -tiny); MODES(__dmul, huge, 2); MODES(__ddiv, 1, 3);
    MODES(__fma, tiny, tiny, -1); MODES(__ull2double, ~0ull);
  }
  __global__ void words(unsigned x, unsigned y, double *out) {
    double all[] = {
      1.0 * __byte_perm(x, y, 0x7250), 1.0 * __sad(-3, 4, 10), 1.0 * __hadd(-3, -4),
      1.0 * __urhadd(x, y), 1.0 * __funnelshift_rc(x, y, 40), 1.0 * __fns(0x58, 0, 2),
      1.0 * __dp4a(x, y, 1u), 1.0 * __dp4a((int)x, (int)y, 1), 1.0 * __dp2a_hi(x, y, 0u),
      1.0 * __vadd4(x, y), 1.0 * __vaddus4(x, y), 1.0 * __vsubss4(x, y), 1.0 * __vmaxs4(x, y),
      1.0 * __vcmpgtu4(x, y), 1.0 * __vavgu4(x, y), 1.0 * __vsadu4(x, y), 1.0 * __vabsdiffu2(x, y)
    };
    for (double each : all) __stwt(out++, each);
  }
  __global__ void narrow_atomics(int *out) {
    __shared__ unsigned short cell;
    if (threadIdx.x == 0) cell = 0;
    __syncthreads();
    atomicAdd_block(out, atomicCAS(&cell, (unsigned short)0, (unsigned short)9));
  }")

test_that("floats round down, up and towards zero", {
  for (x in c(1 + 2^-23, -3 - 2^-22)) {
    y <- 0.375 + 2^-25
    exact <- c(x + y, x - y, x * y, x / y, 1 / x, sqrt(abs(x)), x * y + y, x / 7)
    exact <- c(exact, 123456789, -123456789012)
    step <- 2^(floor(log2(abs(exact))) - 23)
    expected <- rbind(floor(exact / step), ceiling(exact / step), trunc(exact / step))
    expect_identical(builtins$floats(x, y, numeric(30), .block = 1), c(t(t(expected) * step)))
  }
})

test_that("doubles round in a direction, past both ends of their range too", {
  huge <- .Machine$double.xmax
  expect_identical(builtins$doubles(1e-300, huge, numeric(18), .block = 1), c(
    1, 1 + 2^-52, 1, -2^-1074, 0, 0, huge, Inf, huge, 1 / 3, 1 / 3 + 2^-54, 1 / 3,
    -1, -1 + 2^-53, -1 + 2^-53, 2^64 - 2^11, 2^64, 2^64 - 2^11
  ))
})

test_that("intrinsics work on the parts of a word", {
  x <- c(200, 100, 3, 129)
  y <- c(100, 156, 4, 127)
  word <- function(bytes) sum(bytes %% 256 * 256^(0:3))
  signed <- function(bytes) bytes - 256 * (bytes > 127)
  halves <- function(bytes) bytes[c(1, 3)] + 256 * bytes[c(2, 4)]
  expect_identical(builtins$words(word(x), word(y), numeric(17), .block = 1), c(
    word(c(x[1], y[2], x[3], y[4])), 17, -4, ceiling((word(x) + word(y)) / 2), word(y), 4,
    sum(x * y) + 1, sum(signed(x) * signed(y)) + 1, sum(halves(x) * y[3:4]),
    word(x + y), word(pmin(x + y, 255)), word(pmax(pmin(signed(x) - signed(y), 127), -128)),
    word(pmax(signed(x), signed(y))), word(-(x > y)), word(ceiling((x + y) / 2)), sum(abs(x - y)),
    sum(abs(halves(x) - halves(y)) * c(1, 65536))
  ))
})

test_that("one thread wins a compare-and-swap of 16 bits", {
  expect_identical(builtins$narrow_atomics(0, .block = 40), 39L * 9L)
})

test_that("the emulator has the newest vectors, and refuses to guess a pointer's kind of memory", {
  local_emulator()
  module <- cuda_module("
    __global__ void add(float4 *x) { atomicAdd(x, make_float4(1, 2, alignof(double4_32a), 4)); }
    __global__ void ask(int *x) { *x = __isShared(x); }")
  expect_identical(module$add(numeric(4), .block = 2), c(2, 4, 64, 8))
  expect_error(module$ask(0, .block = 1), "kind of memory", class = "CUDA_ERROR_NOT_SUPPORTED")
})
