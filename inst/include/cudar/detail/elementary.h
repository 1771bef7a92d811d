// The distributions whose functions are all elementary: the uniform, logistic, Cauchy, exponential,
// Weibull and geometric.
#pragma once

#include "standard.h"
#include "tails.h"

namespace cudar {
namespace detail {

__device__ inline double standard_qlogis(double p, bool log_p) {
  if (log_p)
    return p - log_complement(p);
  // Near a half the odds are near 1, and their log would lose digits.
  return p > 0.25 ? log1p((2 * p - 1) / (1 - p)) : log(p / (1 - p));
}

__device__ inline double standard_qcauchy(double p, bool log_p) {
  double smaller = folded(p, log_p);
  double slope = tan(half_turn * fmin(smaller, 0.5 - smaller));
  return (is_over_half(p, log_p) ? 1 : -1) * (smaller > 0.25 ? slope : 1 / slope);
}

__device__ inline bool is_chance_of_success(double prob) {
  return prob > 0 && prob <= 1;
}

} // namespace detail

__device__ inline double dunif(double x, double min = 0, double max = 1, bool log = false) {
  if (isnan(x) || !(min < max))
    return detail::not_a_number();
  if (x < min || x > max)
    return detail::impossible(log);
  return log ? -::log(max - min) : 1 / (max - min);
}

__device__ inline double punif(double q, double min = 0, double max = 1, bool lower_tail = true,
                               bool log_p = false) {
  if (!(min <= max) || isinf(min) || isinf(max))
    return detail::not_a_number();
  if (q >= max || q <= min)
    return detail::all_or_none(q >= max, lower_tail, log_p);
  double share = (lower_tail ? q - min : max - q) / (max - min);
  return log_p ? log(share) : share;
}

__device__ inline double qunif(double p, double min = 0, double max = 1, bool lower_tail = true,
                               bool log_p = false) {
  if (!(min <= max) || isinf(min) || isinf(max) || !detail::is_probability(p, log_p))
    return detail::not_a_number();
  double share = lower_tail ? (log_p ? exp(p) : p) : (log_p ? -expm1(p) : 1 - p);
  return min + share * (max - min);
}

__device__ inline double dlogis(double x, double location = 0, double scale = 1, bool log = false) {
  if (!(scale > 0))
    return detail::not_a_number();
  double z = fabs((x - location) / scale), e = exp(-z);
  return log ? -(z + ::log(scale) + 2 * log1p(e)) : e / (scale * (1 + e) * (1 + e));
}

__device__ inline double plogis(double q, double location = 0, double scale = 1,
                                bool lower_tail = true, bool log_p = false) {
  if (!(scale > 0))
    return detail::not_a_number();
  double z = lower_tail ? q - location : location - q;
  // This is every logistic model's inner loop, of which divisions would be half.
  if (scale != 1)
    z /= scale;
  double e = exp(-fabs(z));
  return log_p ? (z < 0 ? z : 0) - log1p(e) : detail::plain_quotient(z < 0 ? e : 1, 1 + e);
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

__device__ inline double dcauchy(double x, double location = 0, double scale = 1,
                                 bool log = false) {
  if (!(scale > 0))
    return detail::not_a_number();
  // The square of z may overflow.
  double z = fabs((x - location) / scale);
  if (log)
    return -::log(detail::half_turn * scale) - (z > 1e9 ? 2 * ::log(z) : log1p(z * z));
  return 1 / (detail::half_turn * (z > 1e9 ? scale * z * z : scale * (1 + z * z)));
}

__device__ inline double pcauchy(double q, double location = 0, double scale = 1,
                                 bool lower_tail = true, bool log_p = false) {
  if (!(scale > 0))
    return detail::not_a_number();
  double z = (lower_tail ? q - location : location - q) / scale;
  double smaller = atan(1 / fabs(z)) / detail::half_turn;
  return z < 0 ? (log_p ? log(smaller) : smaller) : (log_p ? log1p(-smaller) : 1 - smaller);
}

__device__ inline double qcauchy(double p, double location = 0, double scale = 1,
                                 bool lower_tail = true, bool log_p = false) {
  if (!(scale >= 0) || isinf(scale) || !detail::is_probability(p, log_p))
    return detail::not_a_number();
  double z = detail::standard_qcauchy(p, log_p);
  return scale == 0 ? location : location + scale * (lower_tail ? z : -z);
}

__device__ inline double dexp(double x, double rate = 1, bool log = false) {
  if (isnan(x) || !(1 / rate > 0))
    return detail::not_a_number();
  if (x < 0)
    return detail::impossible(log);
  return log ? ::log(rate) - rate * x : rate * exp(-rate * x);
}

__device__ inline double pexp(double q, double rate = 1, bool lower_tail = true,
                              bool log_p = false) {
  if (!(1 / rate >= 0))
    return detail::not_a_number();
  return detail::probability({q <= 0 ? 0 : -rate * q, false}, lower_tail, log_p);
}

__device__ inline double qexp(double p, double rate = 1, bool lower_tail = true,
                              bool log_p = false) {
  if (!(1 / rate >= 0) || !detail::is_probability(p, log_p))
    return detail::not_a_number();
  double standard = -detail::log_upper(p, lower_tail, log_p);
  return standard == 0 ? 0 : standard / rate;
}

__device__ inline double dweibull(double x, double shape, double scale = 1, bool log = false) {
  if (isnan(x) || !(shape > 0 && scale > 0))
    return detail::not_a_number();
  if (x < 0 || isinf(x))
    return detail::impossible(log);
  if (shape < 1 ? x == 0 : isinf(shape) && x == scale)
    return detail::infinity();
  double log_y = detail::log_ratio(x, scale), rise = shape == 1 ? 0 : (shape - 1) * log_y;
  return detail::from_log(rise - exp(shape * log_y) + detail::log_ratio(shape, scale), log);
}

__device__ inline double pweibull(double q, double shape, double scale = 1, bool lower_tail = true,
                                  bool log_p = false) {
  if (isnan(q) || !(shape > 0 && scale > 0))
    return detail::not_a_number();
  if (q <= 0)
    return detail::all_or_none(false, lower_tail, log_p);
  double power = pow(q / scale, shape);
  if (lower_tail && log_p && power < detail::least_normal)
    return shape * detail::log_ratio(q, scale);
  return detail::probability({-power, false}, lower_tail, log_p);
}

__device__ inline double qweibull(double p, double shape, double scale = 1, bool lower_tail = true,
                                  bool log_p = false) {
  if (!(shape > 0 && scale > 0))
    return detail::not_a_number();
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p, 0);
  if (lower_tail && log_p && p < -700)
    return scale * exp(p / shape);
  return scale * pow(-detail::log_upper(p, lower_tail, log_p), 1 / shape);
}

__device__ inline double dgeom(double x, double prob, bool log = false) {
  if (isnan(x) || !detail::is_chance_of_success(prob))
    return detail::not_a_number();
  if (!detail::is_count(x))
    return detail::impossible(log);
  double failures = rint(x) == 0 ? 0 : rint(x) * log1p(-prob);
  return log ? failures + ::log(prob) : prob * exp(failures);
}

__device__ inline double pgeom(double q, double prob, bool lower_tail = true, bool log_p = false) {
  if (!detail::is_chance_of_success(prob))
    return detail::not_a_number();
  double beyond = q < 0 ? 0 : (detail::count_up_to(q) + 1) * log1p(-prob);
  return detail::probability({beyond, false}, lower_tail, log_p);
}

__device__ inline double qgeom(double p, double prob, bool lower_tail = true, bool log_p = false) {
  if (!detail::is_chance_of_success(prob) || !detail::is_probability(p, log_p))
    return detail::not_a_number();
  if (prob == 1)
    return 0;
  // The allowance keeps the probability of a count from rounding up to the next.
  double trials = detail::log_upper(p, lower_tail, log_p) / log1p(-prob);
  return trials < 1 ? 0 : ceil(trials - 1 - 1e-12) + 0;
}

} // namespace cudar
