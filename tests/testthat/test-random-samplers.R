fit_cases <- list(
  unif = list(list(), list(-1e300, 1e300), list(1e-300, 2e-300)),
  norm = list(list(), list(1e6, 1e-3), list(-1e200, 1e200)),
  lnorm = list(list(), list(-5, 30)),
  exp = list(list(), list(1e-200), list(1e200)),
  gamma = list(
    list(0.002), list(0.3, 5), list(1), list(1.01), list(2.5, scale = 1e100), list(1e4), list(1e20)
  ),
  beta = list(
    list(0.003, 2), list(0.4, 0.6), list(1, 1), list(2, 5), list(0.5, 1e12), list(1e12, 2e12),
    list(2, 3, ncp = 4)
  ),
  chisq = list(list(0.1), list(1), list(7), list(1e15), list(3, ncp = 50), list(0, ncp = 2)),
  t = list(list(0.01), list(1), list(2.5), list(1e15), list(Inf), list(5, ncp = 2)),
  binom = list(
    list(1, 0.5), list(5, 0.9), list(19, 0.5), list(20, 0.5), list(100, 0.85), list(1e4, 0.01),
    list(1e15, 3e-15), list(1e9, 1 - 2e-8), list(1e15, 0.3)
  ),
  pois = list(list(0.01), list(1), list(9.99), list(10), list(14), list(31), list(1e4), list(1e15)),
  logis = list(list(), list(-1e200, 1e200), list(1, 1e-9)),
  cauchy = list(list(), list(-1e200, 1e200), list(1, 1e-9)),
  weibull = list(list(0.01), list(1.5, 1e100), list(1e6)),
  geom = list(list(0.99), list(0.3), list(1e-4), list(1e-14)),
  f = list(
    list(0.02, 0.03), list(1, 1), list(5, 20), list(1e12, 3e12), list(Inf, 3), list(3, Inf),
    list(3, 9, ncp = 20)
  ),
  nbinom = list(
    list(0.01, 0.01), list(3, 0.5), list(1e9, 0.3), list(2, 1e-12), list(0.5, mu = 40),
    list(1e12, mu = 3), list(Inf, mu = 3)
  )
)

test_that("draws fit their distribution at small, usual and huge parameters", {
  withr::local_seed(1)
  for (name in names(fit_cases)) {
    for (parameters in fit_cases[[name]]) {
      x <- do.call(sampler_of(name), c(draw_count(), parameters))[]
      like <- do.call(stats_function("r", name), c(2000, parameters))
      cdf <- function(q) do.call(stats_function("p", name), c(list(q), parameters))
      expect_fit(x, cdf, like, paste(name, toString(parameters)))
    }
  }
})

test_that("spelling out `ncp = 0` does not change the draws", {
  expect_identical(seeded(cuda_rchisq(50, 3, ncp = 0)), seeded(cuda_rchisq(50, 3)))
  expect_identical(seeded(cuda_rbeta(50, 2, 3, ncp = 0)), seeded(cuda_rbeta(50, 2, 3)))
  expect_identical(seeded(cuda_rt(50, 3, ncp = 0)), seeded(cuda_rt(50, 3)))
  expect_identical(seeded(cuda_rf(50, 3, 4, ncp = 0)), seeded(cuda_rf(50, 3, 4)))
})

test_that("a beta with tiny shapes is a coin with the right odds", {
  for (tiny in c(1e-5, 1e-310)) {
    x <- seeded(cuda_rbeta(1e4, tiny, 3 * tiny))
    expect_counts_fit(c(sum(x < 0.5), sum(x > 0.5)), c(0.75, 0.25))
  }
})

test_that("the far tails and the moments are right in billions of draws", {
  skip_without_gpu("billions of draws")
  withr::local_seed(1)
  n <- 4e9
  expect_share <- function(hits, p) expect_counts_fit(c(hits, n - hits), c(p, 1 - p))
  expect_share(sum(cuda_rnorm(n) > 5), pnorm(-5))
  expect_share(sum(cuda_rnorm(n, type = "float") > 5), pnorm(-5))
  expect_share(sum(cuda_rexp(n, type = "float") > 18), exp(-18))
  expect_share(sum(cuda_rgamma(n, 1) < 0.01), pexp(0.01))
  expect_lt(abs(sum(cuda_rgamma(n, 2.5)) / n - 2.5), 4 * sqrt(2.5 / n))
  for (k in c(9, 14, 21)) {
    expect_share(sum(cuda_rpois(n, 14.05) == k), dpois(k, 14.05))
    expect_share(sum(cuda_rbinom(n, 30, 0.45) == k), dbinom(k, 30, 0.45))
  }
})

