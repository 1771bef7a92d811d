// Points of the gamma and beta distributions, in the forms that keep their digits.
#pragma once

#include "tails.h"

namespace cudar {
namespace detail {

__device__ inline bool is_degenerate(double a, double b) {
  return a == 0 || b == 0 || isinf(a) || isinf(b);
}

// Where a degenerate beta has its mass, unless both shapes are 0 and so both ends have half.
__device__ inline double only_point(double a, double b) {
  return a == b ? 0.5 : a > b;
}

// x, and y = 1 - x. The logs survive where x or y underflows. `shortfall` is a y - b x, which says
// how far x lies below the mean, and would cancel if it came from those two.
struct beta_point {
  double a, b, x, y, log_x, log_y, shortfall;
};

// The same point of the distribution of y.
__device__ inline beta_point mirrored(const beta_point &at) {
  return {at.b, at.a, at.y, at.x, at.log_y, at.log_x, -at.shortfall};
}

// For 0 < x < 1.
__device__ inline beta_point point_at(double x, double a, double b) {
  double n = a + b, lost = fmin(a, b) - (n - fmax(a, b));
  return {a, b, x, 1 - x, log(x), log1p(-x), fma(-n, x, a) - lost * x};
}

__device__ inline bool is_in_range(double x) {
  return x >= least_normal && x <= greatest;
}

// Where the odds are u / v times those of the mean. That ratio has the F distribution.
__device__ __noinline__ inline beta_point point_of_ratio(double u, double v, double a, double b) {
  double of_mean = a / b, ratio = u / v, odds = of_mean * ratio;
  bool is_plain = is_in_range(of_mean) && is_in_range(ratio) && is_in_range(odds);
  double log_odds = is_plain ? log(odds) : log_ratio(a, b) + log_ratio(u, v);
  double least = is_plain ? fmin(odds, 1 / odds) : exp(-fabs(log_odds));
  double large = 1 / (1 + least), log_large = -log1p(least);
  beta_point at = {a, b, least * large, large, log_large - fabs(log_odds), log_large};
  if (log_odds > 0)
    at = {a, b, at.y, at.x, at.log_y, at.log_x};
  double gap = isinf(u) || isinf(v) ? 1 : fabs(u - v) / fmax(u, v);
  at.shortfall = u < v ? a * at.y * gap : -b * at.x * gap;
  return at;
}

// One of the two terms of the deviance.
__device__ __noinline__ inline double side_deviance(double a, double n, double x, double log_x,
                                                    double shortfall) {
  if (fmin(x, n * x) < least_normal)
    return a * (log_ratio(a, n) - log_x - 1) + n * x;
  return deviance(a, n * x, shortfall);
}

__device__ inline double beta_deviance(const beta_point &at) {
  return side_deviance(at.a, at.a + at.b, at.x, at.log_x, at.shortfall) +
         side_deviance(at.b, at.a + at.b, at.y, at.log_y, -at.shortfall);
}

// a b / (a + b), which is to the beta what its shape is to the gamma.
__device__ inline double joint_shape(double a, double b) {
  return fmin(a, b) * (fmax(a, b) / (a + b));
}

// The log of x^a y^b / B(a, b), which is the density of the log of the odds.
__device__ __noinline__ inline double log_beta_term(const beta_point &at) {
  return stirling_error(at.a + at.b) - stirling_error(at.a) - stirling_error(at.b) +
         (0.5 * log(joint_shape(at.a, at.b)) - log_root_2pi) - beta_deviance(at);
}

// The log of x^a exp(-x) / gamma(a), which is the density of the log of x.
__device__ inline double log_gamma_term(double x, double a) {
  return log_poisson_term(a, x) + log(a);
}

} // namespace detail
} // namespace cudar
