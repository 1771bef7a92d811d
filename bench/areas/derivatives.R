# Derivatives of plain R functions, beside JAX's of the same under its jit.

source("bench/steps.R", local = TRUE)

logistic_loss <- function(b, x, y) {
  eta <- x %*% b
  sum(log1p(exp(eta)) - y * eta)
}
lazily(
  predictors = noise(1e6, 200),
  outcomes = cuda_array(as.double(rowSums(noise(1e6, 3)[]) + sin(seq_len(1e6)) > 0)),
  logistic = cuda_objective(logistic_loss, sin(1:200) / 10, predictors, outcomes)
)
value_and_gradient <- function(objective) {
  objective$fn()
  objective$gr()
}
timed(
  "Logistic value and gradient, 1e6 x 200", value_and_gradient(logistic),
  target = 0.95, against = "JAX", cold = TRUE
)

lazily(
  few_predictors = noise(1e6, 20),
  logistic_curvature = cuda_hessian(logistic_loss)
)
timed(
  "Logistic Hessian, 1e6 x 20", logistic_curvature(sin(1:20) / 10, few_predictors, outcomes),
  against = "JAX", cold = TRUE
)

process_loss <- function(theta, points, y) {
  covariance <- theta[1] * exp(-as.matrix(dist(points)) / theta[2]) + cuda_diag(theta[3], length(y))
  r <- chol(covariance)
  sum(backsolve(r, y, transpose = TRUE)^2) / 2 + sum(log(diag(r)))
}
lazily(
  places = noise(8192, 2),
  heights = cuda_array(sin(6 * places[][, 1]) + places[][, 2]),
  process_slope = cuda_grad(process_loss)
)
timed(
  "Gaussian-process gradient, 8,192 points", process_slope(c(1, 0.2, 0.1), places, heights),
  target = 1, against = "JAX", tolerance = 1e-6, cold = TRUE
)

lazily(
  derived_hmc = cuda_jit(function(x, y, q) hmc_step(x, y, q, gradient_by = cuda_grad)),
  host_design = sqrt(12) * noise(1000, 25)[],
  design = cuda_array(host_design),
  successes = cuda_array(as.double(host_design[, 1] + sin(1:1000) > 0))
)
timed(
  "HMC by cuda_grad(), 1000 x 25, 1,024 chains, 100 x 10 steps",
  hmc(derived_hmc, design, successes, 1024),
  target = 1, against = "JAX", tolerance = 0.02, cold = TRUE
)

bounded("Memory of a gradient over that of its function", {
  # What the pool has to take for a replay, with the data.
  peak <- function(f, ...) {
    f(...)
    gc()
    cuda_memory_trim()
    f(...)
    pool_bytes()
  }
  ratio <- function(f, ...) {
    forward <- peak(cuda_jit(f), ...)
    peak(cuda_grad(f), ...) / forward
  }
  found <- ratio(process_loss, c(1, 0.2, 0.1), places, heights)
  report_bound(found, "times", "the Gaussian process", at_most = 4)
  found <- ratio(logistic_loss, numeric(200), predictors, outcomes)
  report_bound(found, "times", "the logistic regression", at_most = 4)
})
