# The steps of whole jobs under cuda_jit(), beside the same under JAX's jit. R runs the loops.

source("bench/steps.R", local = TRUE)

lazily(
  replayed_em = cuda_jit(em_step),
  observed = cuda_array(2 * rowSums(noise(1e5, 3)[])),
  start = em_start()
)
timed(
  "Replayed EM, 1e5 x 8, 100 steps", mixture_em(replayed_em, observed, start),
  target = 1.5, against = "JAX", cold = TRUE
)

lazily(
  replayed_hmc = cuda_jit(hmc_step),
  host_design = sqrt(12) * noise(1000, 25)[],
  design = cuda_array(host_design),
  successes = cuda_array(as.double(host_design[, 1] + sin(1:1000) > 0))
)
timed(
  "Replayed HMC, 1000 x 25, 1,024 chains, 100 x 10 steps",
  hmc(replayed_hmc, design, successes, 1024),
  target = 1, against = "JAX", tolerance = 0.02, cold = TRUE
)

lazily(
  replayed_kmeans = cuda_jit(kmeans_step),
  cases = noise(1e6, 32),
  centres = cuda_array(cases[][1:64, ])
)
timed(
  "Replayed k-means step, 1e6 x 32, 64 centres", replayed_kmeans(cases, centres),
  target = 1, against = "JAX", cold = TRUE
)

newton_step <- function(x, y, beta) {
  p <- plogis(drop(x %*% beta))
  beta + drop(solve(crossprod(x * sqrt(p * (1 - p))), crossprod(x, y - p)))
}
logistic <- function(step, x, y) {
  beta <- cuda_zeros(ncol(x))
  for (k in 1:6) {
    beta <- step(x, y, beta)
  }
  beta[]
}
lazily(
  replayed_newton = cuda_jit(newton_step),
  predictors = noise(1e6, 200),
  outcomes = cuda_array(as.double(rowSums(noise(1e6, 3)[]) + sin(seq_len(1e6)) > 0))
)
timed(
  "Replayed logistic regression, 1e6 x 200", logistic(replayed_newton, predictors, outcomes),
  target = 1, against = "JAX", cold = TRUE
)

bounded("A replay of a small function", {
  x <- noise(100, 10)
  microseconds <- function(f, p) {
    1e6 * seconds_of(function() for (k in 1:1000) f(x, p * k)) / 1000
  }
  centred <- cuda_jit(function(x, p) sweep(exp(-p * x), 2, colMeans(x)))
  report_bound(microseconds(centred, 1e-3), "µs", "an array", at_most = 25)
  loss <- cuda_jit(function(x, p) -sum(dnorm(x, p[1], exp(p[2]), log = TRUE)))
  report_bound(microseconds(loss, c(1e-3, 1e-4)), "µs", "a number", at_most = 25)
})

bounded("Growth over 1e5 replays", {
  x <- noise(100, 10)
  step <- cuda_jit(function(x, p) list(x * p + cuda_rnorm(length(x)), sum(x)))
  sizes <- function(replays) {
    for (k in seq_len(replays)) step(x, k / 3)
    c(sum(gc()[, 2]), cuda_memory()[["used"]] / 1e6)
  }
  before <- sizes(1e4)
  growth <- sizes(1e5) - before
  report_bound(growth[1], "MB", "R's heap", at_most = 1)
  report_bound(growth[2], "MB", "the device", at_most = 1)
})
