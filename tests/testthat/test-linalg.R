x <- as.matrix(mtcars[1:4])

test_that("products agree with base R", {
  expect_equal((cuda_array(x) %*% t(x))[], x %*% t(x))
  expect_equal((x %*% cuda_array(1:4 / 2))[], x %*% (1:4 / 2))
  expect_equal(crossprod(cuda_array(x))[], crossprod(x))
  expect_equal(crossprod(cuda_array(x), mtcars$wt)[], crossprod(x, mtcars$wt))
  expect_identical((cuda_zeros(c(3, 0)) %*% cuda_zeros(c(0, 2)))[], matrix(0, 3, 2))
  expect_refused(cuda_array(x) %*% x, "non-conformable")
})

test_that("chol() and backsolve() agree with base R", {
  r <- chol(crossprod(x))
  expect_equal(chol(cuda_array(crossprod(x)))[], r)
  expect_equal(backsolve(cuda_array(r), 1:4)[], backsolve(r, 1:4))
  expect_equal(
    backsolve(r, cuda_array(t(x)), transpose = TRUE)[], backsolve(r, t(x), transpose = TRUE)
  )
})

test_that("a bad matrix raises cuda_linalg_error with the index", {
  error <- catch(chol(cuda_array(matrix(c(1, 2, 2, 1), 2))))
  expect_s3_class(error, "cuda_linalg_error")
  expect_identical(error$index, 2L)
  expect_error(chol(cuda_array(diag(c(1, NaN)))), class = "cuda_linalg_error")
  expect_error(backsolve(cuda_array(diag(c(1, 0))), 1:2), "element 2", class = "cuda_linalg_error")
})
