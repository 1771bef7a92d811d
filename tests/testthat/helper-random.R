# Seeds are fixed, so a test that passes once passes always. This keeps a sound one from failing.
least_p_value <- 1e-4

# A GPU has time for a sharper test.
draw_count <- function() {
  if (is.numeric(cuda_device())) 1e6 else 2e4
}

expect_counts_fit <- function(counts, probabilities, label = "the counts") {
  expected <- sum(counts) * probabilities
  statistic <- sum((counts - expected)^2 / expected)
  p <- stats::pchisq(statistic, length(counts) - 1, lower.tail = FALSE)
  testthat::expect_gt(p, least_p_value, label = paste("The p-value of", label))
}

# A chi-squared test on bins that end at quantiles of `like`, which holds stats' own draws. It suits
# counts too, and distributions with mass that rounds to 0, 1 or Inf.
expect_fit <- function(x, cdf, like, label) {
  ends <- unique(stats::quantile(like, c(0.002, 1:39 / 40, 0.998), type = 1, names = FALSE))
  ends <- ends[abs(ends) < 1e300 & (ends == 0 | abs(ends) > 1e-300)]
  below <- cdf(ends)
  keep <- below > 1e-3 & below < 1 - 1e-3 & !duplicated(below)
  testthat::expect_true(any(keep) && !anyNA(x), label = label)
  bins <- findInterval(x, ends[keep], left.open = TRUE) + 1
  expect_counts_fit(tabulate(bins, sum(keep) + 1), diff(c(0, below[keep], 1)), label)
}

# Each element to a relative tolerance, with NA, NaN and infinities alike. `floor` is the size below
# which the error is absolute.
expect_close <- function(actual, expected, tolerance = 1e-12, floor = 1e-290, inputs = NULL) {
  near <- actual == expected |
    is.finite(expected) & abs(actual - expected) <= tolerance * pmax(abs(expected), floor)
  same_gap <- is.na(actual) & is.na(expected) & is.nan(actual) == is.nan(expected)
  wrong <- which(!(near %in% TRUE | same_gap))
  shown <- if (length(wrong) > 0) cbind(inputs, actual, expected)[utils::head(wrong, 8), ]
  testthat::expect(
    length(actual) == length(expected) && length(wrong) == 0,
    paste(c(paste(length(wrong), "differ:"), utils::capture.output(print(shown, digits = 16))),
      collapse = "\n"
    )
  )
}

seeded <- function(code, seed = 1) {
  withr::with_seed(seed, cuda_collect(code), .rng_kind = "Mersenne-Twister")
}

sampler_of <- function(name) {
  get(paste0("cuda_r", name))
}

stats_function <- function(prefix, name) {
  getExportedValue("stats", paste0(prefix, name))
}

usual_parameters <- list(
  unif = list(-1, 3), norm = list(1, 2), lnorm = list(1, 0.5), exp = list(2), gamma = list(2.5, 2),
  beta = list(0.5, 3), chisq = list(3), t = list(4), binom = list(100, 0.3), pois = list(25),
  logis = list(1, 2), cauchy = list(1, 2), weibull = list(1.5, 2), geom = list(0.1), f = list(3, 7),
  nbinom = list(2.5, 0.2)
)

# On every combination of the values in `...`, as arrays.
expect_like_stats <- function(name, flags, ..., floor = 1e-290) {
  grid <- expand.grid(...)
  expected <- suppressWarnings(do.call(getExportedValue("stats", name), c(grid, flags)))
  actual <- do.call(name, c(lapply(grid, cuda_array), flags))[]
  expect_close(actual, expected, 2e-12, floor, inputs = grid)
}
