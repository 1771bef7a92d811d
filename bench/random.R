# Draws, and whole simulations. The peers' draws differ, so answers agree only to sampling error.

set.seed(1)
n <- 2^27

draws <- list(
  "2^27 uniform doubles" = function() cuda_runif(n),
  "2^27 normal doubles" = function() cuda_rnorm(n),
  "2^27 gamma doubles" = function() cuda_rgamma(n, 2.5),
  "2^27 normal floats" = function() cuda_rnorm(n, type = "float"),
  "2^27 Poisson counts" = function() cuda_rpois(n, 30),
  "Permutation of 2^27" = function() cuda_sample(n)
)
for (name in names(draws)) {
  speedup <- if (endsWith(name, "doubles")) 1 / 1.3 else NA
  mean_square <- sum(draws[[name]]()^2) / n
  report(name, seconds_of(draws[[name]]), mean_square, speedup, tolerance = 2e-3)
}

option_price <- function(paths = 1e9, spot = 100, strike = 105, rate = 0.03, volatility = 0.2) {
  final <- spot * exp(rate - volatility^2 / 2 + volatility * cuda_rnorm(paths))
  exp(-rate) * mean(pmax(final - strike, 0))
}
name <- "Monte Carlo option, 1e9 paths"
report(name, seconds_of(option_price), option_price(), speedup = 3, tolerance = 1e-3)

# The pool keeps what a run has used, so its growth bounds the run's peak. It grows by tens of
# megabytes at a time, so one small array first takes the step that any work would.
pool_bytes <- function() sum(cuda_memory()[c("used", "cached")])
cuda_memory_trim()
small <- cuda_zeros(1)
before <- pool_bytes()
invisible(option_price())
report_bound("Monte Carlo option, pool growth", (pool_bytes() - before) / 1e6, "MB", at_most = 10)

x <- cuda_array(sin(seq_len(1e5)))
bootstrap <- function(resamples = 1e4) {
  at <- cuda_sample(length(x), length(x) * resamples, replace = TRUE)
  sd(colMeans(matrix(x[at], length(x))))
}
report("Bootstrap, 1e5 values x 1e4", seconds_of(bootstrap), bootstrap(), 1.5, tolerance = 0.05)
