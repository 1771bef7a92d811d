# Plain R functions of one element, as kernels.

chain <- function(steps) {
  x <- 0
  for (step in 1:steps) {
    proposal <- x + rnorm(1)
    if (log(runif(1)) < (x^2 - proposal^2) / 2) x <- proposal
  }
  x
}
timed(
  "Metropolis as a function, 2^18 chains x 1,000 steps", cuda_replicate(2^18, chain(1000)),
  check = mean_square, tolerance = 0.02, cold = TRUE, warm_up_target = 1.5
)

bounded("Metropolis as a function", {
  by_hand <- cuda_kernel("
    #include <cudar/random.h>
    __global__ void chains(unsigned long long seed, int n, int steps, double *out) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i >= n) return;
      cudar::rng rng(seed, i);
      double x = 0;
      for (int step = 0; step < steps; step++) {
        double proposal = x + rng.rnorm();
        if (log(rng.runif()) < (x * x - proposal * proposal) / 2) x = proposal;
      }
      out[i] = x;
    }")
  theirs <- time_runs(function() by_hand(cuda_seed(), 2^18, 1000, cuda_zeros(2^18), .n = 2^18))
  ours <- time_runs(function() cuda_replicate(2^18, chain(1000)))
  stopifnot(abs(mean_square(ours$result) / mean_square(theirs$result) - 1) < 0.02)
  report_bound(ours$seconds / theirs$seconds, "x", "time over CUDA C by hand", at_most = 1.25)
})

garch <- function(weight, returns) {
  variance <- 1
  total <- 0
  for (t in seq_along(returns)) {
    total <- total - 0.5 * (log(variance) + returns[t]^2 / variance)
    variance <- 0.1 + weight * returns[t]^2 + 0.8 * variance
  }
  total
}
lazily(weights = cuda_array(seq(0, 0.19, length.out = 2^18)), values = sin(seq_len(1000)))
timed(
  "GARCH likelihood as a function, 2^18 x 1,000 points", cuda_sapply(weights, garch, values),
  target = 5, against = "JAX", cold = TRUE, warm_up_target = 1.5
)

timed(
  "Bootstrap of a median as a function, 1,000 x 1e5",
  sd(cuda_replicate(1e5, median(sample(values, replace = TRUE)))),
  target = 1, against = "JAX", tolerance = 0.02, cold = TRUE, warm_up_target = 1.5
)

bounded("A repeated cuda_sapply()", {
  few <- cuda_array(seq(0, 0.19, length.out = 32))
  short <- values[1:10]
  timing <- time_runs(function() for (call in 1:200) cuda_sapply(few, garch, short))
  stopifnot(all.equal(cuda_sapply(few, garch, short)[], sapply(few[], garch, short)))
  report_bound(timing$seconds / 200 * 1e6, "\u00b5s", "a whole call on 32 elements", at_most = 200)
})
