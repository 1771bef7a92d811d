// The distribution and quantile functions of the Poisson, binomial and negative binomial.
#pragma once

#include "inversion.h"

namespace cudar {
namespace detail {

// The mean, the variance over the mean, and the third cumulant over the variance.
struct cumulants {
  double mean, dispersion, skew;
};

// Each family gives a tail at any count below its `most`.
struct poisson_counts {
  static constexpr bool is_beta = false;
  double lambda;
  __device__ tail at(double k) const { return swapped(gamma_tail(lambda, k + 1)); }
  __device__ cumulants shape() const { return {lambda, 1, 1}; }
  __device__ double most() const { return infinity(); }
};

struct binomial_counts {
  static constexpr bool is_beta = true;
  double size, prob;
  __device__ tail at(double k) const { return swapped(beta_tail(point_at(prob, k + 1, size - k))); }
  __device__ cumulants shape() const { return {size * prob, 1 - prob, 1 - 2 * prob}; }
  __device__ double most() const { return size; }
};

struct failure_counts {
  static constexpr bool is_beta = true;
  double size, prob;
  __device__ tail at(double k) const { return beta_tail(point_at(prob, size, k + 1)); }
  __device__ cumulants shape() const { return {size * (1 - prob) / prob, 1 / prob, 2 / prob - 1}; }
  __device__ double most() const { return infinity(); }
};

struct failure_counts_by_mean {
  static constexpr bool is_beta = true;
  double size, mu;
  __device__ tail at(double k) const { return beta_tail(point_of_ratio(k + 1, mu, size, k + 1)); }
  __device__ cumulants shape() const { return {mu, 1 + mu / size, 1 + 2 * mu / size}; }
  __device__ double most() const { return infinity(); }
};

template <class Family>
__device__ inline double count_probability(Family family, double q, bool lower_tail, bool log_p) {
  double k = count_up_to(q);
  if (q < 0 || k >= family.most())
    return all_or_none(q >= 0, lower_tail, log_p);
  return probability(family.at(k), lower_tail, log_p);
}

// R eases p by a few units, so that the probability of a count gives that count back.
__device__ inline double eased(double p, bool lower_tail, bool log_p) {
  double units = log_p ? -2 : !lower_tail && 1 - p <= 32 * double_epsilon ? 0 : 8;
  return p * (1 + (lower_tail ? -units : units) * double_epsilon);
}

// Whether a count with this tail is at or past the quantile. Since p may have come from R, the tail
// has the benefit of both their rounding errors. R's beta tails are those of an x that is a unit
// or two out, and beside 1 they round as if in two halves.
__device__ __noinline__ inline bool reaches(tail found, bool is_beta, double p, bool lower_tail,
                                            bool log_p) {
  double depth = fmin(-found.log_p, greatest), error = fmin(4e-12 * depth, 2e-13) + 1e-14 * depth;
  error += is_beta ? fmin(4 * double_epsilon * found.hazard, 1e-10) : 0;
  found.log_p += found.is_lower ? error : -error;
  double has = probability(found, lower_tail, log_p);
  if (is_beta && !log_p && has > 0.5)
    has = 0.5 - probability(found, !lower_tail, false) + 0.5;
  return lower_tail ? has >= p : has < p;
}

// Strides out from the Cornish-Fisher guess until the quantile is enclosed, and then bisects.
// The strides grow ever faster, so that they would cross all the doubles in 45 steps.
template <class Family>
__device__ __noinline__ inline double count_quantile(Family family, double p, bool lower_tail,
                                                     bool log_p) {
  cumulants shape = family.shape();
  double z = rough_z(smaller_tail(p, lower_tail, log_p)), top = fmin(family.most(), 1e307);
  double offset = z * sqrt(shape.mean * shape.dispersion) + shape.skew * (z * z - 1) / 6;
  double k = fmax(fmin(rint(shape.mean + offset), floor(top * (1 - double_epsilon))), 0.0);
  double low = -1, high = family.most(), stride = ceil(fmax(1.0, k * double_epsilon)), growth = 1;
  p = eased(p, lower_tail, log_p);
#pragma unroll 1
  for (int count = 0; count < 120 && k > low && k < high; count++) {
    bool is_past = reaches(family.at(k), Family::is_beta, p, lower_tail, log_p);
    (is_past ? high : low) = k;
    k = fmin(is_past ? k - stride : k + stride, top);
    growth *= 2;
    stride *= growth;
    if (!(k > low && k < high))
      k = floor(high > 4 * (low + 2) ? sqrt(low + 2) * sqrt(high) : low + (high - low) / 2);
  }
  return high + 0;
}

} // namespace detail

__device__ inline double ppois(double q, double lambda, bool lower_tail = true,
                               bool log_p = false) {
  if (isnan(q) || !(lambda >= 0))
    return detail::not_a_number();
  if (lambda == 0 || isinf(lambda))
    return detail::all_or_none(q >= 0 && (lambda == 0 || isinf(q)), lower_tail, log_p);
  return detail::count_probability(detail::poisson_counts{lambda}, q, lower_tail, log_p);
}

__device__ inline double qpois(double p, double lambda, bool lower_tail = true,
                               bool log_p = false) {
  if (!(lambda >= 0) || isinf(lambda) || !detail::is_probability(p, log_p))
    return detail::not_a_number();
  if (lambda == 0)
    return 0;
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p, 0);
  return detail::count_quantile(detail::poisson_counts{lambda}, p, lower_tail, log_p);
}