test_that("uniforms and normals are made from cuRAND's Philox bits", {
  seed <- withr::with_seed(1, cuda_seed())
  words <- curand_bits(curand_generator("philox", seed), c(2, 2e4))[]
  top_bits <- function(high, low) (high * 2^20 + low %/% 2^12 + 0.5) / 2^52
  u <- top_bits(words[2, ], words[1, ])
  expect_identical(seeded(cuda_runif(2e4)), u)
  expect_identical(seeded(cuda_runif(2e4, 0, 1)), u)
  expect_identical(seeded(cuda_rnorm(2e4, 0, 1)), seeded(cuda_rnorm(2e4)))
  expect_close(seeded(cuda_rexp(2e4)), -log(u), 1e-15)
  radius <- sqrt(-2 * log(u[c(TRUE, FALSE)]))
  turns <- 2 * u[c(FALSE, TRUE)] - 0.25
  z <- rbind(radius * cospi(turns), radius * sinpi(turns))
  expect_close(seeded(cuda_rnorm(2e4)), c(z), 1e-14, floor = 1)
})

test_that("the draws for a seed never change", {
  pinned <- list(
    unif = c(-0.2697787422932, 2.807380709813, 1035.207774193),
    norm = c(2.7125694158, -2.26691329379, 949.9396358783),
    lnorm = c(4.170943853442, 1.201140685519, 3043.443728367),
    exp = c(0.8503510295669, 0.02467644307092, 489.2271645085),
    gamma = c(1.843644597437, 1.020009931136, 1267.931552259),
    beta = c(0.4879180892273, 0.007522197935707, 146.6038369775),
    chisq = c(4.71499274626, 2.148812447872, 2987.595543809),
    t = c(0.5776945844406, -0.1312513975762, 51.54768632552),
    binom = c(28, 36, 30032),
    pois = c(22, 31, 24967),
    logis = c(-1.998260035453, 6.967962205755, 1062.000782901),
    cauchy = c(-2.096272042222, 14.1192609004, -5893.647801909),
    weibull = c(2.849588529969, 0.2690946307943, 1774.730902299),
    geom = c(16, 0, 8804),
    f = c(2.387832045895, 2.613130731136, 1420.164133923),
    nbinom = c(18, 4, 10304)
  )
  for (name in names(pinned)) {
    x <- seeded(do.call(sampler_of(name), c(1000, usual_parameters[[name]])))
    expect_close(c(x[1:2], sum(x)), pinned[[name]], 1e-11)
  }
  other_branches <- seeded(list(
    cuda_rpois(1000, 3), cuda_rbinom(1000, 10, 0.8), cuda_rgamma(1000, 0.2),
    cuda_rchisq(1000, 2, ncp = 3), cuda_rbeta(1000, 2, 2, ncp = 3),
    cuda_rf(1000, 3, 9, ncp = 2), cuda_rnbinom(1000, 0.5, mu = 4)
  ))
  sums <- c(3048, 7938, 190.7358292919, 4927.690579746, 612.2483784523, 2176.893580244, 4189)
  expect_close(vapply(other_branches, sum, 0), sums, 1e-11)
})

test_that("a draw depends only on the seed and its position, in either precision", {
  for (name in names(usual_parameters)) {
    parameters <- usual_parameters[[name]]
    names(parameters) <- names(formals(sampler_of(name)))[seq_along(parameters) + 1]
    draw <- function(...) seeded(do.call(sampler_of(name), c(parameters, list(...))))
    long <- draw(n = 2500)
    for (n in c(0, 1, 3, 55)) {
      expect_identical(draw(n = n), long[seq_len(n)])
    }
    expect_identical(draw(dim = c(50, 50)), matrix(long, 50))
    expect_identical(draw(dim = c(5, 2, 3)), array(long[1:30], c(5, 2, 3)))
    expect_close(draw(n = 2500, type = "float"), long, 2e-5, floor = 1)
  }
})

test_that("`n` is read as stats reads it", {
  for (n in list(2.9, 0.5, c(5, 7), precip, letters, numeric(), diag(2), iris)) {
    expected <- seeded(cuda_rnorm(length(seeded(rnorm(n)))))
    expect_identical(seeded(cuda_rnorm(n)), expected)
    expect_identical(seeded(cuda_rnorm(n, 0, 1)), expected)
  }
  expect_length(cuda_runif(cuda_array(precip)), length(precip))
})

