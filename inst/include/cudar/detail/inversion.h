// The quantiles of the gamma and beta distributions. On the scale of log x, or of the log of the
// odds, the log of either tail is concave and nearly a line or an exponential. So each step solves
// for the exponential that has the same two derivatives, which triples the digits.
#pragma once

#include "incomplete.h"

namespace cudar {
namespace detail {

// A tail at a trial point, and there the derivative of the log of the density.
struct trial {
  tail found;
  double slope;
};

__device__ inline tail other_tail(tail known) {
  double log_p = log_complement(known.log_p);
  return {log_p, !known.is_lower, known.hazard * exp(known.log_p - log_p)};
}

__device__ inline double clamped(double x) {
  return fmin(fmax(x, least_normal), greatest);
}

// How far to move the log of the point, so that the log of its tail becomes `target`.
__device__ inline double step_to(double target, tail found, double slope) {
  double rise = found.is_lower ? found.hazard : -found.hazard;
  double newton = (target - found.log_p) / rise, bend = (slope - rise) * newton;
  // Far out the second derivative cancels. Then the exponential is the one that tends to 0.
  if (bend < -0.9 || found.log_p < -1e8)
    return found.log_p / rise * log1p((target - found.log_p) / found.log_p);
  return fabs(bend) < 1e-9 ? newton : newton * (log1p(bend) / bend);
}

// The x > 0 at which `evaluate` gives the `wanted` tail. Its trials are on the scale of x^power.
// A step that leaves the known bounds gives way to bisection, which alone would take 64 steps.
template <class Evaluate>
__device__ inline double invert(tail wanted, double x, double power, Evaluate evaluate) {
  double low = 0, high = infinity();
#pragma unroll 1
  for (int count = 0; count < 80; count++) {
    x = clamped(x);
    trial at = evaluate(x);
    tail found = at.found.is_lower == wanted.is_lower ? at.found : other_tail(at.found);
    double miss = found.log_p - wanted.log_p;
    ((miss > 0) == wanted.is_lower ? high : low) = x;
    double step = step_to(wanted.log_p, found, at.slope) / power;
    double next = fabs(step) < 0.5 ? fma(x, expm1(step), x) : x * exp(step);
    if (high == least_normal || low == greatest)
      return low == greatest ? infinity() : next < x ? next : 0;
    bool is_close = fabs(step) < 1e-7 && fabs(miss) < -1e-7 * wanted.log_p;
    if (is_close || fmax(fabs(step), fabs(miss) / found.hazard) < 4 * double_epsilon)
      return next;
    // A distribution can be narrower than the gap between two doubles.
    next = next == x ? x * (1 + (high == x ? -2 : 2) * double_epsilon) : next;
    if (high - low < 4 * double_epsilon * x)
      break;
    bool is_inside = clamped(next) > low && clamped(next) < high && !isnan(next);
    x = is_inside ? next : sqrt(clamped(low)) * sqrt(clamped(high));
  }
  return x;
}

// The normal quantile to within 0.003 (Abramowitz and Stegun, 26.2.22).
__device__ inline double rough_z(tail smaller) {
  double t = root_2 * sqrt(-smaller.log_p);
  double z = t - (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t));
  return smaller.is_lower ? -z : z;
}

// Wilson and Hilferty's cube, between the bounds from the leading power and from Chernoff.
__device__ __noinline__ inline double rough_qgamma(tail wanted, double a) {
  double root = 1 - 1 / (9 * a) + rough_z(wanted) / (3 * sqrt(a));
  double least = exp((probability(wanted, true, true) + lgamma(a + 1)) / a);
  double most = a + sqrt(-2 * wanted.log_p) * sqrt(a) - wanted.log_p;
  return fmin(fmax(a * root * root * root, isinf(least) ? 0 : least), most);
}

__device__ __noinline__ inline double gamma_quantile(tail wanted, double a) {
  return invert(wanted, rough_qgamma(wanted, a), 1, [=](double x) {
    return trial{gamma_tail(x, a), a - x};
  });
}

// The log of the ratio of point_of_ratio(). The same cube gives it the right skewness, between the
// bounds from the two leading powers, which are widened by more than their rounding.
__device__ inline double rough_log_ratio(tail wanted, double a, double b) {
  double shape = joint_shape(a, b), skew = (b - a) / (a + b) / 3;
  double normal = rough_z(wanted) * rsqrt(shape) - skew / shape;
  double guess = skew == 0 ? normal : log1p(fmax(skew * normal, -1.0)) / skew;
  beta_point mean = point_of_ratio(1, 1, a, b);
  double log_beta = a * mean.log_x + b * mean.log_y - log_beta_term(mean);
  double least = (probability(wanted, true, true) + log(a) + log_beta) / a - 1e-9;
  double most = -(probability(wanted, false, true) + log(b) + log_beta) / b + 1e-9;
  double log_odds = mean.log_x - mean.log_y;
  return fmin(fmax(guess, least - log_odds), most - log_odds);
}

// The square root of the ratio, which has the range that the t distribution needs.
__device__ __noinline__ inline double root_of_ratio_quantile(tail wanted, double a, double b) {
  return invert(wanted, exp(rough_log_ratio(wanted, a, b) / 2), 2, [=](double root) {
    beta_point at = point_of_ratio(root, 1 / root, a, b);
    return trial{beta_tail(at), at.shortfall};
  });
}

} // namespace detail
} // namespace cudar
