// The distribution and quantile functions of <cudar/stats.h>.
#pragma once

#include "saddle.h"

namespace cudar {
namespace detail {

constexpr double root_2 = 1.41421356237309504880;
constexpr double log_half = -0.693147180559945309417;

// The normal's upper tail over exp(-z^2 / 2), which neither underflows nor magnifies rounding.
__device__ inline double scaled_tail(double z) {
  return 0.5 * erfcx(z * (root_2 / 2));
}

__device__ inline double standard_pnorm(double z, bool log_p) {
  double scaled = scaled_tail(fabs(z));
  if (log_p && z < 0)
    return log(scaled) - 0.5 * z * z;
  double tail = scaled * bell(z);
  return z < 0 ? tail : log_p ? log1p(-tail) : 1 - tail;
}

// Where the probability itself would underflow. Each step gains three digits or more.
__device__ __noinline__ inline double far_qnorm(double log_p) {
  double z = root_2 * sqrt(-log_p);
#pragma unroll 1
  for (int step = 0; step < 5; step++)
    z = root_2 * sqrt(log(scaled_tail(z)) - log_p);
  return -z;
}

__device__ inline double standard_qnorm(double p, bool log_p) {
  if (log_p ? p < -690 : p < 1e-300)
    return far_qnorm(log_p ? p : log(p));
  bool is_upper = p > (log_p ? log_half : 0.5);
  double tail = is_upper ? (log_p ? -expm1(p) : 1 - p) : (log_p ? exp(p) : p);
  return (is_upper ? -1 : 1) * normcdfinv(tail);
}

__device__ inline double standard_qlogis(double p, bool log_p) {
  if (log_p)
    return p - (p > log_half ? log(-expm1(p)) : log1p(-exp(p)));
  // Near a half the odds are near 1, and their log would lose digits.
  return p > 0.25 ? log1p((2 * p - 1) / (1 - p)) : log(p / (1 - p));
}

__device__ inline bool is_inner_probability(double p, bool log_p) {
  return log_p ? p < 0 && p > -infinity() : p > 0 && p < 1;
}

// On the whole line, the quantile of a probability that is 0, 1 or invalid.
__device__ inline double outer_quantile(double p, bool lower_tail, bool log_p) {
  bool none = p == (log_p ? -infinity() : 0), all = p == (log_p ? 0 : 1);
  return !none && !all ? not_a_number() : all == lower_tail ? infinity() : -infinity();
}

} // namespace detail

__device__ inline double pnorm(double q, double mean = 0, double sd = 1, bool lower_tail = true,
                               bool log_p = false) {
  if (isnan(q - mean) || !(sd >= 0))
    return detail::not_a_number();
  double z = (q - mean) / sd;
  if (isnan(z))
    z = q < mean ? -detail::infinity() : detail::infinity();
  return detail::standard_pnorm(lower_tail ? z : -z, log_p);
}

__device__ inline double qnorm(double p, double mean = 0, double sd = 1, bool lower_tail = true,
                               bool log_p = false) {
  if (isnan(mean) || isnan(sd))
    return detail::not_a_number();
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p);
  double z = detail::standard_qnorm(p, log_p);
  return sd < 0 ? detail::not_a_number() : mean + sd * (lower_tail ? z : -z);
}

__device__ inline double plogis(double q, double location = 0, double scale = 1,
                                bool lower_tail = true, bool log_p = false) {
  if (!(scale > 0))
    return detail::not_a_number();
  double z = (lower_tail ? q - location : location - q) / scale, e = exp(-fabs(z));
  return log_p ? (z < 0 ? z : 0) - log1p(e) : (z < 0 ? e : 1) / (1 + e);
}

__device__ inline double qlogis(double p, double location = 0, double scale = 1,
                                bool lower_tail = true, bool log_p = false) {
  if (isnan(location) || isnan(scale))
    return detail::not_a_number();
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p);
  double z = detail::standard_qlogis(p, log_p);
  return scale < 0 ? detail::not_a_number() : location + scale * (lower_tail ? z : -z);
}

} // namespace cudar
