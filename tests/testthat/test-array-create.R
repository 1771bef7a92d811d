samples <- list(
  double = c(1.5, NA, NaN, -Inf, 1e-310), float = c(1.5, NA, NaN, -Inf, 2^-149),
  integer = c(1L, NA, -.Machine$integer.max), logical = c(TRUE, NA, FALSE), raw = as.raw(c(0, 255)),
  complex = c(1i, NA), int64 = bit64::as.integer64(c("9007199254740993", NA, "-5")),
  uint32 = c(0, 2^32 - 1), uint64 = c(0, 2^63)
)

test_that("every type goes up and comes down, at sizes 0 and 1 too", {
  for (type in names(samples)) {
    for (x in list(samples[[type]], samples[[type]][1], samples[[type]][0])) {
      array <- cuda_array(x, type)
      expect_identical(cuda_type(array), type)
      expect_identical(length(array), length(x))
      # Unlike expect_identical(), this tells NA from NaN.
      expect_true(identical(array[], x))
    }
    expect_identical(as.double(cuda_zeros(3, type)[] == 0), c(1, 1, 1))
  }
})

test_that("dim, dimnames and names are kept", {
  one_way <- array(1:2, 2, list(c("a", "b")))
  for (x in list(c(a = 1, b = 2), volcano, as.matrix(mtcars), unclass(Titanic), one_way)) {
    array <- cuda_array(x)
    expect_identical(array[], x)
    expect_identical(
      list(dim(array), dimnames(array), names(array)), list(dim(x), dimnames(x), names(x))
    )
  }
  expect_identical(cuda_array(trees)[], as.matrix(trees))
  expect_identical(cuda_zeros(c(2, 0, 3))[], array(0, c(2, 0, 3)))
})

test_that("a shape is set by base R's rules, on that name alone", {
  x <- cuda_array(1:6)
  y <- x
  dim(y) <- c(2, 3)
  colnames(y) <- c("a", "b", "c")
  expect_identical(y[], matrix(1:6, 2, dimnames = list(NULL, c("a", "b", "c"))))
  expect_identical(x[], 1:6)
  expect_refused(dim(y) <- c(4, 2))
  expect_refused(rownames(y) <- "a")
})

test_that("a value that the type cannot hold is refused", {
  expect_errors_snapshot(
    cuda_array(c(1, 2.5), "integer"), cuda_array(2^31, "integer"), cuda_array(-1, "uint32"),
    cuda_array(NA, "raw"), cuda_array(1e300, "float"), cuda_array(1i, "double"),
    cuda_array(samples$int64, "double"), cuda_array("a"), cuda_array(factor(1)), cuda_array(NULL),
    cuda_array(1, "single"), cuda_zeros(-1), cuda_zeros(c(2^30, 2^30)), cuda_type(1)
  )
})

test_that("rounding a 64-bit integer warns, and integer64 keeps every bit", {
  x <- cuda_array(samples$int64[1], "uint64")
  expect_warning(expect_identical(x[], 2^53), class = "cuda_rounding_warning")
  expect_identical(bit64::as.integer64(x), samples$int64[1])
})

test_that("a kernel changes an array and its aliases, but not what was made from it", {
  x <- cuda_array(c(1, 2))
  alias <- x
  clone <- cuda_clone(x)
  again <- cuda_array(x)
  reshaped <- `dim<-`(x, c(1, 2))
  fill(x, 7)
  expect_identical(
    cuda_collect(list(alias, clone, again, reshaped)), list(c(7, 7), c(1, 2), c(1, 2), t(c(1, 2)))
  )
})

test_that("writing to a reshaped array leaves its source alone", {
  x <- cuda_array(c(1, 2))
  fill(reshaped <- `dim<-`(x, c(1, 2)), 7)
  expect_identical(cuda_collect(list(x, reshaped)), list(c(1, 2), t(c(7, 7))))
})

test_that("an array's address never changes", {
  address <- cuda_kernel("__global__ void f(double *x, long long *out) { *out = (long long)x; }")
  x <- cuda_array(c(1, 2))
  before <- address(x, 0, .n = 1)$out
  snapshot <- `dim<-`(x, c(1, 2))
  expect_identical(address(x, 0, .n = 1)$out, before)
})

test_that("a freed array is an error under every name, and its snapshot lives on", {
  x <- cuda_array(c(1, 2))
  alias <- x
  snapshot <- `dim<-`(x, c(2, 1))
  cuda_free(x)
  cuda_free(x)
  expect_error(alias[], "freed", class = "cuda_handle_error")
  expect_output(print(alias), "freed")
  expect_identical(snapshot[], cbind(c(1, 2)))
})

test_that("a forged array is refused", {
  expect_error(new("cuda_array")[], class = "cuda_handle_error")
})

test_that("printing shows a corner", {
  on_any_device <- function(lines) sub("on (GPU 0|the emulator)", "on a device", lines)
  expect_snapshot(transform = on_any_device, {
    cuda_array(volcano)
    cuda_array(c(a = 0.1, b = NA), "float")
    cuda_array(1:100)
    cuda_array(Titanic)
    cuda_zeros(c(0, 3))
  })
})

test_that("a data frame's columns that are not numbers are named", {
  expect_refused(cuda_array(iris), "Species")
  expect_identical(cuda_array(iris[1:2, 1:4])[], as.matrix(iris[1:2, 1:4]))
})