test_that("a GPU and the emulator give the same draws", {
  skip_without_gpu("compares it with the emulator")
  for (name in names(usual_parameters)) {
    draw <- function() seeded(do.call(sampler_of(name), c(5000, usual_parameters[[name]])))
    expect_close(draw(), with_cuda_device("emulator", draw()), 1e-13, floor = 1)
  }
})

test_that("draws are independent across positions and calls", {
  withr::local_seed(1)
  expect_independent <- function(x, y) {
    cell <- function(v) ceiling(rank(v, ties.method = "first") * 8 / length(v))
    expect_gt(chisq.test(table(cell(x), cell(y)))$p.value, least_p_value)
  }
  for (name in c("unif", "norm", "gamma")) {
    draw <- function() do.call(sampler_of(name), c(2^14, usual_parameters[[name]]))[]
    x <- draw()
    expect_independent(x, draw())
    for (lag in c(1, 2, 32, 1024)) {
      in_pairs <- array(x, c(lag, 2, 2^13 / lag))
      expect_independent(c(in_pairs[, 1, ]), c(in_pairs[, 2, ]))
    }
  }
})

test_that("each call takes one seed from R's generator, whichever kind that is", {
  after <- function(code) withr::with_seed(1, list(code, runif(1))[[2]])
  expect_identical(after(cuda_rnorm(1e6)), after(cuda_seed()))
  expect_identical(after(cuda_runif(0)), after(cuda_seed()))
  expect_identical(after(cuda_rgamma(0, 1)), after(cuda_seed()))
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  second_stream <- parallel::nextRNGStream(.Random.seed)
  x <- cuda_runif(1e4)[]
  assign(".Random.seed", second_stream, globalenv()) # nolint: object_name_linter. R's own name.
  expect_gt(cor.test(x, cuda_runif(1e4)[])$p.value, least_p_value)
})

test_that("starting the device and compiling leave R's generator alone", {
  runs <- in_new_r(env = c(CUDAR_CACHE_DIR = withr::local_tempdir()), {
    lapply(1:2, function(run) {
      set.seed(1)
      c(cuda_runif(2)[], runif(1))
    })
  })$value
  expect_identical(runs[[1]], runs[[2]])
})

test_that("draws are values, and fuse without being stored", {
  x <- cuda_rnorm(1000)
  expect_identical((x - x)[], numeric(1000))
  n <- if (on_gpu()) 1e10 else 1e6
  used <- cuda_memory()[["used"]]
  z <- withr::with_seed(1, cuda_rnorm(n))
  hits <- sum(z > 3)
  expect_counts_fit(c(hits, n - hits), pnorm(c(-3, 3)))
  expect_true(is_pending(z))
  expect_lt(cuda_memory()[["used"]] - used, 1e6)
})

test_that("uniforms stay strictly inside their range", {
  withr::local_seed(1)
  limits <- range(cuda_runif(if (on_gpu()) 1e8 else 1e6, type = "float"))
  expect_true(limits[1] > 0 && limits[2] < 1)
  # Only three floats lie between these ends.
  expect_identical(range(cuda_runif(1000, 2^23, 2^23 + 4, type = "float")), 2^23 + c(1, 3))
  expect_true(all(is.finite(cuda_runif(100, -1.7e308, 1.7e308)[])))
})

test_that("parameters recycle, from the host or the device", {
  z <- seeded(cuda_rnorm(7))
  expected <- rep_len(c(10, 20), 7) + rep_len(1:3, 7) * z
  expect_equal(seeded(cuda_rnorm(7, c(10, 20), 1:3)), expected)
  expect_equal(seeded(cuda_rnorm(7, cuda_array(c(a = 10, b = 20), "float"), 1:3)), expected)
  expect_equal(seeded(cuda_rnorm(2, c(1, 2, NA))), z[1:2] + 1:2)
  expect_equal(seeded(cuda_rgamma(5, 2, cuda_array(4))), seeded(cuda_rgamma(5, 2, scale = 0.25)))
})

