# Whole fits, in plain R on arrays. Their data comes from noise() and the host alone, so that no
# kernel of theirs is compiled before their first run.

source("bench/steps.R", local = TRUE)

lazily(
  observed = cuda_array(2 * rowSums(noise(1e5, 3)[])),
  start = em_start()
)
timed(
  "Mixture EM, 1e5 x 8, 100 steps", mixture_em(em_step, observed, start),
  target = 1, base = TRUE, cold = TRUE, warm_up_target = 1.5
)

lazily(cases = noise(1e6, 32), centres = cuda_array(cases[][1:64, ]))
timed("k-means step, 1e6 x 32, 64 centres", kmeans_step(cases, centres), cold = TRUE)

logistic <- function(x, y) {
  beta <- numeric(ncol(x))
  for (step in 1:6) {
    p <- plogis(drop(x %*% beta))
    beta <- beta + solve(crossprod(x * sqrt(p * (1 - p))), crossprod(x, y - p))
  }
  beta[]
}
lazily(
  predictors = noise(1e6, 200),
  host_predictors = predictors[],
  host_outcomes = as.double(rowSums(noise(1e6, 3)[]) + sin(seq_len(1e6)) > 0),
  outcomes = cuda_array(host_outcomes)
)
timed("Logistic regression, 1e6 x 200, resident", logistic(predictors, outcomes), cold = TRUE)
timed(
  "Logistic regression, 1e6 x 200, from the host",
  logistic(cuda_array(host_predictors), cuda_array(host_outcomes)),
  target = 3, cold = TRUE
)

likelihood <- function(points, y) {
  r <- chol(exp(-as.matrix(dist(points)) / 0.2) + cuda_diag(0.1, length(y)))
  -sum(backsolve(r, y, transpose = TRUE)^2) / 2 - sum(log(diag(r))) - length(y) * log(2 * pi) / 2
}
lazily(
  places = noise(16384, 2),
  heights = cuda_array(sin(6 * places[][, 1]) + places[][, 2])
)
# PyTorch's distances expand the square, which costs them half their digits.
timed(
  "Gaussian-process likelihood, 16,384 points", likelihood(places, heights),
  target = 1, tolerance = 1e-5, cold = TRUE
)

principal_deviations <- function(x) {
  found <- prcomp(cuda_array(x))
  cuda_compute(found$x)
  found$sdev
}
lazily(measurements = noise(50000, 4096)[])
timed(
  "PCA, 50,000 x 4,096, from the host", principal_deviations(measurements),
  target = 4, cold = TRUE
)
