withr::local_seed(2)

test_that("chol() and chol2inv() agree with base R, and read only the upper triangle", {
  for (type in real_types) {
    for (n in c(1, 2, 33, 70)) {
      x <- with_labels(definite_matrix(n))
      x[lower.tri(x)] <- NA
      on <- cuda_array(x, type)
      r <- chol(on)
      expect_as_base(r, chol(x), type)
      expect_identical(r[][lower.tri(x)], numeric(n * (n - 1) / 2))
      expect_as_base(chol2inv(r), chol2inv(chol(x)), type)
      expect_identical(on[], x)
    }
  }
  expect_as_base(chol(cuda_array(4L)), chol(4))
  r <- chol(definite_matrix(5))
  expect_as_base(chol2inv(cuda_array(r), size = 3), chol2inv(r, size = 3))
})

test_that("an ill-conditioned factor rebuilds its matrix", {
  x <- hilbert_matrix(10)
  expect_small_residual(crossprod(chol(cuda_array(x))[]) - x, x)
})

test_that("chol() names the first minor that is not positive definite", {
  expect_linalg_error(chol(cuda_array(matrix(c(1, 2, 2, 1), 2))), 2, "minor of order 2")
  for (bad in c(0, -1, NA, NaN, -Inf, Inf)) {
    expect_linalg_error(chol(cuda_array(diag(replace(rep(1, 70), c(40, 60), bad)))), 40)
    expect_linalg_error(chol(cuda_array(bad)), 1)
  }
})

test_that("triangular systems agree with base R", {
  x <- with_labels(definite_matrix(6))
  for (type in real_types) {
    for (b in list(normal_matrix(6, 3), normal_matrix(6, 1), c(normal_matrix(6)))) {
      on <- cuda_array(x, type)
      expect_as_base(backsolve(on, b), backsolve(x, b), type)
      expect_as_base(forwardsolve(x, cuda_array(b, type)), forwardsolve(x, b), type)
      expect_as_base(backsolve(on, b, k = 4), backsolve(x, b, k = 4), type)
      expect_as_base(backsolve(on, b, transpose = TRUE), backsolve(x, b, transpose = TRUE), type)
    }
  }
  r <- chol(x)
  expect_as_base(forwardsolve(t(cuda_array(r)), 1:6), forwardsolve(t(r), 1:6))
  expect_as_base(backsolve(cuda_array(r), matrix(0, 6, 0)), matrix(0, 6, 0))
  expect_identical(is.na(backsolve(cuda_array(r), c(NA, 1:5))[]), c(TRUE, rep(FALSE, 5)))
})

test_that("the right-hand side is unchanged", {
  b <- cuda_array(c(2, 4))
  backsolve(diag(2) * 2, b)
  expect_identical(b[], c(2, 4))
})

test_that("a zero on the diagonal is named", {
  expect_linalg_error(backsolve(cuda_array(diag(c(1, 0, 0))), 1:3), 2, "element 2")
  expect_linalg_error(chol2inv(cuda_array(diag(c(1, 1, 0)))), 3)
})

test_that("bad shapes and options are refused", {
  x <- cuda_array(diag(3))
  expect_refused(chol(cuda_zeros(c(2, 3))), "square")
  expect_refused(chol(cuda_zeros(c(0, 0))), "at least one row")
  expect_refused(chol(cuda_zeros(c(2, 2, 2))), "2 x 2 x 2")
  expect_refused(backsolve(x, 1:2), "2 rows")
  expect_refused(backsolve(x, 1:3, k = 0))
  expect_refused(chol2inv(x, size = 4), "size")
})

test_that("chol() pivots as base R does", {
  x <- definite_matrix(5) * tcrossprod(1:5)
  expect_like_base(list(x = x), chol(x, pivot = TRUE), chol(x, TRUE, tol = 1e-3), on_host = TRUE)
  expect_warning(found <- chol(cuda_array(tcrossprod(1:3)), pivot = TRUE), "rank-deficient")
  expect_identical(attr(found, "rank"), 1L)
})
