points <- list(
  x = c(4, 1, 2.5, NA, 7, 9), y = c(2, 5, -1, 3, NA, 8), tied = c(1, 3, 3, 2, 1, 3),
  at = c(a = 0, 1, 1.7, 2.5, 5, 7, 8, 9, 12, NA, NaN, Inf)
)

test_that("approx() and approxfun() are stats'", {
  expect_like_base(
    points,
    approx(x, y, at), approx(x, y, at, rule = 2), approx(x, y, at, rule = 2:1, yright = 0),
    approx(x, y, n = 7), approx(y, n = 3.5), approx(x, y, at, "constant"),
    approx(x, y, at, "constant", f = 0.25), approx(x, y / 0, at, "const", f = 1),
    approx(tied, y, at, ties = mean), approx(tied, y, at, ties = max), approx(1:3, c(2, 4, 9), at),
    approx(sort(tied), y, at, ties = "ordered"), approx(1:6, y, at, na.rm = FALSE),
    approxfun(x, y)(at), approxfun(x, y, yleft = -5)(0:3),
    approx(x[1], y[1, drop = FALSE], at, "constant"),
    tolerance = 1e-15
  )
  expect_warning(approx(cuda_array(points$tied), 1:6), "collapsing", class = "cuda_ties_warning")
})

test_that("what cannot be interpolated is refused", {
  x <- cuda_array(c(1, NA))
  expect_refused(approx(x, 1:2), "at least two")
  expect_refused(approx(x, 1:3), "lengths differ")
  expect_refused(approx(x, 1:2, na.rm = FALSE), "NA values")
  expect_refused(approx(x, 1:2, method = "constant", f = 2), "`f`")
  expect_refused(ecdf(x * NA), "non-missing")
  steps <- ecdf(cuda_array(1:9))
  expect_identical(list(steps(NULL), steps("9")), list(numeric(), 1))
  environment(steps)$y <- x
  expect_refused(steps(5), "damaged")
})

test_that("ecdf() is a step function of stats' class", {
  expect_like_base(
    points,
    ecdf(tied)(at), ecdf(x)(x), ecdf(tied > 1)(0:1), knots(ecdf(tied)), class(ecdf(x)), ecdf(y)(3)
  )
  expect_like_base(
    points,
    capture.output(ecdf(tied)), quantile(ecdf(x), 0.3), unclass(summary(ecdf(x))), on_host = TRUE
  )
  withr::local_pdf(NULL)
  expect_no_error(plot(ecdf(cuda_array(points$x))))
})

test_that("p.adjust() is stats'", {
  data <- withr::with_seed(1, list(
    p = c(round(runif(60)^3, 3), NA, NaN, 0, 1), m = labelled_matrix(2, 3) / 20,
    one = c(a = 0.2, b = NA)
  ))
  for (method in setdiff(p.adjust.methods, "hommel")) {
    expect_like_base(
      data,
      p.adjust(p, method), p.adjust(m, method), p.adjust(one, method), p.adjust(p[0], method),
      p.adjust(p, method, n = 5000), p.adjust(one, method, 3),
      tolerance = if (method == "BY") 1e-14 else 0
    )
  }
  expect_like_base(data, p.adjust(p), p.adjust(p, "bonf"))
  expect_like_base(data, p.adjust(p, "hommel"), on_host = TRUE)
  expect_refused(p.adjust(cuda_array(1:3 / 4), n = 2), "`n`")
})
