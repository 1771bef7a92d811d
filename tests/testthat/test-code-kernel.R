types <- cuda_module("
  typedef float real;
  enum Mode { OFF, ON };
  struct Pair { int a; float b; };
  __global__ void scalars(float a, int n, double *out) { out[0] = a; out[1] = n; }
  __global__ void wide(long long a, unsigned long long b, unsigned c, short d, bool e, char f,
                       double *out) {
    out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = f;
  }
  extern \"C\" __global__ void twice(const real *__restrict__ x, real *y) { *y = 2 * *x; }
  __global__ void outputs(int *count, const double *x, double *total) { *count = 1; *total = *x; }
  __global__ void is_null(const double *x, bool *out) { *out = x == nullptr; }
  __global__ void records(Pair p, Mode mode, const float4 *v, const double2 *z, double *out) {
    out[0] = p.a; out[1] = p.b; out[2] = mode; out[3] = v->w; out[4] = z->y;
  }
  __global__ void nothing() {}")

test_that("host vectors go up, and come back with their shape", {
  saxpy <- cuda_kernel(saxpy_code)
  expect_identical(expect_visible(saxpy(5, 2, 1:5, rep(10, 5), .n = 5)), c(12, 14, 16, 18, 20))
  y <- matrix(0, 2, 2, dimnames = list(c("a", "b"), NULL))
  expect_identical(saxpy(4, 1, 1:4, y, .n = 4), y + 1:4)
  expect_identical(sum(y), 0)
  expect_identical(saxpy(0, 1, numeric(), numeric(), .n = 0), numeric())
})

test_that("arrays are written in place, and come back invisibly", {
  y <- cuda_zeros(2)
  result <- expect_invisible(cuda_kernel(saxpy_code)(2, 3, cuda_array(c(1, 2)), y, .n = 2))
  expect_identical(result, y)
  expect_identical(y[], c(3, 6))
})

test_that("several outputs make a named list, and none gives the status", {
  expect_identical(types$outputs(0, 5, 0, .block = 1), list(count = 1L, total = 5))
  expect_identical(names(expect_invisible(types$nothing(.n = 1))), "CUDA_SUCCESS")
})

test_that("arguments match by name", {
  expect_identical(types$scalars(out = c(0, 0), n = 10, 2, .block = 1), c(2, 10))
})

test_that("scalars convert when only float rounding is lost", {
  expect_identical(types$scalars(2, 10, c(0, 0), .block = 1), c(2, 10))
  expect_equal(types$scalars(0.1, TRUE, c(0, 0), .block = 1), c(0.1, 1), tolerance = 1e-7)
  values <- c(-2^53, 2^63, 2^32 - 1, -2^15, 1, 100)
  expect_identical(do.call(types$wide, c(as.list(values), list(numeric(6), .block = 1))), values)
})

test_that("NULL is a null pointer", {
  expect_true(types$is_null(NULL, FALSE, .block = 1))
  expect_false(types$is_null(1, TRUE, .block = 1))
})

test_that("structs, enums and vector types are passed", {
  pair <- c(writeBin(7L, raw()), writeBin(1.5, raw(), size = 4))
  expect_identical(types$records(pair, 1L, 1:4, 2 + 3i, numeric(5), .block = 1), c(7, 1.5, 1, 4, 3))
})

test_that("the signature comes from the compiler, through extern \"C\" and typedefs", {
  expect_identical(
    cuda_signature(types$twice),
    data.frame(
      name = c("x", "y"), type = c("const float *", "float *"), size = 8L, output = c(FALSE, TRUE)
    )
  )
  expect_identical(types$twice(4L, 0, .block = 1), 8)
  expect_output(print(types$twice), "twice(const float *x, float *y)", fixed = TRUE)
})

test_that("a wrong argument is an error with its position and both types", {
  out <- c(0, 0)
  expect_errors_snapshot(
    types$twice(cuda_array(1), 0, .block = 1), types$twice(1, .block = 1),
    types$twice("a", 0, .block = 1), types$twice(1, z = 0, .block = 1),
    types$scalars(2, 2.5, out, .block = 1), types$scalars(2, NA, out, .block = 1),
    types$scalars(2, 2^31, out, .block = 1), types$scalars(1e39, 1, out, .block = 1),
    types$scalars(1:2, 1, out, .block = 1), types$scalars(cuda_array(1), 1, out, .block = 1),
    types$outputs(c(1, 0.5), 0, 0, .block = 1), types$records(raw(3), 1L, 1:4, 1i, out, .block = 1)
  )
})

test_that("a kernel's printf reaches R's console", {
  hello <- cuda_kernel("__global__ void hello(int n) { printf(\"got %d\\n\", n); }")
  expect_identical(capture.output(hello(42, .block = 2)), c("got 42", "got 42"))
})

test_that("an option without its dot gets a hint", {
  expect_refused(types$nothing(grid = 1, block = 1), "`.block`")
})

test_that("a default argument does not hide the parameters after it", {
  kernel <- cuda_kernel("__global__ void f(int n = 1 << 20, int *x = nullptr) { *x = n; }")
  expect_identical(kernel(x = 0, n = 3, .block = 1), 3L)
})
