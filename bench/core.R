# Launches, transfers and start-up.

code <- "
  extern \"C\" __global__ void saxpy(int n, double a, const double *x, double *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
  }"

saxpy <- cuda_kernel(code)
x <- cuda_array(rep(1, 256))
y <- cuda_zeros(256)
launches <- 20000
launch_all <- function() {
  for (i in seq_len(launches)) saxpy(256L, 2, x, y, .grid = 1L, .block = 256L)
}
seconds <- seconds_of(launch_all) / launches
report("Launch, 4 checked arguments", seconds, sum(y[]), speedup = 1 / 0.9)

host <- seq_len(2^27) / 4
seconds <- seconds_of(function() cuda_array(host))
device <- cuda_array(host)
report("1 GiB to the device", seconds, sum(device[]), speedup = 3)
report("1 GiB to a new vector", seconds_of(function() device[]), sum(device[]), speedup = 6)

first_result <- function() {
  start <- as.double(Sys.time())
  in_new_r(bquote({
    stopifnot(cuda_kernel(.(code))(1, 2, 3, 4, .n = 1) == 10)
    as.double(Sys.time())
  })) - start
}
seconds <- median(replicate(5, first_result()))
report_bound("New R to first result, warm cache", seconds, "s", at_most = 1)

start_seconds <- function(code) {
  rscript <- file.path(R.home("bin"), "Rscript")
  median(replicate(9, system.time(system2(rscript, c("-e", shQuote(code)), FALSE, FALSE))[[3]]))
}
ratio <- start_seconds("library(cudar)") / start_seconds("NULL") - 1
report_bound("library(cudar)", ratio, "x R's own start", at_most = 1)

# The least of many short runs, since the difference is smaller than their noise.
added_seconds <- function(call, times = 2000) {
  loop <- bquote(function() for (i in seq_len(.(times))) .(call))
  values <- list(v = c(2, 1), m = diag(2))
  runs <- lapply(list(globalenv(), asNamespace("stats")), function(scope) {
    eval(loop, list2env(c(values, mget(format(call[[1]]), scope, inherits = TRUE))))
  })
  seconds <- replicate(50, vapply(runs, function(run) {
    start <- Sys.time()
    run()
    as.double(Sys.time() - start, units = "secs")
  }, 0))
  (min(seconds[1, ]) - min(seconds[2, ])) / times
}
calls <- expression(
  dnorm(v, 1, 2, log = TRUE), colSums(m), ifelse(v > 1, v, 0), pmin(v, 1), which(v > 1),
  matrix(v, 1), drop(m), diag(m), sapply(v, abs), unname(v), outer(v, v), order(v)
)
added <- 1e6 * vapply(calls, added_seconds, 0)
message(toString(sprintf("%s %.2f", lapply(calls, `[[`, 1), added)))
report_bound("A mask on host data, median of 12", median(added), "\u00b5s", at_most = 0.6)
report_bound("A mask on host data, most of 12", max(added), "\u00b5s", at_most = 0.6)
