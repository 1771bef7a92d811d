#' Random numbers and densities inside your own kernels
#'
#' `cuda_seed()` takes 64 bits from R's generator, so `set.seed()` reproduces whatever a kernel
#' draws with them. Pass it to a parameter of type `unsigned long long`, and take a new one for
#' each launch. A [graph][cuda_graph] replays the seed that it captured. For new draws in each
#' replay, have the kernel read a [variable][cuda_global], and set it by
#' `cuda_global(mod, "seed", "raw") <- cuda_seed()`.
#'
#' @section Samplers:
#' `#include <cudar/random.h>` gives the class `cudar::rng`. `cudar::rng rng(seed, stream)` starts
#' one of the seed's 2^64 independent streams; give each thread its own. It needs no set-up and no
#' memory.
#'
#' These methods take R's parameters, with its defaults, and give one `double`, which is `NaN` if a
#' parameter is invalid. They use the [same methods][cuda_runif] as `cuda_runif()` and its kin.
#'
#' * `runif(min, max)`, `rnorm(mean, sd)`, `rlnorm(meanlog, sdlog)`, `rexp(rate)`
#' * `rlogis(location, scale)`, `rcauchy(location, scale)`, `rweibull(shape, scale)`
#' * `rgamma(shape, rate)`, `rgamma_scale(shape, scale)`
#' * `rbeta(shape1, shape2, ncp)`, `rchisq(df, ncp)`, `rt(df, ncp)`, `rf(df1, df2, ncp)`
#' * `rbinom(size, prob)`, `rpois(lambda)`, `rgeom(prob)`, `rnbinom(size, prob)`,
#'   `rnbinom_mu(size, mu)`
#'
#' `below(n)` gives a whole number from 0 to `n - 1`, and `bits()` 64 random bits. The bits are
#' those of cuRAND's Philox state after `curand_init(seed, stream, 0, &state)`. Where a toolkit is
#' installed, a kernel for a GPU can include `<curand_kernel.h>` too.
#'
#' @section Special functions:
#' `#include <cudar/special.h>` gives [these functions][cuda-special] of doubles, in the namespace
#' `cudar`: `besselI(x, nu, expon_scaled)`, `besselK(x, nu, expon_scaled)`, `beta(a, b)`,
#' `lbeta(a, b)`, `choose(n, k)` and `lchoose(n, k)`.
#'
#' @section Densities:
#' `#include <cudar/stats.h>` gives the d, p and q functions of [arrays][cuda-distributions] for
#' doubles, in the namespace `cudar`. They take R's arguments in R's order, with its defaults
#' and without `ncp`. So `cudar::dnorm(x, 0, 1, true)` is a log-density, and
#' `cudar::pt(q, df, false)` an upper tail. Put `d`, `p` or `q` before any of these names:
#'
#' * `norm(mean, sd)`, `lnorm(meanlog, sdlog)`, `t(df)`, `chisq(df)`, `f(df1, df2)`
#' * `unif(min, max)`, `logis(location, scale)`, `cauchy(location, scale)`, `beta(shape1, shape2)`
#' * `exp(rate)`, `weibull(shape, scale)`, `gamma(shape, rate)`, `gamma_scale(shape, scale)`
#' * `binom(size, prob)`, `pois(lambda)`, `geom(prob)`, `nbinom(size, prob)`, `nbinom_mu(size, mu)`
#'
#' The namespace gains names as cudar grows. So write `cudar::dnorm()`, rather than
#' `using namespace cudar`, beside names of your own such as `df`.
#'
#' @return 8 raw bytes, lowest first.
#' @seealso `demo("metropolis", "cudar")` for a Metropolis sampler with a chain in each thread.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' # The time that a random walk takes to leave (-5, 5)
#' escape <- cuda_kernel("
#'   #include <cudar/random.h>
#'   __global__ void escape(unsigned long long seed, int n, int *steps) {
#'     int i = blockIdx.x * blockDim.x + threadIdx.x;
#'     if (i >= n) return;
#'     cudar::rng rng(seed, i);
#'     for (double x = 0; fabs(x) < 5; x += rng.rnorm()) steps[i]++;
#'   }")
#' set.seed(1)
#' summary(escape(cuda_seed(), 1000, integer(1000), .n = 1000))
#' @export
cuda_seed <- function() {
  .Call(C_seed_new, FALSE)
}

seed_operand <- function() {
  .Call(C_seed_new, TRUE)
}
