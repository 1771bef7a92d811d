// The normal and log-normal distributions.
#pragma once

#include "tails.h"

namespace cudar {
namespace detail {

// The normal's upper tail over exp(-z^2 / 2), which neither underflows nor magnifies rounding.
__device__ inline double scaled_tail(double z) {
  return 0.5 * erfcx(z * (root_2 / 2));
}

__device__ inline double standard_pnorm(double z, bool log_p) {
  double scaled = scaled_tail(fabs(z));
  if (log_p && z < 0)
    return log(scaled) - 0.5 * z * z;
  double smaller = scaled * bell(z);
  return z < 0 ? smaller : log_p ? log1p(-smaller) : 1 - smaller;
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
  return (is_over_half(p, log_p) ? -1 : 1) * normcdfinv(folded(p, log_p));
}

} // namespace detail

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

__device__ inline double dlnorm(double x, double meanlog = 0, double sdlog = 1, bool log = false) {
  if (isnan(x) || isnan(meanlog) || !(sdlog >= 0))
    return detail::not_a_number();
  if (x <= 0)
    return sdlog == 0 && ::log(x) == meanlog ? detail::infinity() : detail::impossible(log);
  if (isinf(sdlog) && (isinf(x) || isinf(meanlog)))
    return detail::not_a_number();
  return detail::from_log(dnorm(::log(x), meanlog, sdlog, true) - ::log(x), log);
}

__device__ inline double plnorm(double q, double meanlog = 0, double sdlog = 1,
                                bool lower_tail = true, bool log_p = false) {
  if (isnan(meanlog) || !(sdlog >= 0))
    return detail::not_a_number();
  return q <= 0 ? detail::all_or_none(false, lower_tail, log_p)
                : pnorm(log(q), meanlog, sdlog, lower_tail, log_p);
}

__device__ inline double qlnorm(double p, double meanlog = 0, double sdlog = 1,
                                bool lower_tail = true, bool log_p = false) {
  return exp(qnorm(p, meanlog, sdlog, lower_tail, log_p));
}

} // namespace cudar
