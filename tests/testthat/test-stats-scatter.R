withr::local_seed(18)

data <- list(
  x = with_labels(normal_matrix(20, 3)), center = c(a = 1, b = 0, c = -1), w = runif(20),
  v = with_labels(definite_matrix(3))
)

test_that("mahalanobis() agrees with stats", {
  for (arrays in list(names(data), "x", "center", "v")) {
    expect_like_base(
      data, mahalanobis(x, center, v), mahalanobis(x[1, ], center, v, inverted = TRUE),
      arrays = arrays, tolerance = 1e-11
    )
  }
  expect_like_base(
    data, mahalanobis(x, FALSE, v, tol = 0), mahalanobis(x[0, ], center, v),
    mahalanobis(x[, 1, drop = FALSE], 1, 2), tolerance = 1e-11
  )
  expected <- mahalanobis(data$x, data$center, data$v)
  expect_as_base(mahalanobis(cuda_array(data$x, "float"), data$center, data$v), expected, "float")
  expect_refused(mahalanobis(cuda_array(data$x), 1:2, data$v), "center")
})

test_that("cov.wt() agrees with stats", {
  expect_fits(
    data,
    cov.wt(x), cov.wt(x, w, cor = TRUE), cov.wt(x, w, center = FALSE, method = "ML"),
    cov.wt(x, center = center), cov.wt(x, w[-1]), cov.wt(x, -w), cov.wt(x[, 1])
  )
  expect_fits(data, cov.wt(as.data.frame(x), w), arrays = "w")
  expect_refused(cov.wt(cuda_array(data$x / 0)), "infinite")
})

test_that("cov2cor() agrees with stats", {
  expect_like_base(data, cov2cor(v), cov2cor(v[1, 1, drop = FALSE]), tolerance = 1e-14)
  expect_warning(found <- cov2cor(cuda_array(diag(1:0))), class = "cuda_constant_warning")
  expect_identical(found[], suppressWarnings(cov2cor(diag(1:0))))
  expect_refused(cov2cor(cuda_array(data$x)), "square")
})
