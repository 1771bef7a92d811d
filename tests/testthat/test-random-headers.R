# <cudar/random.h> and <cudar/stats.h>, as users' kernels see them.

sampler_code <- "
  #include <cudar/random.h>
  __global__ void draw(unsigned long long seed, int n, int which, double a, double b, double *x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    cudar::rng rng(seed, i);
    for (int k = 0; k < 4; k++) {
      double &out = x[4 * i + k];
      switch (which) {
      case 1: out = rng.runif(a, b); break;
      case 2: out = rng.rnorm(a, b); break;
      case 3: out = rng.rlnorm(a, b); break;
      case 4: out = rng.rexp(a); break;
      case 5: out = rng.rgamma(a, b); break;
      case 6: out = rng.rbeta(a, b); break;
      case 7: out = rng.rchisq(a); break;
      case 8: out = rng.rt(a); break;
      case 9: out = rng.rbinom(a, b); break;
      case 10: out = rng.rpois(a); break;
      case 11: out = rng.rlogis(a, b); break;
      case 12: out = rng.rcauchy(a, b); break;
      case 13: out = rng.rweibull(a, b); break;
      case 14: out = rng.rgeom(a); break;
      case 15: out = rng.rf(a, b); break;
      case 16: out = rng.rnbinom(a, b); break;
      default: out = rng.below(a);
      }
    }
  }"

density_code <- "
  #define pi 3.14159
  #define epsilon 1e-8
  #include <cudar/stats.h>
  using namespace cudar;
  __global__ void density(int n, int which, bool log, const double *x, const double *a,
                          const double *b, double *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    switch (which) {
    case 1: y[i] = dunif(x[i], a[i], b[i], log); break;
    case 2: y[i] = dlnorm(x[i], a[i], b[i], log); break;
    case 3: y[i] = dlogis(x[i], a[i], b[i], log); break;
    case 4: y[i] = dgamma(x[i], a[i], b[i], log); break;
    case 5: y[i] = dbeta(x[i], a[i], b[i], log); break;
    case 6: y[i] = dexp(x[i], a[i], log); break;
    case 7: y[i] = dchisq(x[i], a[i], log); break;
    default: y[i] = dt(x[i], a[i], log);
    }
  }"

test_that("a seed is 64 random bits that set.seed() reproduces", {
  expect_identical(seeded(cuda_seed()), as.raw(c(248, 67, 67, 95, 166, 146, 128, 232)))
  bits <- seeded(replicate(2000, as.integer(rawToBits(cuda_seed()))))
  expect_identical(nrow(bits), 64L)
  expect_lt(max(abs(rowMeans(bits) - 0.5)), 0.05)
})

test_that("a kernel's streams start with the draws of R's functions, and go on independently", {
  kernel <- cuda_kernel(sampler_code)
  n <- 5000
  in_kernel <- function(which, a, b = 0) {
    seeded(kernel(cuda_seed(), n, which, a, b, matrix(0, 4, n), .n = n))
  }
  for (which in seq_along(usual_parameters)) {
    name <- names(usual_parameters)[which]
    parameters <- usual_parameters[[name]]
    x <- do.call(in_kernel, c(which, parameters))
    start <- c(x[if (which %in% c(1:4, 11:14)) 1:2 else 1, ])
    expect_equal(start, seeded(do.call(sampler_of(name), c(length(start), parameters))))
    cdf <- function(q) do.call(stats_function("p", name), c(list(q), parameters))
    expect_fit(c(x), cdf, seeded(do.call(stats_function("r", name), c(2000, parameters))), name)
    expect_lt(max(abs(cor(t(x), method = "spearman") - diag(4))), 4.5 / sqrt(n))
  }
  # A quarter of these are rejected, and without that one residue would come twice as often.
  x <- in_kernel(0, 3 * 2^62)
  expect_counts_fit(tabulate(floor(x / 2^62) + 1, 3), rep(1 / 3, 3))
  expect_counts_fit(tabulate(in_kernel(0, 6) + 1, 6), rep(1 / 6, 6))
})

test_that("densities in a kernel are stats'", {
  kernel <- cuda_kernel(density_code)
  values <- c(NaN, -1, 0, 1e-8, 0.3, 0.5, 1, 2, 7.5, 40, 1e6)
  grid <- expand.grid(x = c(values, -Inf, Inf), a = c(values, Inf), b = values)
  names <- c("unif", "lnorm", "logis", "gamma", "beta", "exp", "chisq", "t")
  for (which in seq_along(names)) {
    for (log in c(FALSE, TRUE)) {
      used <- unname(as.list(grid[if (which <= 5) 1:3 else 1:2]))
      expected <- suppressWarnings(do.call(stats_function("d", names[which]), c(used, log = log)))
      actual <- kernel(nrow(grid), which, log, grid$x, grid$a, grid$b, grid$x, .n = nrow(grid))
      expect_close(actual, expected, 1e-11, if (log) 1 else 1e-290, cbind(names[which], grid))
    }
  }
})

test_that("the Metropolis demo finds the posterior", {
  demo <- new.env()
  withr::local_preserve_seed()
  path <- system.file("demo", "metropolis.R", package = "cudar")
  # It would choose a device, and the suite has chosen one.
  demo$cuda_set_device <- function(device) NULL
  expect_output(source(path, demo), "posterior mean")
  grid <- expand.grid(a = seq(-6, 4, 0.1), b = seq(-16, 2, 0.1))
  eta <- outer(demo$weight, grid$b) + rep(grid$a, each = nrow(mtcars))
  likelihood <- exp(colSums(plogis(eta * (2 * mtcars$am - 1), log.p = TRUE)))
  posterior <- cov.wt(grid, likelihood * dnorm(grid$a, 0, 10) * dnorm(grid$b, 0, 10))
  errors <- (colMeans(demo$draws) - posterior$center) / sqrt(diag(posterior$cov) / demo$chains)
  expect_lt(max(abs(errors)), 4)
})

curand_kernel_code <- "
  #include <curand_kernel.h>
  #include <cudar/random.h>
  __global__ void compare(unsigned long long seed, int *same) {
    unsigned long long stream = threadIdx.x * 0x123456789ull;
    curandStatePhilox4_32_10_t state;
    curand_init(seed, stream, 0, &state);
    cudar::rng rng(seed, stream);
    for (int k = 0; k < 5; k++) {
      unsigned long long low = curand(&state), high = curand(&state);
      same[threadIdx.x] += rng.bits() == (high << 32 | low);
    }
  }"

test_that("NVRTC takes the headers without a warning, beside cuRAND's own too", {
  toolkit_file("include", "curand_kernel.h")
  for (code in c(sampler_code, density_code, curand_kernel_code)) {
    image <- cuda_compile(code, arch = "sm_80", output = "ptx")
    expect_identical(trimws(attr(image, "log")), "")
  }
})

test_that("a stream's bits are those of cuRAND's device functions", {
  skip_without_gpu("the toolkit's headers")
  toolkit_file("include", "curand_kernel.h")
  same <- cuda_kernel(curand_kernel_code)(cuda_seed(), integer(32), .grid = 1, .block = 32)
  expect_identical(same, rep(5L, 32))
})
