// The expansions of the incomplete beta function, after DiDonato and Morris, "Significant digit
// computation of the incomplete beta function ratios" (1992). Those of the incomplete gamma
// function are their limits as b grows, with x = 0 and the gamma's argument as b x.
#pragma once

#include "normal.h"

namespace cudar {
namespace detail {

struct fraction_term {
  double above, below;
};

// first + above(1) / (below(1) + above(2) / (below(2) + ...)), summed by Steed's method. In the
// regions where they are used, the fractions need about 100 terms at most.
template <class Next> __device__ inline double continued_fraction(double first, Next next) {
  double sum = first, ratio = 0, change = -1;
#pragma unroll 1
  for (double n = 1; n < 200; n++) {
    fraction_term term = next(n);
    double carried = term.above * ratio;
    ratio = 1 / (term.below + carried);
    change *= -(n == 1 ? term.above : carried) * ratio;
    sum += change;
    if (!(fabs(change) > double_epsilon / 4 * sum))
      break;
  }
  return sum;
}

// The hazard of the lower tail, for x up to about the mean: the even part of DLMF 8.17.22.
__device__ __noinline__ inline double lower_fraction(double a, double x, double y, double bx,
                                                     double shortfall) {
  double inverse = 1 / (a + 1);
  return continued_fraction(a * inverse * (shortfall + 1), [&](double n) {
    double before = a + (n - 1), rest = n * (fma(-n, x, bx) * inverse);
    double above = before * inverse * rest * fma(before, x, bx);
    inverse = 1 / (a + (2 * n + 1));
    return fraction_term{above, n + rest + (a + n) * inverse * fma(n, 1 + y, shortfall + 1)};
  });
}

// The hazard of the gamma's upper tail, for x above a + 1: the even part of DLMF 8.9.2.
__device__ inline double upper_gamma_fraction(double x, double a) {
  double first = x - a + 1;
  return continued_fraction(first, [=](double n) {
    return fraction_term{n * (a - n), first + 2 * n};
  });
}

// Below this shape a lower tail can be so near 1 that it needs the two functions that follow.
constexpr double small_shape = 0.25;

// The lower tail over its leading power, less 1. For x up to 0.56 and b x up to 1.25.
__device__ inline double small_shape_series(double a, double x, double bx) {
  double sum = 0, term = 1;
#pragma unroll 1
  for (double n = 1; n < 70 && fabs(term) > double_epsilon / 8; n++) {
    double inverse = 1 / (n * (a + n)), rise = term * fma(n, x, -bx);
    sum = fma(rise, inverse, sum);
    term = rise * (a + n) * inverse;
  }
  return a * sum;
}

// lgamma(b + a) - lgamma(b), with all its digits however small a is. It steps b up to where
// Fields' expansion (DLMF 5.11.14) has converged.
__device__ __noinline__ inline double log_rise(double b, double a) {
  double product = 1, excess = 0;
#pragma unroll 1
  for (; b < 40; b++) {
    excess = fma(excess, b + a, a * product);
    product *= b;
  }
  double middle = b + (a - 1) / 2, s = 1 / (middle * middle), square = a * a;
  double rest = (7 - 3 * square) / 960 - s * (31 - square * (18 - 3 * square)) / 8064;
  return a * (log(middle) + (1 - square) * s * (1. / 24 - s * rest)) - log1p(excess / product);
}

// Near the mean the fractions need more terms as the shape grows, so there Temme's method serves.
__device__ inline bool is_central(double shape, double shortfall) {
  return shape >= 100 && fabs(shortfall) < 3 * sqrt(shape);
}

// The hazard of the smaller tail, by Temme's uniform expansion (DLMF 8.12 and 8.18). With the
// deviance as shape t^2 / 2, the density of t is a normal one times t / u, where
// u u' = t (1 + skew u - spread u^2). That gives the power series of t / u, whose terms are
// integrated one by one. Unrolled, the loops would take registers from every other path.
__device__ __noinline__ inline double central_hazard(double shape, double skew, double spread,
                                                     double deviance) {
  constexpr int terms = 14;
  double z = sqrt(2 * deviance), width = rsqrt(shape), power = width;
  // The series of u / t and of its inverse, and the last two terms of its square.
  double ratio[terms], inverse[terms], square = 1, earlier_square = 0;
  double earlier_moment = root_2 * sqrt(half_turn) * scaled_tail(z), moment = width,
         sum = earlier_moment;
  ratio[0] = 1;
#pragma unroll 1
  for (int n = 1; n < terms; n++) {
    double twice = 2 * (skew * ratio[n - 1] - spread * earlier_square) / (n + 2), others = 0;
    earlier_square = square, square = twice;
#pragma unroll 1
    for (int k = 1; k < n; k++) {
      twice = fma(-ratio[k], ratio[n - k], twice);
      others = fma(ratio[k], inverse[n - k], others);
    }
    ratio[n] = twice / 2;
    inverse[n] = -(ratio[n] + others);
    sum = fma(inverse[n], moment, sum);
    power *= z * width;
    double next = fma(n * (width * width), earlier_moment, power);
    earlier_moment = moment, moment = next;
  }
  return 1 / (width * sum);
}

} // namespace detail
} // namespace cudar
