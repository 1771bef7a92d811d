// The quantile functions of the gamma, the beta and their continuous kin.
#pragma once

#include "inversion.h"

namespace cudar {

__device__ __noinline__ inline double qgamma_scale(double p, double shape, double scale,
                                                   bool lower_tail = true, bool log_p = false) {
  if (isnan(shape) || isnan(scale))
    return detail::not_a_number();
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p, 0);
  if (shape < 0 || scale <= 0)
    return detail::not_a_number();
  if (shape == 0 || isinf(shape))
    return shape == 0 ? 0 : shape * scale;
  return scale * detail::gamma_quantile(detail::smaller_tail(p, lower_tail, log_p), shape);
}

__device__ inline double qgamma(double p, double shape, double rate = 1, bool lower_tail = true,
                                bool log_p = false) {
  return qgamma_scale(p, shape, 1 / rate, lower_tail, log_p);
}

__device__ inline double qchisq(double p, double df, bool lower_tail = true, bool log_p = false) {
  return qgamma_scale(p, df / 2, 2, lower_tail, log_p);
}

__device__ __noinline__ inline double qbeta(double p, double shape1, double shape2,
                                            bool lower_tail = true, bool log_p = false) {
  if (!(shape1 >= 0 && shape2 >= 0))
    return detail::not_a_number();
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p, 0, 1);
  detail::tail wanted = detail::smaller_tail(p, lower_tail, log_p);
  if (shape1 == shape2 && p == (log_p ? detail::log_half : 0.5))
    return 0.5;
  if (shape1 == 0 && shape2 == 0)
    return !wanted.is_lower;
  if (detail::is_degenerate(shape1, shape2))
    return detail::only_point(shape1, shape2);
  double root = detail::root_of_ratio_quantile(wanted, shape1, shape2);
  return detail::point_of_ratio(root, 1 / root, shape1, shape2).x;
}

__device__ __noinline__ inline double qf(double p, double df1, double df2, bool lower_tail = true,
                                         bool log_p = false) {
  if (!(df1 > 0 && df2 > 0))
    return detail::not_a_number();
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p, 0);
  // This is as good as infinite, and spares the compiler the gamma's quantile.
  double a = fmin(df1 / 2, 1e305), b = fmin(df2 / 2, 1e305);
  double root = detail::root_of_ratio_quantile(detail::smaller_tail(p, lower_tail, log_p), a, b);
  return root * root;
}

__device__ __noinline__ inline double qt(double p, double df, bool lower_tail = true,
                                         bool log_p = false) {
  if (isnan(df))
    return df;
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p);
  if (df <= 0)
    return detail::not_a_number();
  if (isinf(df))
    return qnorm(p, 0, 1, lower_tail, log_p);
  // The two tails together are the upper one of the square, which has the F distribution.
  bool is_over = detail::is_over_half(p, log_p);
  double both = log_p && !is_over ? p - detail::log_half : log(2 * detail::folded(p, log_p));
  if (both >= 0)
    return 0;
  double size =
      detail::root_of_ratio_quantile(detail::smaller_tail(both, false, true), 0.5, df / 2);
  return is_over == lower_tail ? size : -size;
}

} // namespace cudar
