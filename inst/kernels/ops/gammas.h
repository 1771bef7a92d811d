// R's functions of two arguments that come from the gamma function.
#pragma once

#include "special.h"

#include <cudar/detail/choose.h>

namespace cudar::gammas {

#define CUDAR_KEEPING_NA(name) \
  CUDAR_INLINE double name(double x, double y) { \
    return special::with_na(cudar::name(x, y), x, y); \
  }
CUDAR_KEEPING_NA(beta)
CUDAR_KEEPING_NA(lbeta)
CUDAR_KEEPING_NA(choose)
CUDAR_KEEPING_NA(lchoose)

// n! times the sum of (x + j)^-(n + 1) over j from 0, for x > 0 and n from 1 to 100. The terms are
// taken relative to the first, and Euler and Maclaurin's formula sums the tail (DLMF 25.11.43).
__device__ __noinline__ inline double polygamma_size(double x, int n) {
  if (isinf(x))
    return 0;
  double sum = 0, y = x;
#pragma unroll 1
  for (int j = 1; y < n + 14; y = x + j++)
    sum += arith::whole_power(x / y, n + 1);
  const double bernoulli[] = {1. / 6,  -1. / 30,     1. / 42, -1. / 30,
                              5. / 66, -691. / 2730, 7. / 6,  -3617. / 510};
  double tail = y / n + 0.5, factor = 0.5 * (n + 1) / y;
#pragma unroll
  for (int k = 1; k <= 8; k++) {
    tail += bernoulli[k - 1] * factor;
    factor *= (n + 2. * k) * (n + 2. * k + 1) / ((2 * k + 1) * (2 * k + 2) * y * y);
  }
  double size = (sum + arith::whole_power(x / y, n + 1) * tail) / x;
#pragma unroll 1
  for (int j = 1; j <= n; j++)
    size *= j / x;
  return size;
}

// As in R, `deriv` is rounded, and is at most 100.
__device__ __noinline__ inline double psigamma(double x, double deriv) {
  deriv = rint(deriv);
  if (is_missing(x) || !(deriv >= 0 && deriv <= 100))
    return special::either_missing(x, deriv);
  int n = (int)deriv;
  double sign = n % 2 ? 1 : -1;
  if (n == 0)
    return special::digamma(x);
  if (special::is_pole(x))
    return n % 2 ? infinity() : not_a_number();
  if (x > 0)
    return sign * polygamma_size(x, n);
  // The terms on each side of zero, less those that lie before x.
  double both = sign * polygamma_size(x - floor(x), n) + polygamma_size(ceil(x) - x, n);
  return both - polygamma_size(1 - x, n);
}

} // namespace cudar::gammas
