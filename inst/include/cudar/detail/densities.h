// The densities of the gamma, the beta and their kin, continuous and discrete.
#pragma once

#include "normal.h"
#include "points.h"

namespace cudar {
namespace detail {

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
  if (is_degenerate(a, b)) {
    bool has_mass = a == 0 && b == 0 ? x == 0 || x == 1 : x == only_point(a, b);
    return has_mass ? infinity() : -infinity();
  }
  if (x <= 0 || x >= 1)
    return x == 0 ? log_at_edge(a, log(b)) : x == 1 ? log_at_edge(b, log(a)) : -infinity();
  beta_point at = point_at(x, a, b);
  return log_beta_term(at) - at.log_x - at.log_y;
}

__device__ __noinline__ inline double log_f_density(double x, double a, double b) {
  if (isnan(x) || !(a > 0 && b > 0))
    return not_a_number();
  if (x <= 0 || isinf(x))
    return x == 0 ? log_at_edge(a, 0) : -infinity();
  if (isinf(a) && isinf(b))
    return x == 1 ? infinity() : -infinity();
  if (isinf(a) || isinf(b))
    return isinf(b) ? log_gamma_density(x, a, 1 / a)
                    : log_gamma_density(1 / x, b, 1 / b) - 2 * log(x);
  return log_beta_term(point_of_ratio(x, 1, a, b)) - log(x);
}

// For a count k, and finite parameters that leave more than one count possible.
__device__ __noinline__ inline double log_failures(double k, double size, double prob) {
  return k == 0 ? size * log(prob) : log_beta_term(point_at(prob, size, k)) - log(k);
}

__device__ __noinline__ inline double log_failures_by_mean(double k, double size, double mu) {
  double b = fmax(k, 1.0);
  beta_point at = point_of_ratio(b, mu, size, b);
  return k > 0 ? log_beta_term(at) - log(k) : at.y < least_normal ? -mu : size * at.log_x;
}

} // namespace detail

__device__ inline double dgamma_scale(double x, double shape, double scale, bool log = false) {
  return detail::from_log(detail::log_gamma_density(x, shape, scale), log);
}

__device__ inline double dgamma(double x, double shape, double rate = 1, bool log = false) {
  return dgamma_scale(x, shape, 1 / rate, log);
}

__device__ inline double dchisq(double x, double df, bool log = false) {
  return dgamma(x, df / 2, 0.5, log);
}

__device__ inline double dbeta(double x, double shape1, double shape2, bool log = false) {
  return detail::from_log(detail::log_beta_density(x, shape1, shape2), log);
}

__device__ inline double df(double x, double df1, double df2, bool log = false) {
  return detail::from_log(detail::log_f_density(x, df1 / 2, df2 / 2), log);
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
  double excess = fma(-rint(size), prob, hits);
  return detail::from_log(detail::log_binomial_term(hits, misses, prob, excess), log);
}

__device__ inline double dnbinom(double x, double size, double prob, bool log = false) {
  if (isnan(x) || !(size >= 0 && prob > 0 && prob <= 1))
    return detail::not_a_number();
  if (size == 0 || prob == 1)
    return dpois(x, 0, log);
  if (!detail::is_count(x) || isinf(size))
    return detail::impossible(log);
  return detail::from_log(detail::log_failures(rint(x), size, prob), log);
}

__device__ inline double dnbinom_mu(double x, double size, double mu, bool log = false) {
  if (isnan(x) || !(size >= 0 && mu >= 0))
    return detail::not_a_number();
  if (size == 0 || mu == 0 || isinf(size) || isinf(mu) || !detail::is_count(x))
    return dpois(x, size == 0 ? 0 : mu, log);
  return detail::from_log(detail::log_failures_by_mean(rint(x), size, mu), log);
}

} // namespace cudar
