test_that("a window shrinks at the ends, or counts zeros", {
  expect_equal(moving_mean(c(3, 6, 9)), c(4.5, 6, 7.5))
  expect_equal(moving_mean(c(3, 6, 9), edge = "zeros"), c(3, 6, 5))
  expect_error(moving_mean(1:3, edge = "wrap"), class = "cuda_argument_error")
})

test_that("a lag puts zeros in front", {
  expect_equal(lagged(1:4, 2), c(0, 0, 1, 2))
})

test_that("a GPU's compiler takes the kernels, with no help from nvcc", {
  previous <- options(cudar.nvcc = FALSE)
  on.exit(options(previous))
  path <- system.file("cuda", "smooth.cu", package = "smoother")
  image <- tryCatch(
    cudar::cuda_compile(file = path, arch = "sm_80"),
    cuda_unavailable = function(e) skip("NVRTC is not installed")
  )
  expect_s3_class(image, "cuda_image")
})
