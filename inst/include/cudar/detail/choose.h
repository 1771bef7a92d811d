// The beta function and binomial coefficients.
#pragma once

#include "saddle.h"

namespace cudar {

// Stirling's formula stands in for a large argument's lgamma(), so that the large parts cancel on
// paper.
__device__ __noinline__ inline double lbeta(double a, double b) {
  if (!(a >= 0 && b >= 0))
    return detail::not_a_number();
  double small = fmin(a, b), large = fmax(a, b), sum = a + b;
  if (small == 0 || isinf(large))
    return small == 0 ? detail::infinity() : -large;
  if (large < 12)
    return lgamma(small) + (lgamma(large) - lgamma(sum));
  double shared = detail::stirling_error(large) - detail::stirling_error(sum) -
                  (large - 0.5) * log1p(small / large);
  if (small < 12)
    return lgamma(small) + (shared + small - small * log(sum));
  return shared + detail::stirling_error(small) + detail::log_root_2pi - 0.5 * log(small) -
         small * log1p(large / small);
}

__device__ inline double beta(double a, double b) {
  return exp(lbeta(a, b));
}

namespace detail {

// It stands for sign * choose(n, k), with the least k that will do. The sign is 0 or NaN if the
// value is.
struct coefficient {
  double n, k, sign;
};

// -1 to the power of a whole number.
__device__ inline double alternating(double count) {
  return 0.5 * count == floor(0.5 * count) ? 1 : -1;
}

// As in R, `k` is rounded, and so is an `n` that is all but whole.
__device__ inline coefficient simplest_coefficient(double n, double k) {
  k = rint(k);
  if (isnan(n) || isnan(k) || (k == infinity() && (n < 0 || isinf(n))))
    return {0, 0, not_a_number()};
  if (k < 0 || isinf(k))
    return {0, 0, 0};
  if (fabs(n - rint(n)) > 1e-9 * fmax(fabs(n), 1.0))
    return {n, k, 1};
  n = rint(n);
  if (n < 0)
    return {k - n - 1, fmin(k, -n - 1), alternating(k)};
  return n < k ? coefficient{0, 0, 0} : coefficient{n, fmin(k, n - k), 1};
}

// log |choose(n, k)|, for the n and k of a simplest coefficient.
__device__ inline double log_coefficient(double n, double k) {
  if (k <= 1)
    return k == 0 ? 0 : log(fabs(n));
  if (n > 0 && n < k - 1)
    return log(fabs(sinpi(n)) / detail::half_turn) + lbeta(n + 1, k - n);
  return -log(k) - lbeta(n < 0 ? -n : n - k + 1, k);
}

// Each step rounds once, so a whole result below 2^53 is exact.
__device__ inline double coefficient_by_product(double n, double k) {
  double product = 1;
#pragma unroll 1
  for (double j = 1; j <= k; j++) {
    double top = n - (j - 1), ratio = top / j, rest = fma(-ratio, j, top) / j;
    product = isinf(product * ratio) ? product * ratio : fma(product, ratio, product * rest);
  }
  return product;
}

} // namespace detail

__device__ __noinline__ inline double choose(double n, double k) {
  detail::coefficient c = detail::simplest_coefficient(n, k);
  // With 30 factors or more, a whole result is above 2^53.
  if (c.k < 30)
    return c.sign * detail::coefficient_by_product(c.n, c.k);
  // The factors n - j are negative from this j on.
  double first_negative = fmin(fmax(floor(c.n) + 1, 0.0), c.k);
  double sign = c.sign * detail::alternating(c.k) * detail::alternating(first_negative);
  return sign * exp(detail::log_coefficient(c.n, c.k));
}

__device__ __noinline__ inline double lchoose(double n, double k) {
  if (rint(k) == 1)
    return log(fabs(n));
  detail::coefficient c = detail::simplest_coefficient(n, k);
  return log(fabs(c.sign)) + detail::log_coefficient(c.n, c.k);
}

} // namespace cudar
