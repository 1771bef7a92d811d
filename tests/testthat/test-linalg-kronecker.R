data <- list(
  a = labelled_matrix(2, 3), b = matrix(1:6, 3), v = c(p = 1, q = NA),
  cube = array(1:12, c(2, 3, 2))
)

test_that("kronecker() agrees with base R, for arrays of any rank", {
  expect_like_base(
    data,
    kronecker(a, b), b %x% b, kronecker(v, v), kronecker(cube, a), kronecker(b, b, "+"),
    kronecker(a, b, function(x, y, k) x - k * y, k = 2), kronecker(a[0, ], b),
    kronecker(a, b, make.dimnames = TRUE), kronecker(v, a, make.dimnames = TRUE),
    kronecker(b, b, make.dimnames = TRUE), kronecker(a[0, ], a, make.dimnames = TRUE)
  )
  expect_like_base(data, a %x% b, kronecker(b, a), kronecker(2, a), arrays = "a")
})

test_that("a Kronecker product is not stored", {
  x <- cuda_array(diag(1000), "float")
  product <- x %x% x
  expect_true(is_pending(product))
  expect_identical(cuda_type(product), "float")
  expect_refused(kronecker(product, product), "extent")
})
