test_that("cuda_copy() writes in place, and keeps the shape", {
  to <- cuda_zeros(c(2, 2))
  alias <- to
  earlier <- to + 1
  expect_invisible(cuda_copy(cuda_array(c(1, 2, 3, 4)) * 2, to))
  expect_identical(alias[], matrix(c(2, 4, 6, 8), 2))
  expect_identical(earlier[], matrix(1, 2, 2))
  expect_identical(cuda_copy(4:1, to)[], matrix(c(4, 3, 2, 1), 2))
  expect_identical(cuda_copy(to, to)[], matrix(c(4, 3, 2, 1), 2))
  expect_identical(cuda_copy(to - 1, to)[], matrix(c(3, 2, 1, 0), 2))
  expect_identical(cuda_copy(numeric(), cuda_zeros(0))[], numeric())
})

test_that("a copy that is refused changes nothing", {
  to <- cuda_array(1:2)
  expect_refused(cuda_copy(c(5, 0.5), to), "Element 2")
  expect_refused(cuda_copy(1:3, to), "length 3.*length 2")
  expect_refused(cuda_copy(cuda_zeros(2), to), "double.*integer")
  expect_refused(cuda_copy(c("a", "b"), to))
  expect_refused(cuda_copy(to, 1:2))
  expect_identical(to[], 1:2)
})

expect_copies_between <- function(first, second) {
  values <- matrix(as.double(1:6), 2, dimnames = list(c("a", "b"), NULL))
  x <- with_cuda_device(first, cuda_array(values) * 2)
  moved <- with_cuda_device(second, cuda_array(x))
  testthat::expect_identical(array_device(moved), second)
  testthat::expect_identical(moved[], values * 2)
  testthat::expect_identical(cuda_copy(moved + 1, x)[], values * 2 + 1)
  testthat::expect_identical(array_device(x), first)
}

test_that("arrays go between a GPU and the emulator", {
  skip_without_gpu("the emulator is the second device")
  expect_copies_between(0L, "emulator")
})

test_that("arrays go between two GPUs, after the work on them", {
  skip_without_two_gpus()
  expect_copies_between(0L, 1L)
  from <- with_cuda_device(0, cuda_zeros(1))
  to <- with_cuda_device(1, cuda_zeros(1))
  cuda_kernel(slow_copy_code)(0.1, with_cuda_device(0, cuda_array(7)), from, .n = 1)
  cuda_copy(from, to)
  fill(from, 8)
  expect_identical(to[], 7)
})
