# Time and memory at ten times the size. Both should grow about tenfold, or less.

set.seed(1)
pool_bytes <- function() sum(cuda_memory()[c("used", "cached")])

# The pool keeps what a run has used, so after a trim its size bounds the run's peak.
cost <- function(work, n, times) {
  x <- cuda_compute(cuda_runif(n))
  cuda_memory_trim()
  result <- work(x)
  cuda_synchronize(if (inherits(result, "cuda_array")) result)
  c(bytes = pool_bytes(), seconds = seconds_of(function() work(x), times))
}

steps <- function(x) {
  y <- head(x, 1000)
  for (i in seq_along(x)) y <- y + 1
  y
}

works <- list(
  "exp(-x^2) + x, 2e7" = list(function(x) exp(-x^2) + x, 2e7),
  "var, 2e7" = list(var, 2e7),
  "cumsum, 2e7" = list(cumsum, 2e7),
  "sort, 2e7" = list(sort, 2e7),
  "x[x > 0.5], 2e7" = list(function(x) x[x > 0.5], 2e7),
  "mean of 1e9 draws" = list(function(x) mean(cuda_rnorm(1000 * length(x))), 1e6),
  "1e4 steps of x <- x + 1" = list(steps, 1e4)
)
for (name in names(works)) {
  size <- works[[name]][[2]]
  small <- cost(works[[name]][[1]], size, 3)
  growth <- cost(works[[name]][[1]], 10 * size, 3) / small
  report_bound(paste0(name, ": time at 10 times"), growth[["seconds"]], "x", at_most = 12)
  report_bound(paste0(name, ": memory at 10 times"), growth[["bytes"]], "x", at_most = 12)
}
