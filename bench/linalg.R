# Linear algebra, and whole jobs that are written in plain R on arrays.
# CUDAR_BENCH_ROWS, a regular expression, selects rows by name, here and for the peers.

is_wanted <- function(name) grepl(Sys.getenv("CUDAR_BENCH_ROWS"), name)

# Numbers that look random, and that the peers can make too: every step is exact.
noise <- function(rows, columns) {
  prime <- 67108859
  i <- cuda_array(as.double(seq_len(rows * columns)))
  mixed <- ((i %% prime)^2 + 40503 * i) %% prime
  values <- (mixed^2 + i) %% prime / prime - 0.5
  dim(values) <- c(rows, columns)
  cuda_compute(values)
}

# `run()` gives an array, and `check()` the number to compare from that.
measure <- function(name, run, check, speedup = NA, times = 9, tolerance = 1e-8) {
  if (!is_wanted(name)) {
    return(NA)
  }
  seconds <- seconds_of(run, times)
  report(name, seconds, check(run()), speedup, tolerance)
  seconds
}

magnitude <- function(x) sum(abs(x))

for (n in c(4096, 8192)) {
  named <- function(work) sprintf("%s, %d x %d", work, n, n)
  x <- noise(n, n)
  y <- cuda_compute(x * x)
  b <- cuda_compute(x[, 1] + 1)
  definite <- cuda_compute(crossprod(x) / n + cuda_diag(1, n))
  level <- 1 / 1.1
  measure(named("%*%"), function() x %*% y, magnitude, level)
  measure(named("crossprod"), function() crossprod(x), magnitude, 1.5)
  measure(named("chol"), function() chol(definite), magnitude, level)
  measure(named("qr"), function() qr.R(qr(x)), magnitude, level, times = 5)
  measure(named("eigen"), function() eigen(definite, TRUE)$values, max, level, times = 3)
  measure(named("svd"), function() svd(x)$d, magnitude, 5, times = 3)
  unchecked <- measure(named("solve(tol = 0)"), function() solve(x, b, tol = 0), magnitude, level)
  if (!is.na(unchecked)) {
    added <- seconds_of(function() solve(x, b)) / unchecked - 1
    report_bound(named("What the condition check adds to solve"), 100 * added, "%")
  }
}

likelihood <- function(points, y) {
  covariance <- exp(-as.matrix(dist(cuda_array(points))) / 0.2) + cuda_diag(0.1, length(y))
  r <- chol(covariance)
  -sum(backsolve(r, y, transpose = TRUE)^2) / 2 - sum(log(diag(r))) - length(y) * log(2 * pi) / 2
}

name <- "Gaussian-process likelihood, 16,384 points"
if (is_wanted(name)) {
  points <- noise(16384, 2)[]
  heights <- sin(6 * points[, 1]) + points[, 2]
  # PyTorch's distances expand the square, which costs them half their digits.
  measure(name, function() likelihood(points, heights), identity, 1, times = 5, tolerance = 1e-5)
}

logistic <- function(x, y) {
  x <- cuda_array(x)
  y <- cuda_array(y)
  beta <- numeric(ncol(x))
  for (step in 1:6) {
    p <- plogis(drop(x %*% beta))
    beta <- beta + solve(crossprod(x * sqrt(p * (1 - p))), crossprod(x, y - p))
  }
  beta[]
}

name <- "Logistic regression, 1e6 x 200"
if (is_wanted(name)) {
  predictors <- noise(1e6, 200)[]
  outcomes <- as.double(rowSums(predictors[, 1:3]) + sin(seq_len(1e6)) > 0)
  measure(name, function() logistic(predictors, outcomes), magnitude, 3, times = 5)
}

name <- "PCA, 50,000 x 4,096"
if (is_wanted(name)) {
  predictors <- noise(50000, 4096)[]
  measure(name, function() prcomp(cuda_array(predictors))$sdev, magnitude, 4, times = 3)
}
