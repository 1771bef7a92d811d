withr::local_seed(9)

cars <- as.matrix(mtcars[c("mpg", "cyl", "wt")])
gaps <- replace(cars, c(3, 40, 41), NA)

test_that("cov() and cor() agree with stats, for every `use` and `method`", {
  for (f in list(cov, cor)) {
    for (method in c("pearson", "spearman", "kendall")) {
      expect_as_base(f(cuda_array(cars), method = method), f(cars, method = method))
      for (use in c("everything", "complete.obs", "na.or")) {
        # With NA, R's own Kendall correlation warns of a constant column in some runs.
        base <- suppressWarnings(f(gaps, NULL, use, method))
        expect_as_base(f(cuda_array(gaps), NULL, use, method), base)
      }
      base <- f(cars[, 3], cars, method = method)
      expect_as_base(f(cars[, 3], cuda_array(cars), method = method), base)
    }
    expect_as_base(f(cuda_array(gaps), cars, "pairwise"), f(gaps, cars, "pairwise"))
    expect_as_base(f(cuda_array(cars, "float")), f(cars), "float")
    expect_equal(f(cuda_array(cars[, 1]), cars[, 3]), f(cars[, 1], cars[, 3]))
    expect_as_base(f(cuda_array(cars[1, , drop = FALSE])), f(cars[1, , drop = FALSE]))
  }
  for (method in c("spearman", "kendall")) {
    base <- cor(gaps, NULL, "pairwise", method)
    expect_as_base(cor(cuda_array(gaps), NULL, "pairwise", method), base)
  }
})

test_that("var() agrees with stats, for matrices, pairs and a vector with `use`", {
  expect_as_base(var(cuda_array(cars)), var(cars))
  expect_as_base(var(cuda_array(gaps), na.rm = TRUE), var(gaps, na.rm = TRUE))
  expect_as_base(var(cars[, 1], cuda_array(cars)), var(cars[, 1], cars))
  for (x in list(gaps[, 1], array(gaps, c(8, 4, 3)))) {
    for (use in c("everything", "complete.obs", "pairwise")) {
      expect_equal(var(cuda_array(x), use = use), var(x, use = use))
    }
  }
})

test_that("a large mean or scale costs no digits, and a correlation is never beyond 1", {
  x <- normal_matrix(50, 3)
  expect_as_base(cov(cuda_array(x + 2^30)), cov(x))
  expect_as_base(cor(cuda_array(sweep(x, 2, c(1e200, 1, 1e-200), "*"))), cor(x))
  scaled <- cuda_array(sweep(gaps, 2, c(1e200, 1, 1e-200), "*"))
  expect_as_base(cor(scaled, use = "pairwise"), cor(gaps, use = "pairwise"))
  expect_as_base(cor(cuda_array(gaps, "float"), use = "pair"), cor(gaps, use = "pair"), "float")
  expect_lte(max(abs(cor(cuda_array(outer(x[, 1], 1:20 / 7)))[])), 1)
})

test_that("a constant column has no correlation", {
  x <- cbind(1:7, 0.1)
  for (use in c("everything", "pairwise")) {
    expect_warning(ours <- cor(cuda_array(x), use = use), class = "cuda_constant_warning")
    expect_as_base(ours, suppressWarnings(cor(x, use = use)))
  }
})

test_that("cov() refuses what stats does", {
  expect_refused(cov(cuda_array(1:3)), "both")
  expect_refused(cov(cuda_array(1:3), 1:4), "incompatible")
  expect_refused(cov(cuda_array(gaps), use = "all.obs"), "missing")
  expect_refused(cov(cuda_array(cars * NA), use = "complete"), "no complete")
  expect_refused(cov(cuda_array(cars), use = "some"), "use")
  for (use in c("all.obs", "complete.obs", "pairwise")) {
    expect_refused(cov(cuda_array(cars[0, ]), use = use), "no observations")
  }
  expect_as_base(cov(cuda_array(cars[0, ])), cov(cars[0, ]))
})
