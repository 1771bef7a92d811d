// The saddle-point form of the Poisson and binomial terms, which keeps its accuracy where a
// difference of log-factorials cancels (Loader, "Fast and accurate computation of binomial
// probabilities", 2000). Long functions are not inlined: their copies took seconds to compile.
#pragma once

namespace cudar {
namespace detail {

// Users' kernels often define `pi` as a macro.
constexpr double half_turn = 3.14159265358979323846;
constexpr double log_root_2pi = 0.918938533204672741780;
constexpr double least_normal = 2.2250738585072014e-308;

__device__ inline double infinity() {
  return __longlong_as_double(0x7ff0000000000000ll);
}

__device__ inline double not_a_number() {
  return __longlong_as_double(0x7ff8000000000000ll);
}

// log(x / y), even if the ratio overflows or underflows.
__device__ __noinline__ inline double log_ratio(double x, double y) {
  double ratio = x / y;
  return ratio >= least_normal && ratio < infinity() ? log(ratio) : log(x) - log(y);
}

// log(n!) less Stirling's approximation of it, for real n > 0.
__device__ __noinline__ inline double stirling_error(double n) {
  if (n < 12)
    return lgamma(n + 1) - (n + 0.5) * log(n) + n - log_root_2pi;
  double r = 1 / n, s = r * r;
  double rest = 1. / 1680 - s * (1. / 1188 - s * (691. / 360360));
  return r * (1. / 12 - s * (1. / 360 - s * (1. / 1260 - s * rest)));
}

// x log(x / mean) + mean - x. The caller may know `excess`, which is x - mean, better than we do.
__device__ __noinline__ inline double deviance(double x, double mean, double excess) {
  double v = 0.5 * excess / (0.5 * x + 0.5 * mean);
  if (!(fabs(v) < 0.25))
    return x * (log_ratio(x, mean) - 1) + mean;
  // log(x / mean) is 2 atanh(v), and the first term of its series cancels.
  double series = 0;
#pragma unroll
  for (int odd = 27; odd >= 3; odd -= 2)
    series = (series + 1. / odd) * (v * v);
  return v * (excess + x * (2 * series));
}

// The log of mean^x exp(-mean) / x!, for finite real x >= 0 and mean > 0.
__device__ __noinline__ inline double log_poisson_term(double x, double mean) {
  if (x < 12)
    return x * log(mean) - mean - lgamma(x + 1);
  return -stirling_error(x) - deviance(x, mean, x - mean) - 0.5 * log(x) - log_root_2pi;
}

// The log of choose(hits + misses, hits) p^hits (1 - p)^misses, for real counts and 0 < p < 1.
// `excess` is the hits less their mean.
__device__ __noinline__ inline double log_binomial_term(double hits, double misses, double p,
                                                        double excess) {
  if (hits == 0 || misses == 0)
    return hits == 0 ? misses * log1p(-p) : hits * log(p);
  double n = hits + misses;
  // The mean of the hits can underflow.
  double of_hits = n * p < least_normal ? hits * (log_ratio(hits, n) - log(p) - 1)
                                        : deviance(hits, n * p, excess);
  double spread = log(fmin(hits, misses) * (fmax(hits, misses) / n));
  return stirling_error(n) - stirling_error(hits) - stirling_error(misses) - of_hits -
         deviance(misses, n * (1 - p), -excess) - 0.5 * spread - log_root_2pi;
}

__device__ inline double log_binomial_term(double hits, double misses, double p) {
  double n = hits + misses;
  double excess = hits < misses ? fma(-n, p, hits) : fma(n, 1 - p, -misses);
  return log_binomial_term(hits, misses, p, excess);
}

// exp(-z^2 / 2), with the rounding error of the square put back.
__device__ inline double bell(double z) {
  double square = z * z;
  return square > 1600 ? 0 : exp(-0.5 * square) * (1 - 0.5 * fma(z, z, -square));
}

} // namespace detail
} // namespace cudar
