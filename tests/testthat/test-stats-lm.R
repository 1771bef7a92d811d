withr::local_seed(14)

data <- list(
  x = structure(design_matrix(40, 4), assign = 0:3), y = stats::setNames(rnorm(40), 1:40),
  ys = with_labels(normal_matrix(40, 3)), w = runif(40), some = rep(c(0, 1, 2, 0.5), 10),
  shift = rnorm(40)
)

test_that("a linear fit has all of stats' parts", {
  expect_fits(
    data,
    lm.fit(x, y), lm.fit(unname(x), unname(y)), lm.fit(x, ys), lm.fit(x, unname(ys), shift),
    lm.fit(x, ys[, 1, drop = FALSE]), lm.fit(x[, 1, drop = FALSE], y, offset = shift),
    lm.wfit(x, y, w), lm.wfit(x, ys, w, shift), lm.wfit(x, y, some, shift), lm.wfit(x, ys, some),
    .lm.fit(x, y), .lm.fit(x, ys), lm.fit(x, y, method = "svd"),
    lm.fit(x[, 0], y), lm.wfit(x[, 0], y, some), .lm.fit(x[, 0], y)
  )
  for (one in c("x", "y", "w", "shift")) {
    expect_fits(data, lm.wfit(x, y, w, shift), arrays = one)
  }
})

test_that("the long parts stay on the device, in the type of the data", {
  for (type in real_types) {
    fit <- lm.wfit(cuda_array(data$x, type), data$y, data$w)
    long <- c(fit[c("residuals", "fitted.values", "effects", "weights")], fit$qr["qr"])
    expect_identical(unique(vapply(long, cuda_type, "")), type)
    expect_equal(fit$coefficients, lm.wfit(data$x, data$y, data$w)$coefficients, tolerance = 1e-12)
  }
  whole <- list(x = matrix(sample(9L, 60, TRUE), 20), y = rnorm(20) > 0, w = rep(1:2, 10))
  expect_fits(whole, lm.fit(x, y), lm.wfit(x, y, w))
})

test_that("aliased columns get stats' pivot, rank and NA", {
  x <- data$x
  near <- x[, 3] + 1e-4 * rnorm(40)
  data$x <- cbind(x[, 1:2], twice = 2 * x[, 2], none = 0, x[, 3:4], near)
  expect_fits(
    data,
    lm.fit(x, y), lm.wfit(x, ys, w), lm.wfit(x, ys, some, shift), .lm.fit(x, ys), lm.fit(0 * x, y),
    lm.fit(x, y, singular.ok = FALSE), lm.fit(x[, -(3:4)], y, tol = 1e-3)
  )
  expect_linalg_error(lm.fit(cuda_array(data$x), data$y, singular.ok = FALSE), 3)
})

test_that("the factors have LINPACK's signs, for square, wide and reduced designs", {
  groups <- outer(rep(1:3, c(1, 4, 3)), 1:3, "==") + 0
  designs <- list(
    matrix(2), t(1:3), normal_matrix(4, 4), normal_matrix(3, 6), diag(3), -diag(1, 5, 3), groups,
    groups[8:1, ], cbind(1, groups), cbind(1, groups[, -1])
  )
  for (x in designs) {
    expect_fits(list(x = x, y = rnorm(nrow(x))), lm.fit(x, y), .lm.fit(x, y))
  }
})

test_that("any number of columns gives stats' fit, and a sound tall design needs no Householder", {
  for (columns in c(7, 8, 63, 64)) {
    case <- list(x = design_matrix(83, columns), y = rnorm(83), w = runif(83))
    expect_false(uses_householder(expect_fits(case, lm.fit(x, y), lm.wfit(x, y, w))))
  }
  expect_fits(list(x = design_matrix(2501, 3), y = rnorm(2501)), lm.fit(x, y))
})

test_that("a poor design is fitted as accurately as by stats", {
  for (degree in c(3, 6, 9)) {
    x <- outer(seq(0, 1, length.out = 60), 0:degree, "^")
    y <- rowSums(x)
    expect_identical(uses_householder(fit <- lm.fit(cuda_array(x), y)), degree == 9)
    expect_lt(max(abs(fit$coefficients - 1)), 20 * kappa(x, exact = TRUE) * unit_roundoff("double"))
    expect_orthonormal(qr.Q(fit$qr)[])
    expect_small_residual(qr.X(fit$qr)[] - x, x)
  }
  for (scale in c(1e-200, 1e-60, 1e60, 1e200)) {
    fit <- lm.fit(cuda_array(data$x * scale), data$y)
    expect_equal(fit$coefficients * scale, lm.fit(data$x, data$y)$coefficients)
  }
})

test_that("qr.coef() and its kin take a fit's factors on the device", {
  for (x in list(data$x, cbind(data$x[, 1:2], same = 1, data$x[, 3:4]), data$x[1:4, ])) {
    y <- data$ys[seq_len(nrow(x)), ]
    ours <- lm.fit(cuda_array(x), y)$qr
    theirs <- lm.fit(x, y)$qr
    for (f in list(qr.coef, qr.fitted, qr.resid, qr.qy, qr.qty)) {
      expect_as_base(without_download(f(ours, y)), f(theirs, y))
    }
    for (f in list(qr.R, qr.Q, qr.X)) {
      expect_equal(without_download(f(ours))[], f(theirs), ignore_attr = "assign")
    }
  }
  expect_as_base(without_download(solve(ours, y)), solve(theirs, y))
  expect_as_base(without_download(qr.solve(ours, y)), qr.solve(theirs, y))
  expect_linalg_error(solve(lm.fit(cuda_array(cbind(1, 1, 1:4)), 1:4)$qr, 1:4), 2)
})

test_that("the names of the effects are ordinary strings to all of R", {
  labels <- function() effect_labels(c("a", "b"), 2L, 5L)
  expected <- c("a", "b", "", "", "")
  expect_identical(unserialize(serialize(labels(), NULL)), expected)
  expect_identical(sort(labels()), sort(expected))
  kept <- labels()
  expect_identical(replace(kept, 4, "d"), replace(expected, 4, "d"))
  expect_identical(kept, expected)
})

test_that("linear fits refuse what stats does", {
  x <- cuda_array(data$x)
  expect_refused(lm.fit(x[, 1], data$y), "matrix")
  expect_refused(lm.fit(x[0, ], numeric()), "cases")
  expect_refused(lm.fit(x, 1:3), "incompatible")
  expect_refused(lm.fit(replace(x, 5, NA), data$y), "'x'")
  expect_refused(lm.fit(x, replace(data$y, 5, Inf)), "'y'")
  expect_refused(lm.wfit(x, data$y, -data$w), "negative")
  expect_warning(lm.fit(x, data$y, odd = 1), class = "cuda_fit_warning")
  expect_fits(data, lm.wfit(replace(x, 1, NA), replace(y, 5, NA), some))
})

test_that("the factors are computed when they are read, from the design as it was", {
  withr::local_seed(1)
  host <- matrix(rnorm(3e4), ncol = 3)
  y <- rnorm(1e4)
  x <- cuda_array(host)
  expect_false(any(grepl("gemm", queued(fit <- lm.fit(x, y)))))
  fill(x, 0)
  cuda_free(x)
  expected <- stats::lm.fit(host, y)
  expect_equal(cuda_collect(fit[c("qr", "effects")]), expected[c("qr", "effects")])
})
