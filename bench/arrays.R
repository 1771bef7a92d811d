# Fused expressions, reductions, transposes and sorting.

n <- 2^27
fill_ramp <- cuda_kernel("
  __global__ void fill_ramp(double step, double *x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] = fmod((i + 1) * step, 1.0);
  }")
ramp <- function(step) fill_ramp(step, cuda_zeros(n), .n = n, .block = 256)
x <- ramp(0.6180339887)
y <- ramp(0.4142135623)

chain <- function() exp(-0.5 * (x - y)^2) * 2 + y
before <- cuda_memory()[["used"]]
result <- cuda_compute(chain())
held <- (cuda_memory()[["used"]] - before) / (8 * n)
report("exp(-0.5*(x-y)^2)*2+y, 2^27", seconds_of(chain), sum(result), speedup = 4.3)
first_call <- in_new_r(quote({
  # NVRTC has a cache of its own.
  Sys.setenv(CUDAR_CACHE_DIR = tempfile(), CUDA_CACHE_DISABLE = 1)
  x <- cuda_zeros(2^27)
  y <- cuda_zeros(2^27)
  cuda_synchronize()
  system.time(cuda_synchronize(exp(-0.5 * (x - y)^2) * 2 + y))[["elapsed"]]
}))
report_bound("Its first call in a new R, empty cache", first_call, "s", at_most = 0.6)
report_bound("Its memory", held, "x the result", at_most = 1)
rm(result)

report("sum((x-y)^2), 2^27", seconds_of(function() sum((x - y)^2)), sum((x - y)^2), speedup = 2.7)

a <- cuda_compute(x[1:1000])
b <- cuda_compute(y[1:1000])
seconds <- seconds_of(function() for (i in 1:2000) sum((a - b)^2)) / 2000
report("sum((x-y)^2), 1,000, to the host", seconds, sum((a - b)^2), speedup = 1.4)

report("sort, 2^27", seconds_of(function() sort(x)), sum(sort(x) * y), speedup = 1 / 2)

# Ten calls are queued together, so that this is the device's rate and not a call's latency.
bytes_per_second <- function(run, bytes) {
  once <- function() {
    result <- run()
    if (inherits(result, "cuda_array")) cuda_free(cuda_compute(result))
  }
  10 * bytes / seconds_of(function() for (i in 1:10) once())
}
bandwidth <- bytes_per_second(function() cuda_clone(x), 16 * n)
report_bound("Bandwidth of a copy", bandwidth / 1e9, "GB/s")
report_share <- function(name, run, bytes) {
  report_bound(name, 100 * bytes_per_second(run, bytes) / bandwidth, "% of a copy", at_least = 85)
}

report_share("sum, 2^27", function() sum(x), 8 * n)
shapes <- list(square = c(11585, 11585), tall = c(2^23, 16), wide = c(16, 2^23))
for (shape in names(shapes)) {
  extents <- shapes[[shape]]
  m <- cuda_compute(matrix(head(x, prod(extents)), extents[1]))
  stopifnot(
    all.equal(sum(colSums(m)), sum(m)), all.equal(rowSums(m), colSums(cuda_compute(t(m)))),
    all.equal(rowSums(m)[2], sum(m[2, ]))
  )
  report_share(paste("colSums,", shape), function() colSums(m), 8 * (length(m) + ncol(m)))
  report_share(paste("rowSums,", shape), function() rowSums(m), 8 * (length(m) + nrow(m)))
  report_share(paste("t,", shape), function() t(m), 16 * length(m))
}