test_that("invalid and limiting parameters give what stats gives", {
  values <- c(NA, NaN, -Inf, -1, 0, 0.5, 1, Inf)
  # Only a degenerate distribution has a value to compare.
  outline <- function(x, varies) ifelse(varies & is.finite(x), 0, x)
  cases <- c(lapply(usual_parameters, length), chisq = 2)
  for (i in seq_along(cases)) {
    name <- names(cases)[i]
    grid <- unname(as.list(expand.grid(rep(list(values), cases[[i]]))))
    if (name == "nbinom") {
      # stats takes an infinite size for half the largest double, and we give NA.
      grid <- lapply(grid, `[`, !(grid[[1]] %in% Inf & grid[[2]] %in% 0.5))
    }
    n <- length(grid[[1]])
    draw_theirs <- function() suppressWarnings(do.call(stats_function("r", name), c(n, grid)))
    theirs <- seeded(replicate(60, draw_theirs()))
    varies <- apply(theirs, 1, function(row) length(unique(row)) > 1)
    expect_warning(x <- seeded(do.call(sampler_of(name), c(n, grid))), class = "cuda_na_warning")
    expect_close(outline(x, varies), outline(theirs[, 1], varies), inputs = do.call(cbind, grid))
    warns <- function(...) !are_valid(paste0("r", name), list(...), 1)
    if (name == "gamma") {
      grid[[2]] <- 1 / grid[[2]]
    }
    expect_identical(do.call(mapply, c(warns, grid)), is.na(x), label = name)
  }
  expect_warning(x <- cuda_rnorm(2, numeric()), "NAs produced")
  expect_identical(x[], c(NA_real_, NA_real_))
  expect_no_warning(x <- cuda_rexp(1, cuda_array(-1)))
  expect_identical(x[], NaN)
})

test_that("a negative binomial by its mean is a double, and NaN if invalid, as in stats", {
  size <- c(1, Inf, 0, NA, 1, 1, 1)
  mu <- c(0, 0, 1, 1, -1, Inf, NA)
  expect_warning(x <- cuda_rnbinom(7, size, mu = mu), class = "cuda_na_warning")
  expect_same(x[], suppressWarnings(stats::rnbinom(7, size, mu = mu)), "rnbinom()")
  expect_refused(cuda_rnbinom(1, 1), "`prob` or `mu`")
})

test_that("a pair that only recycling makes invalid gets a warning", {
  expect_no_warning(cuda_runif(3, c(0, 5), c(1, 6, 7)))
  expect_warning(x <- cuda_runif(4, c(0, 5), c(1, 6, 7)), class = "cuda_na_warning")
  expect_identical(is.nan(x[]), c(FALSE, FALSE, FALSE, TRUE))
  expect_identical(cuda_runif(0, numeric(), 1:2)[], numeric())
})

test_that("counts are integers unless they may not fit", {
  expect_identical(cuda_type(cuda_rpois(1, 2e9)), "integer")
  expect_identical(cuda_type(cuda_rpois(1, cuda_array(3))), "integer")
  expect_identical(cuda_type(cuda_rpois(2, cuda_array(c(3, 3e9)))), "double")
  expect_identical(cuda_type(cuda_rgeom(2, cuda_array(c(0, 1e-7)))), "integer")
  expect_identical(cuda_type(cuda_rgeom(2, c(0.5, 1e-9))), "double")
  expect_identical(cuda_type(cuda_rnbinom(1, 2e9, 0.5)), "integer")
  expect_identical(cuda_type(cuda_rnbinom(1, 2e9, 0.4)), "double")
  expect_identical(cuda_rbinom(1, 2^31 - 1, 1)[], .Machine$integer.max)
  expect_identical(cuda_rbinom(1, 2^31, 1)[], 2^31)
  expect_identical(cuda_rpois(1, 1e10, type = "integer")[], NA_integer_)
  expect_equal(cuda_rpois(100, 1e300)[], rep(1e300, 100))
  expect_equal(cuda_rbinom(100, 1e300, 0.25)[], rep(2.5e299, 100))
})

test_that("bad arguments are refused", {
  for (n in list(-1, NA, Inf, "3", 2^53, NULL)) {
    expect_refused(cuda_runif(n), "`n`")
  }
  expect_refused(cuda_runif(dim = c(2, -1)), "`dim`")
  expect_refused(cuda_runif(), "`n` or `dim`")
  expect_refused(cuda_runif(4, dim = c(2, 2)), "not both")
  expect_refused(cuda_rnorm(1, type = "integer"), "`type`")
  expect_refused(cuda_rnorm(1, "a"))
  expect_refused(cuda_rpois(1, factor(1)))
  expect_refused(cuda_rgamma(1, 1, rate = 2, scale = 2), "not both")
  expect_warning(cuda_rgamma(1, 1, rate = 2, scale = 0.5), "not both")
})
