withr::local_seed(19)

test_that("rcond() gives base R's estimate", {
  for (extents in matrix_extents) {
    expect_like_base(
      list(x = normal_matrix(extents)),
      rcond(x), rcond(x, "I"), rcond(x, triangular = TRUE), rcond(x, "I", TRUE, uplo = "L"),
      tolerance = 1e-6
    )
  }
  x <- definite_matrix(5)
  expect_equal(rcond(cuda_array(x, "float")), rcond(x), tolerance = 1e-4)
})

test_that("rcond() of a singular matrix is zero", {
  expect_like_base(list(x = diag(c(1, 0, 1))), rcond(x), rcond(x, triangular = TRUE), rcond(0 * x))
  expect_refused(rcond(cuda_array(1:3)), "matrix")
  expect_refused(rcond(cuda_array(diag(2)), "F"), "norm")
})
