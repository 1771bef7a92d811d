// The densities of <cudar/stats.h>.
#pragma once

#include "saddle.h"

namespace cudar {
namespace detail {

__device__ inline double from_log(double log_density, bool as_log) {
  return as_log ? log_density : exp(log_density);
}

__device__ inline double impossible(bool as_log) {
  return as_log ? -infinity() : 0;
}

// R forgives a little rounding in a count.
__device__ inline bool is_count(double x) {
  return x >= 0 && x < infinity() && fabs(x - rint(x)) <= 1e-9 * fmax(1.0, x);
}

// At 0, of a density that goes as x^(shape - 1).
__device__ inline double log_at_edge(double shape, double if_flat) {
  return shape < 1 ? infinity() : shape > 1 ? -infinity() : if_flat;
}

__device__ __noinline__ inline double log_gamma_density(double x, double shape, double scale) {
  if (isnan(x) || !(shape >= 0 && scale > 0))
    return not_a_number();
  if (x == 0)
    return log_at_edge(shape, -log(scale));
  double y = x / scale;
  if (x < 0 || shape == 0 || isinf(shape) || isinf(scale) || isinf(y))
    return -infinity();
  if (shape < 12 || y < least_normal)
    return (shape - 1) * log_ratio(x, scale) - y - lgamma(shape) - log(scale);
  return log_poisson_term(shape, y) + log_ratio(shape, x);
}

__device__ __noinline__ inline double log_beta_density(double x, double a, double b) {
  if (isnan(x) || !(a >= 0 && b >= 0))
    return not_a_number();
  if (a == 0 || b == 0 || isinf(a) || isinf(b)) {
    bool has_mass = a != b ? x == (a > b) : a == 0 ? x == 0 || x == 1 : x == 0.5;
    return has_mass ? infinity() : -infinity();
  }
  if (x <= 0 || x >= 1)
    return x == 0 ? log_at_edge(a, log(b)) : x == 1 ? log_at_edge(b, log(a)) : -infinity();
  double harmonic = fmin(a, b) * (fmax(a, b) / (a + b));
  return log_binomial_term(a, b, x) + log_ratio(harmonic, x * (1 - x));
}

} // namespace detail

__device__ inline double dunif(double x, double min = 0, double max = 1, bool log = false) {
  if (isnan(x) || !(min < max))
    return detail::not_a_number();
  if (x < min || x > max)
    return detail::impossible(log);
  return log ? -::log(max - min) : 1 / (max - min);
}

__device__ inline double dnorm(double x, double mean = 0, double sd = 1, bool log = false) {
  if (isnan(x) || isnan(mean) || !(sd >= 0))
    return detail::not_a_number();
  if (isinf(sd))
    return detail::impossible(log);
  if (sd == 0 && x - mean == 0)
    return detail::infinity();
  double z = (x - mean) / sd;
  if (isinf(z))
    return detail::impossible(log);
  return log ? -(detail::log_root_2pi + 0.5 * z * z + ::log(sd))
             : 0.398942280401432677940 * detail::bell(z) / sd;
}

__device__ inline double dlnorm(double x, double meanlog = 0, double sdlog = 1, bool log = false) {
  if (isnan(x) || isnan(meanlog) || !(sdlog >= 0))
    return detail::not_a_number();
  if (x <= 0)
    return sdlog == 0 && ::log(x) == meanlog ? detail::infinity() : detail::impossible(log);
  return detail::from_log(dnorm(::log(x), meanlog, sdlog, true) - ::log(x), log);
}

__device__ inline double dlogis(double x, double location = 0, double scale = 1, bool log = false) {
  if (!(scale > 0))
    return detail::not_a_number();
  double z = fabs((x - location) / scale), e = exp(-z);
  return log ? -(z + ::log(scale) + 2 * log1p(e)) : e / (scale * (1 + e) * (1 + e));
}

__device__ inline double dexp(double x, double rate = 1, bool log = false) {
  if (isnan(x) || !(1 / rate > 0))
    return detail::not_a_number();
  if (x < 0)
    return detail::impossible(log);
  return log ? ::log(rate) - rate * x : rate * exp(-rate * x);
}

__device__ inline double dgamma(double x, double shape, double rate = 1, bool log = false) {
  return detail::from_log(detail::log_gamma_density(x, shape, 1 / rate), log);
}

__device__ inline double dchisq(double x, double df, bool log = false) {
  return dgamma(x, df / 2, 0.5, log);
}

__device__ inline double dbeta(double x, double shape1, double shape2, bool log = false) {
  return detail::from_log(detail::log_beta_density(x, shape1, shape2), log);
}

__device__ inline double dt(double x, double df, bool log = false) {
  if (!(df > 0))
    return detail::not_a_number();
  if (isinf(df))
    return dnorm(x, 0, 1, log);
  // The ratio of gamma functions, by Stirling's formula and its errors.
  double half = df / 2, ratio = x / df * x;
  double constant = half * log1p(1 / df) - 0.5 - detail::log_root_2pi +
                    (detail::stirling_error(half + 0.5) - detail::stirling_error(half));
  double spread = isinf(ratio) ? 2 * ::log(fabs(x)) - ::log(df) : log1p(ratio);
  return detail::from_log(constant - (half + 0.5) * spread, log);
}

__device__ inline double dpois(double x, double lambda, bool log = false) {
  if (isnan(x) || !(lambda >= 0))
    return detail::not_a_number();
  if (!detail::is_count(x) || isinf(lambda) || (lambda == 0 && rint(x) > 0))
    return detail::impossible(log);
  return detail::from_log(rint(x) == 0 ? -lambda : detail::log_poisson_term(rint(x), lambda), log);
}

__device__ inline double dbinom(double x, double size, double prob, bool log = false) {
  if (isnan(x) || !(prob >= 0 && prob <= 1) || !(detail::is_count(size) || size > 1e308))
    return detail::not_a_number();
  double hits = rint(x), misses = rint(size) - hits;
  if (!detail::is_count(x) || misses < 0)
    return detail::impossible(log);
  if (prob == 0 || prob == 1)
    return (prob == 0 ? hits : misses) == 0 ? !log : detail::impossible(log);
  if (isinf(size))
    return detail::impossible(log);
  return detail::from_log(detail::log_binomial_term(hits, misses, prob), log);
}

} // namespace cudar
