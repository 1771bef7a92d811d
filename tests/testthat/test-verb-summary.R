samples <- list(
  c(a = 3, b = -1, c = 2.5, d = 3), c(1, NA, -4), c(NaN, 2, 5), c(-Inf, 1, 2),
  c(4L, NA, -2L, 9L, 4L), c(TRUE, FALSE, TRUE), 7, labelled_matrix(3, 4)
)

test_that("full reductions give base R's ordinary values", {
  for (x in samples) {
    for (na.rm in c(FALSE, TRUE)) {
      expect_like_base(
        list(x = x), sum(x, na.rm = na.rm), prod(x, na.rm = na.rm), min(x, na.rm = na.rm),
        max(x, na.rm = na.rm), range(x, na.rm = na.rm), any(x > 2, na.rm = na.rm),
        all(x > -3, na.rm = na.rm), mean(x, na.rm = na.rm), median(x, na.rm = na.rm),
        sd(x, na.rm = na.rm), var(c(x), na.rm = na.rm), mean(x, trim = 0.3, na.rm = na.rm),
        tolerance = 1e-15
      )
    }
    expect_like_base(
      list(x = x), which.max(x), which.min(x), range(x, finite = TRUE), max(x, 4L, x)
    )
  }
})

test_that("empty input reduces as in base R", {
  for (x in list(numeric(), integer())) {
    expect_like_base(
      list(x = x), sum(x + 1L), prod(x), mean(x), var(x), median(x), which.max(x), any(x > 0),
      all(x > 0), quantile(x), anyNA(x), max(x, 1L)
    )
  }
  expect_warning(expect_identical(max(cuda_array(numeric())), -Inf), "no non-missing")
  expect_identical(which.max(cuda_array(c(NA, NaN))), integer())
})

test_that("a sum of integers widens, and a mean and a product do not overflow on the way", {
  data <- list(i = rep(.Machine$integer.max, 3), x = c(1e308, 1e308), p = c(1e300, 1e300, 1e-300))
  expect_identical(sum(cuda_array(data$i)), 3 * .Machine$integer.max)
  expect_like_base(data, mean(i), mean(x), prod(p), tolerance = 1e-15)
})

test_that("sums are accurate, and the same fused or stored, at every size", {
  withr::local_seed(1)
  expect_identical(sum(cuda_array(c(1e20, rep(1, 5000), -1e20))), 5000)
  for (n in c(255, 1024, 1025, 4096, 20001, if (on_gpu()) 3e7 + 1)) {
    host <- runif(n)
    x <- cuda_array(host)
    expect_equal(sum(x), sum(host), tolerance = 1e-15)
    expect_identical(sum(x * 3), sum(cuda_compute(x * 3)))
    expect_identical(which.max(x), which.max(host))
  }
  expect_identical(sum(cuda_array(c(2^24, 1, 1, 1), "float")), 2^24 + 3)
})

test_that("quantiles of every type are base R's", {
  withr::local_seed(1)
  probs <- c(0, 0.05, 0.1, 0.25, 1 / 3, 0.5, 0.7, 0.95, 1)
  for (x in list(rnorm(10), 5, c(1, 1, 2, Inf), sample(20) + 0)) {
    for (type in 1:9) {
      expect_like_base(list(x = x), quantile(x, probs, type = type), tolerance = 1e-14)
    }
  }
  expect_like_base(
    list(x = c(4L, NA, 1L, 9L)), quantile(x, na.rm = TRUE), quantile(x, c(NA, 0.5), TRUE, FALSE)
  )
  expect_refused(quantile(cuda_array(c(1, NA))), "missing values")
  expect_refused(quantile(cuda_array(1), 2), "outside")
})

test_that("summary() is base R's", {
  for (x in list(c(1, 5, 2, 8), c(1L, NA, 4L), c(TRUE, NA, TRUE), labelled_matrix(3, 2), diag(2))) {
    expect_like_base(list(x = x), summary(x))
  }
})

test_that("all.equal() has base R's verdicts", {
  data <- list(x = c(1, 2, NA), y = c(1, 2.5, NA), named = c(a = 1, b = 2, c = NA), l = c(TRUE, NA))
  expect_like_base(
    data, all.equal(x, x + 1e-10), all.equal(x, y), all.equal(x, y, tolerance = 1),
    all.equal(x, 1:3), all.equal(c(1, 2, NA), y), all.equal(x, 1:2), all.equal(x, named),
    all.equal(x * 0, y), all.equal(x, named, check.attributes = FALSE), all.equal(x, y, scale = 2),
    all.equal(l, !l), base::all.equal(x[1:2], y[1:2], countEQ = TRUE)
  )
})

test_that("all.equal() counts equal elements as base R does, and needs a positive scale", {
  data <- list(x = c(2, 5, 1), y = c(3, 5, 1))
  expect_like_base(
    data, all.equal(x, y, countEQ = TRUE), all.equal(x, y, countEQ = TRUE, scale = 2),
    all.equal(c(x, NA), c(y, NA), countEQ = TRUE), all.equal(x, x + 1, countEQ = TRUE)
  )
  expect_refused(all.equal(cuda_array(data$x), data$y, scale = -1), "`scale` must be above 0")
})

test_that("str() shows the first few elements", {
  expect_output(
    str(list(x = cuda_array(1:9))), "\\$ x: <cuda_array> integer \\[9\\] .* 1 2 3 4 5 \\.\\.\\."
  )
})

test_that("statistics keep base R's types and options", {
  data <- list(i = c(3L, 1L, 2L, 2L), l = c(TRUE, FALSE), m = labelled_matrix(4, 2) / 7)
  expect_like_base(data, quantile(i, type = 1), summary(m, digits = 2))
  expect_like_base(data, summary(m, quantile.type = 1))
  expect_like_base(data, all.equal(l, l + 0), on_host = TRUE)
})
