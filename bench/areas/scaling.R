# Time and memory at ten times the size. Both should grow about tenfold, or less.

cost <- function(work, n) {
  x <- cuda_compute(cuda_runif(n))
  cuda_memory_trim()
  time_once(function() work(x))
  c(bytes = pool_bytes(), seconds = time_runs(function() work(x), 0.5, warm_up = FALSE)$seconds)
}

report_growth <- function(work, n) {
  small <- cost(work, n)
  growth <- cost(work, 10 * n) / small
  report_bound(growth[["seconds"]], "x", "time at 10 times", at_most = 12)
  report_bound(growth[["bytes"]], "x", "memory at 10 times", at_most = 12)
}

steps <- function(x) {
  y <- head(x, 1000)
  for (i in seq_along(x)) y <- y + 1
  y
}

bounded("exp(-x^2) + x, 2e7", report_growth(function(x) exp(-x^2) + x, 2e7))
bounded("var, 2e7", report_growth(var, 2e7))
bounded("cumsum, 2e7", report_growth(cumsum, 2e7))
bounded("sort, 2e7", report_growth(sort, 2e7))
bounded("x[x > 0.5], 2e7", report_growth(function(x) x[x > 0.5], 2e7))
bounded("mean of 1e9 draws", report_growth(function(x) mean(cuda_rnorm(1000 * length(x))), 1e6))
bounded("1e4 steps of x <- x + 1", report_growth(steps, 1e4))

welch <- function(x) {
  halves <- lapply(list(1:100, 101:200), function(columns) matrix(x, ncol = 200)[, columns])
  statistic <- do.call(`-`, lapply(halves, rowMeans)) / sqrt(do.call(`+`, lapply(halves, rowVars)))
  p.adjust(2 * pt(-abs(10 * statistic), 198), "BH")
}

logistic <- function(x) {
  x <- matrix(x, ncol = 50)
  glm.fit(x, (x[, 1] + sin(1e6 * x[, 2]) > 0.5) + 0, family = binomial())
}

bounded("Column sorts, 1e4 x 2e3", report_growth(function(x) apply(matrix(x, 1e4), 2, sort), 2e7))
bounded("match, 2e7 in 2e6", report_growth(function(x) match(x, head(x, length(x) / 10)), 2e7))
bounded("tapply, 2e7", report_growth(function(x) tapply(x, cut(x, 100), median), 2e7))
bounded("Welch tests, 1e5 x 200", report_growth(welch, 2e7))
bounded("glm.fit, 1e6 x 50", report_growth(logistic, 5e7))
