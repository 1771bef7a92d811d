specials <- c(NA, NaN, -Inf, -1, 0, Inf)
on_line <- c(specials, -1e160, -1e5, -700, -37, -8.3, -1e-9, 0.3, 1, 5.5, 9, 30, 800, 1e160)
probabilities <- c(specials, 1e-310, 1e-299, 1e-20, 0.01, 0.3, 0.5, 0.6, 0.99, 1 - 1e-15, 1, 1.5)
log_probabilities <- c(specials, -1e-300, -1e-20, -0.01, -0.6, -0.8, -30, -600, -700, 1)
locations <- c(specials, 2.5)
scales <- c(specials, 0.125, 1, 3)
counts <- c(specials, 1, 2, 2.5, 3 + 1e-12, 11, 12, 50, 1000, 1e9, 1e15)

test_that("densities are stats', in the tails and for invalid parameters", {
  for (log in c(FALSE, TRUE)) {
    like <- function(name, ...) {
      expect_like_stats(name, list(log = log), ..., floor = if (log) 1 else 1e-290)
    }
    like("dnorm", x = on_line, mean = locations, sd = scales)
    like("dpois", x = counts, lambda = c(counts, 1e-300, 0.2, 48.5, 1e9 + 1e5, 1e300))
    # Versions of R differ over an infinite size.
    like("dbinom", x = counts, size = setdiff(counts, Inf), prob = setdiff(probabilities, 1e-310))
    like(
      "dgamma",
      x = c(counts, 1e-300, 0.1), shape = c(counts, 1e-10, 0.5), scale = c(specials, 0.125, 1, 4)
    )
  }
})

test_that("probabilities and quantiles are stats', in both tails and on both scales", {
  for (lower in c(TRUE, FALSE)) {
    for (log in c(FALSE, TRUE)) {
      flags <- list(lower.tail = lower, log.p = log)
      p <- if (log) log_probabilities else probabilities
      expect_like_stats("pnorm", flags, q = on_line, mean = locations, sd = scales)
      expect_like_stats("plogis", flags, q = on_line, location = locations, scale = scales)
      expect_like_stats("qnorm", flags, p = p, mean = locations, sd = scales)
      # Stats overflows in the upper tail's odds for the least of them.
      p <- setdiff(p, 1e-310)
      expect_like_stats("qlogis", flags, p = p, location = locations, scale = scales)
    }
  }
})

test_that("qnorm() inverts pnorm() far past where a probability underflows", {
  log_p <- -10^c(2.8, 3:6, 10, 50, 300)
  ones <- cuda_array(rep(1, length(log_p)))
  z <- qnorm(cuda_array(log_p), 0 * ones, ones, log.p = TRUE)[]
  expect_close(pnorm(z, log.p = TRUE), log_p, 1e-14)
})

test_that("any argument can be the array, and the result has stats' shape and names", {
  m <- matrix(1:6 / 2, 2, dimnames = list(c("a", "b"), NULL))
  named <- c(u = 1, v = 2, w = 3, x = 4, y = 5, z = 6)
  cases <- list(
    list(m, 1, 2), list(1, m, named), list(named, 1:4, m), list(1:2, TRUE, named), list(0, 1, m),
    list(numeric(), m, 2), list(m, numeric(), 2)
  )
  for (case in cases) {
    for (i in 1:3) {
      given <- replace(case, i, list(cuda_array(case[[i]])))
      expect_equal(do.call(dnorm, given)[], do.call(stats::dnorm, case))
    }
  }
  expect_identical(dpois(cuda_array(m[0, ]), 1)[], dpois(m[0, ], 1))
  expect_equal(dpois(2, lambda = cuda_array(m))[], dpois(2, m))
  expect_equal(dgamma(2, 3, cuda_array(m))[], dgamma(2, 3, m))
  expect_equal(dgamma(2, 3, scale = cuda_array(m), log = 1)[], dgamma(2, 3, scale = m, log = TRUE))
})

test_that("each way to give the parameters stays on the device, with each flag", {
  expect_like_base(
    list(x = c(a = 0, b = 3, c = NA, d = NaN, e = 40), p = c(0.1, NA, 0.999), m = c(2, 5)),
    pgamma(x, 2, 3, lower.tail = FALSE), pgamma(x, 2, scale = 3, log.p = TRUE),
    dnbinom(x, 2, 0.3, log = TRUE), dnbinom(1, mu = m, size = 2),
    qnbinom(log(p), 2, mu = 4, lower.tail = FALSE, log.p = TRUE), sum(pt(m - 3, m + 0.5)),
    tolerance = 1e-12
  )
})

test_that("a non-central form runs in stats, and says so", {
  x <- c(0.2, 0.7)
  expect_like_base(
    list(x = x),
    dt(x, 3, 1), pchisq(x, 3, ncp = 2, lower.tail = FALSE), qf(x, 3, 4, ncp = 1),
    pbeta(x, 1, 2, ncp = 0), pt(1, 3, ncp = x),
    on_host = TRUE
  )
  expect_length(notices(pt(cuda_array(x), 3, ncp = 1), above = 0), 1)
})

test_that("float stays float, with its NA", {
  x <- cuda_array(c(0.25, NA, NaN), "float")
  expect_identical(cuda_type(qlogis(x)), "float")
  expect_close(qlogis(x)[], c(qlogis(0.25), NA, NaN), 1e-7)
  expect_identical(cuda_type(dgamma(x, 2, cuda_array(3L))), "float")
  expect_identical(cuda_type(dnorm(x, cuda_array(0))), "double")
  expect_identical(cuda_type(dpois(cuda_array(1L), 2L)), "double")
})

test_that("ordinary arguments still go to stats", {
  expect_identical(dgamma(c(a = 1), 2, scale = 3), stats::dgamma(c(a = 1), 2, scale = 3))
  expect_no_warning(dgamma(1, 2, rate = 3))
  expect_error(dgamma(1, 2, rate = 3, scale = 3), "not both")
  expect_identical(pnorm(1, lower.tail = FALSE), stats::pnorm(1, lower.tail = FALSE))
  expect_identical(pnbinom(1, 2, mu = 3), stats::pnbinom(1, 2, mu = 3))
  expect_identical(qchisq(0.3, 2), stats::qchisq(0.3, 2))
  expect_identical(dt(1, 2, 3), stats::dt(1, 2, 3))
  expect_warning(dpois(0.5, 1), "non-integer")
})

test_that("bad arguments are refused", {
  x <- cuda_array(1)
  expect_refused(dnorm(x, "a"))
  expect_refused(dnorm(cuda_array(1i)))
  expect_refused(dnorm(x, log = NA), "`log`")
  expect_refused(pnorm(x, lower.tail = c(TRUE, FALSE)), "`lower.tail`")
  expect_refused(dgamma(x, 1, rate = 2, scale = 2), "not both")
  expect_warning(both <- pgamma(x, 1, rate = 2, scale = 0.5), class = "cuda_argument_warning")
  expect_identical(both[], pgamma(x, 1, scale = 0.5)[])
  expect_true(is_array(both))
  expect_refused(pnbinom(x, 1, prob = 0.5, mu = 2), "both")
})
