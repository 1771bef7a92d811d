# Whole simulations, in plain R on arrays. Answers agree with the peers' only to sampling error.

option_price <- function(paths = 1e9, spot = 100, strike = 105, rate = 0.03, volatility = 0.2) {
  final <- spot * exp(rate - volatility^2 / 2 + volatility * cuda_rnorm(paths))
  exp(-rate) * mean(pmax(final - strike, 0))
}
timed("Monte Carlo option, 1e9 paths", option_price(), target = 3, tolerance = 1e-3, cold = TRUE)

bounded("Monte Carlo option, pool growth", {
  # The pool grows by tens of megabytes at a time, so a small array takes the step that any would.
  small <- cuda_zeros(1)
  before <- pool_bytes()
  option_price()
  report_bound((pool_bytes() - before) / 1e6, "MB", at_most = 10)
})

resample <- function(x, times) {
  matrix(x[cuda_sample(length(x), length(x) * times, replace = TRUE)], length(x))
}
lazily(long = cuda_array(sin(seq_len(1e5))), short = cuda_array(sin(seq_len(1000))))
timed(
  "Bootstrap of a mean, 1e5 values x 1e4", sd(colMeans(resample(long, 1e4))),
  target = 1.5, tolerance = 0.05, cold = TRUE
)
timed(
  "Bootstrap of a median, 1,000 values x 1e5", sd(apply(resample(short, 1e5), 2, median)),
  tolerance = 0.02, cold = TRUE
)

metropolis <- function(chains) {
  x <- cuda_zeros(chains)
  for (step in 1:1000) {
    proposal <- x + cuda_rnorm(chains)
    x <- ifelse(log(cuda_runif(chains)) < (x^2 - proposal^2) / 2, proposal, x)
  }
  x
}
timed(
  "Metropolis, 2^18 chains x 1,000 steps", metropolis(2^18),
  check = mean_square, tolerance = 0.02, cold = TRUE
)

source("bench/steps.R", local = TRUE)
lazily(
  host_predictors = sqrt(12) * noise(1000, 25)[],
  predictors = cuda_array(host_predictors),
  outcomes = cuda_array(as.double(host_predictors[, 1] + sin(1:1000) > 0))
)
timed(
  "HMC, 1000 x 25, 1,024 chains, 100 x 10 steps", hmc(hmc_step, predictors, outcomes, 1024),
  tolerance = 0.02, cold = TRUE, warm_up_target = 1.5
)
