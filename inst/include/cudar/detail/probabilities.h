// The distribution functions of the gamma, the beta and their continuous kin.
#pragma once

#include "incomplete.h"

namespace cudar {

__device__ inline double pgamma_scale(double q, double shape, double scale, bool lower_tail = true,
                                      bool log_p = false) {
  double x = q / scale;
  if (isnan(x) || !(shape >= 0 && scale > 0))
    return detail::not_a_number();
  if (x <= 0 || isinf(x) || shape == 0 || isinf(shape))
    return detail::all_or_none(x > 0 && (isinf(x) || shape == 0), lower_tail, log_p);
  return detail::probability(detail::gamma_tail(x, shape), lower_tail, log_p);
}

__device__ inline double pgamma(double q, double shape, double rate = 1, bool lower_tail = true,
                                bool log_p = false) {
  return pgamma_scale(q, shape, 1 / rate, lower_tail, log_p);
}

__device__ inline double pchisq(double q, double df, bool lower_tail = true, bool log_p = false) {
  return pgamma_scale(q, df / 2, 2, lower_tail, log_p);
}

__device__ __noinline__ inline double pbeta(double q, double shape1, double shape2,
                                            bool lower_tail = true, bool log_p = false) {
  if (isnan(q) || !(shape1 >= 0 && shape2 >= 0))
    return detail::not_a_number();
  if (q <= 0 || q >= 1)
    return detail::all_or_none(q >= 1, lower_tail, log_p);
  if (shape1 == 0 && shape2 == 0)
    return log_p ? detail::log_half : 0.5;
  if (detail::is_degenerate(shape1, shape2))
    return detail::all_or_none(q >= detail::only_point(shape1, shape2), lower_tail, log_p);
  return detail::probability(detail::beta_tail(detail::point_at(q, shape1, shape2)), lower_tail,
                             log_p);
}

__device__ __noinline__ inline double pf(double q, double df1, double df2, bool lower_tail = true,
                                         bool log_p = false) {
  if (isnan(q) || !(df1 > 0 && df2 > 0))
    return detail::not_a_number();
  if (q <= 0 || isinf(q))
    return detail::all_or_none(q > 0, lower_tail, log_p);
  if (isinf(df1) && isinf(df2))
    return q != 1 ? detail::all_or_none(q > 1, lower_tail, log_p) : log_p ? detail::log_half : 0.5;
  if (isinf(df1) || isinf(df2))
    return pchisq(isinf(df2) ? q * df1 : df2 / q, fmin(df1, df2), lower_tail == isinf(df2), log_p);
  return detail::probability(detail::beta_tail(detail::point_of_ratio(q, 1, df1 / 2, df2 / 2)),
                             lower_tail, log_p);
}

__device__ __noinline__ inline double pt(double q, double df, bool lower_tail = true,
                                         bool log_p = false) {
  if (isnan(q) || !(df > 0))
    return detail::not_a_number();
  if (isinf(q))
    return detail::all_or_none(q > 0, lower_tail, log_p);
  if (isinf(df))
    return pnorm(q, 0, 1, lower_tail, log_p);
  // The square of q has the F distribution, and may overflow.
  detail::tail both = detail::beta_tail(detail::point_of_ratio(fabs(q), 1 / fabs(q), 0.5, df / 2));
  bool is_smaller = (q < 0) == lower_tail;
  if (is_smaller && log_p)
    return detail::probability(both, false, true) + detail::log_half;
  double smaller = detail::probability(both, false, false) / 2;
  return is_smaller ? smaller : log_p ? log1p(-smaller) : 1 - smaller;
}

} // namespace cudar
