# The steps of whole jobs under cuda_jit(), beside the same under JAX's jit. R runs the loops.

em_step <- function(x, fit) {
  z <- sweep(outer(x, fit$mu, "-"), 2, fit$sigma, "/")
  share <- exp(sweep(-0.5 * z^2, 2, log(fit$weight) - log(fit$sigma), "+"))
  share <- share / rowSums(share)
  size <- colSums(share)
  mu <- colSums(share * x) / size
  sigma <- sqrt(colSums(share * outer(x, mu, "-")^2) / size)
  list(mu = mu, sigma = sigma, weight = size / length(x))
}
mixture_em <- function(step, x, fit) {
  for (k in 1:100) {
    fit <- step(x, fit)
  }
  fit$mu
}
lazily(
  replayed_em = cuda_jit(em_step),
  observed = cuda_array(2 * rowSums(noise(1e5, 3)[])),
  host_start = list(mu = seq(-2, 2, length.out = 8), sigma = rep(1, 8), weight = rep(1 / 8, 8)),
  start = lapply(host_start, cuda_array)
)
timed(
  "Replayed EM, 1e5 x 8, 100 steps", mixture_em(replayed_em, observed, start),
  target = 1.5, against = "JAX", cold = TRUE
)

# A Bayesian logistic regression, with a chain in each column.
hmc_step <- function(x, y, q, stride = 0.02) {
  energy <- function(q, p) {
    eta <- x %*% q
    colSums(log1p(exp(eta)) - y * eta) + colSums(q^2 + p^2) / 2
  }
  gradient <- function(q) crossprod(x, plogis(x %*% q) - y) + q
  p <- matrix(cuda_rnorm(length(q)), nrow(q))
  before <- energy(q, p)
  proposal <- q
  slope <- gradient(q)
  for (leap in 1:10) {
    p <- p - stride / 2 * slope
    proposal <- proposal + stride * p
    slope <- gradient(proposal)
    p <- p - stride / 2 * slope
  }
  is_accepted <- log(cuda_runif(ncol(q))) < before - energy(proposal, p)
  ifelse(matrix(is_accepted, nrow(q), ncol(q), byrow = TRUE), proposal, q)
}
hmc <- function(step, x, y, chains) {
  q <- cuda_zeros(c(ncol(x), chains))
  for (k in 1:100) {
    q <- step(x, y, q)
  }
  q
}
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

kmeans_step <- function(x, centres) {
  nearest <- max.col(sweep(2 * tcrossprod(x, centres), 2, rowSums(centres^2)), "first")
  rowsum(x, nearest) / tabulate(nearest, nrow(centres))
}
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