__device__ __noinline__ inline double pbinom(double q, double size, double prob,
                                             bool lower_tail = true, bool log_p = false) {
  if (isnan(q) || !detail::is_count(size) || !detail::is_probability(prob, false))
    return detail::not_a_number();
  if (prob == 0 || prob == 1)
    return detail::all_or_none(q >= 0 && detail::count_up_to(q) >= prob * rint(size), lower_tail,
                               log_p);
  return detail::count_probability(detail::binomial_counts{rint(size), prob}, q, lower_tail, log_p);
}

__device__ inline double qbinom(double p, double size, double prob, bool lower_tail = true,
                                bool log_p = false) {
  size = rint(size);
  if (!detail::is_count(size) || !detail::is_probability(prob, false))
    return detail::not_a_number();
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p, 0, size);
  if (prob == 0 || prob == 1)
    return prob * size;
  return detail::count_quantile(detail::binomial_counts{size, prob}, p, lower_tail, log_p);
}

__device__ __noinline__ inline double pnbinom(double q, double size, double prob,
                                              bool lower_tail = true, bool log_p = false) {
  if (isnan(q) || !(size >= 0 && prob > 0 && prob <= 1) || isinf(size))
    return detail::not_a_number();
  if (size == 0 || prob == 1)
    return detail::all_or_none(q >= 0, lower_tail, log_p);
  return detail::count_probability(detail::failure_counts{size, prob}, q, lower_tail, log_p);
}

__device__ inline double qnbinom(double p, double size, double prob, bool lower_tail = true,
                                 bool log_p = false) {
  if (isnan(p) || !(size >= 0 && prob >= 0 && prob <= 1) || (prob == 0 && size > 0))
    return detail::not_a_number();
  if (size == 0 || prob == 1)
    return 0;
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p, 0);
  if (isinf(size))
    return size;
  return detail::count_quantile(detail::failure_counts{size, prob}, p, lower_tail, log_p);
}

__device__ __noinline__ inline double pnbinom_mu(double q, double size, double mu,
                                                 bool lower_tail = true, bool log_p = false) {
  if (isnan(q) || !(size >= 0 && mu >= 0) || isinf(mu))
    return detail::not_a_number();
  if (size == 0 || mu == 0 || isinf(size))
    return ppois(q, size == 0 ? 0 : mu, lower_tail, log_p);
  return detail::count_probability(detail::failure_counts_by_mean{size, mu}, q, lower_tail, log_p);
}

__device__ inline double qnbinom_mu(double p, double size, double mu, bool lower_tail = true,
                                    bool log_p = false) {
  if (size > detail::greatest)
    return qpois(p, mu, lower_tail, log_p);
  if (isnan(p) || isnan(size) || isnan(mu))
    return detail::not_a_number();
  if (size == 0 || mu == 0)
    return 0;
  if (size < 0 || mu < 0)
    return detail::not_a_number();
  if (!detail::is_inner_probability(p, log_p))
    return detail::outer_quantile(p, lower_tail, log_p, 0);
  if (isinf(mu))
    return mu;
  return detail::count_quantile(detail::failure_counts_by_mean{size, mu}, p, lower_tail, log_p);
}

} // namespace cudar
