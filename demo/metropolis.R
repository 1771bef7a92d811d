# A Bayesian logistic regression by Metropolis's method, with a whole chain in each thread.

library(cudar)
if (!cuda_available()) cuda_set_device("emulator")

metropolis <- cuda_kernel("
  #include <cudar/random.h>
  #include <cudar/stats.h>

  __device__ double log_posterior(double a, double b, int n, const double *x, const int *y) {
    double total = cudar::dnorm(a, 0, 10, true) + cudar::dnorm(b, 0, 10, true);
    for (int i = 0; i < n; i++) total += cudar::plogis(a + b * x[i], 0, 1, y[i], true);
    return total;
  }

  __global__ void metropolis(unsigned long long seed, int chains, int steps, int n,
                             const double *x, const int *y, double *draws) {
    int chain = blockIdx.x * blockDim.x + threadIdx.x;
    if (chain >= chains) return;
    cudar::rng rng(seed, chain);
    double a = rng.rnorm(), b = rng.rnorm(), current = log_posterior(a, b, n, x, y);
    for (int step = 0; step < steps; step++) {
      double new_a = rng.rnorm(a, 1), new_b = rng.rnorm(b, 2);
      double proposed = log_posterior(new_a, new_b, n, x, y);
      if (log(rng.runif()) < proposed - current) a = new_a, b = new_b, current = proposed;
    }
    draws[chain] = a, draws[chains + chain] = b;
  }")

# Does a car's weight tell whether it has a manual gearbox? Each chain gives its last state.
weight <- mtcars$wt - mean(mtcars$wt)
chains <- if (cuda_available()) 1e5 else 1000
set.seed(1)
draws <- metropolis(
  cuda_seed(), chains, 300, nrow(mtcars), weight, mtcars$am, matrix(0, chains, 2),
  .n = chains
)

print(rbind(
  "posterior mean" = colMeans(draws),
  "posterior sd" = apply(draws, 2, sd),
  "glm()" = coef(glm(mtcars$am ~ weight, family = binomial))
))
