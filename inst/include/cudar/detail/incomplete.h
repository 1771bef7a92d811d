// The tails of the gamma and beta distributions. Each function picks the tail that it can compute
// without cancellation. The hazard is on the scale of log x for the gamma, and of the log of the
// odds for the beta.
#pragma once

#include "expansions.h"
#include "points.h"

namespace cudar {
namespace detail {

// For finite x > 0 and a > 0.
__device__ __noinline__ inline tail gamma_tail(double x, double a) {
  double shortfall = a - x, hazard;
  bool is_lower = shortfall > -1;
  if (is_lower && a < small_shape) {
    double series = small_shape_series(a, 0, x);
    return {a * log(x) - log_rise(1, a) + log1p(series), true, a * exp(-x) / (1 + series)};
  }
  if (is_central(a, shortfall)) {
    is_lower = shortfall > 0;
    hazard = central_hazard(a, is_lower ? -1 : 1, 0, deviance(a, x, shortfall));
  } else {
    hazard = is_lower ? lower_fraction(a, 0, 1, x, shortfall) : upper_gamma_fraction(x, a);
  }
  return {log_gamma_term(x, a) - log(hazard), is_lower, hazard};
}

// For finite a > 0 and b > 0.
__device__ __noinline__ inline tail beta_tail(beta_point at) {
  double shape = joint_shape(at.a, at.b), hazard;
  bool is_near = is_central(shape, at.shortfall);
  bool is_lower = at.shortfall > (is_near ? 0 : at.x - at.y);
  at = is_lower ? at : mirrored(at);
  double a = at.a, b = at.b;
  if (a < small_shape) {
    double series = small_shape_series(a, at.x, b * at.x);
    return {a * at.log_x + log_rise(b, a) - log_rise(1, a) + log1p(series), is_lower,
            a * exp(b * at.log_y) / (1 + series)};
  }
  if (is_near)
    hazard = central_hazard(shape, (a - b) / (a + b), shape / (a + b), beta_deviance(at));
  else
    hazard = lower_fraction(a, at.x, at.y, b * at.x, at.shortfall);
  return {log_beta_term(at) - log(hazard), is_lower, hazard};
}

} // namespace detail
} // namespace cudar
