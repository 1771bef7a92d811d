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
