// The forms in which R takes and gives a probability: either tail, and perhaps its log.
#pragma once

#include "saddle.h"

namespace cudar {
namespace detail {

constexpr double root_2 = 1.41421356237309504880;
constexpr double log_half = -0.693147180559945309417;
constexpr double double_epsilon = 2.220446049250313e-16, greatest = 1.7976931348623157e308;

__device__ inline double from_log(double log_density, bool as_log) {
  return as_log ? log_density : exp(log_density);
}

__device__ inline double impossible(bool as_log) {
  return as_log ? -infinity() : 0;
}

// The probability at a point that has all of the distribution below it, or else none.
__device__ inline double all_or_none(bool all, bool lower_tail, bool log_p) {
  return all == lower_tail ? !log_p : impossible(log_p);
}

// log(1 - exp(x))
__device__ __noinline__ inline double log_complement(double x) {
  return x > log_half ? log(-expm1(x)) : log1p(-exp(x));
}

// One tail of a distribution. Its log has all its digits even near 0, so it gives the other too.
struct tail {
  double log_p;
  bool is_lower;
  // For Newton's method: the density over this probability, on the scale that the method uses.
  double hazard;
};

// The same probability, as the tail on the other side of a related distribution.
__device__ inline tail swapped(tail known) {
  return {known.log_p, !known.is_lower, known.hazard};
}

__device__ inline double probability(tail known, bool lower_tail, bool log_p) {
  if (known.is_lower == lower_tail)
    return from_log(known.log_p, log_p);
  return log_p ? log_complement(known.log_p) : 0 - expm1(known.log_p);
}

// The log of the probability of the other tail than p's.
__device__ inline double log_other(double p, bool log_p) {
  return log_p ? log_complement(p) : log1p(-p);
}

__device__ inline double log_upper(double p, bool lower_tail, bool log_p) {
  return lower_tail ? log_other(p, log_p) : log_p ? p : log(p);
}

__device__ inline bool is_over_half(double p, bool log_p) {
  return p > (log_p ? log_half : 0.5);
}

__device__ inline tail smaller_tail(double p, bool lower_tail, bool log_p) {
  if (is_over_half(p, log_p))
    return {log_other(p, log_p), !lower_tail};
  return {log_p ? p : log(p), lower_tail};
}

// The probability of the smaller tail.
__device__ inline double folded(double p, bool log_p) {
  return is_over_half(p, log_p) ? (log_p ? 0 - expm1(p) : 1 - p) : (log_p ? exp(p) : p);
}

__device__ inline bool is_probability(double p, bool log_p) {
  return log_p ? p <= 0 : p >= 0 && p <= 1;
}

__device__ inline bool is_inner_probability(double p, bool log_p) {
  return log_p ? p < 0 && p > -infinity() : p > 0 && p < 1;
}

// The quantile of a probability that is 0, 1 or invalid.
__device__ inline double outer_quantile(double p, bool lower_tail, bool log_p,
                                        double least = -infinity(), double most = infinity()) {
  bool all = p == (log_p ? 0 : 1);
  return !is_probability(p, log_p) ? not_a_number() : all == lower_tail ? most : least;
}

// R forgives a little rounding in a count.
__device__ inline bool is_count(double x) {
  return x >= 0 && x < infinity() && fabs(x - rint(x)) <= 1e-9 * fmax(1.0, x);
}

__device__ inline double count_up_to(double q) {
  return floor(q + 1e-7);
}

} // namespace detail
} // namespace cudar
