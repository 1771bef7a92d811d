// R's longer functions, in double alone.
#pragma once

#include "arith.h"

namespace cudar::special {

constexpr double pi = 3.14159265358979323846;

CUDAR_INLINE double ten_to(double exponent) {
  return arith::any_power(10, exponent);
}

// CUDA's logarithms can be a unit out, and floor(log10(1000)) must be 3.
CUDAR_INLINE double exact_at_powers(double logarithm, double x, double base) {
  double whole = rint(logarithm);
  bool is_exact = fabs(logarithm - whole) < 1e-12 && arith::any_power(base, whole) == x;
  return is_missing(x) ? x : is_exact ? whole : logarithm;
}

CUDAR_INLINE double log2(double x) {
  return exact_at_powers(::log2(x), x, 2);
}

CUDAR_INLINE double log10(double x) {
  return exact_at_powers(::log10(x), x, 10);
}

CUDAR_INLINE double either_missing(double x, double y) {
  return is_na(x) || is_na(y) ? na_double() : not_a_number();
}

CUDAR_INLINE double log(double x, double base) {
  if (is_missing(x) || is_missing(base))
    return either_missing(x, base);
  return base == 10 ? log10(x) : base == 2 ? log2(x) : ::log(x) / ::log(base);
}

// The nearer of the two doubles that stand for the neighbouring decimals, and on a tie the even.
CUDAR_INLINE double round(double x, double digits) {
  if (is_missing(x) || is_missing(digits))
    return either_missing(x, digits);
  digits = floor(digits + 0.5);
  if (digits == 0)
    return rint(x);
  double size = fabs(x);
  if (x == 0 || isinf(x) || digits + (logb(size) + 0.5) * 0.30102999566398120 > 15)
    return x;
  if (digits < -308)
    return 0;
  double scale = ten_to(fmin(digits, 308.0)), more = ten_to(fmax(digits - 308, 0.0));
  double scaled = size * scale * more;
  double below = floor(scaled) / scale / more, above = ceil(scaled) / scale / more;
  double down = size - below, up = above - size;
  return copysign(down < up || (down == up && fmod(floor(scaled), 2.0) == 0) ? below : above, x);
}

CUDAR_INLINE double signif(double x, double digits) {
  if (is_missing(x) || is_missing(digits))
    return either_missing(x, digits);
  digits = fmax(::round(digits), 1.0);
  if (x == 0 || isinf(x) || digits > 22)
    return x;
  double shift = digits - 1 - floor(log10(fabs(x)));
  double scale = ten_to(fmin(fabs(shift), 308.0)), more = ten_to(fmax(shift - 308, 0.0));
  return shift > 0 ? rint(x * scale * more) / scale / more : rint(x / scale) * scale;
}

CUDAR_INLINE bool is_pole(double x) {
  return x <= 0 && x == floor(x);
}

CUDAR_INLINE double gamma(double x) {
  if (is_missing(x) || is_pole(x))
    return is_missing(x) ? x : not_a_number();
  if (x != floor(x) || x > 23)
    return tgamma(x);
  // These factorials are exact.
  double factorial = 1;
  for (int k = 2; k < x; k++)
    factorial *= k;
  return factorial;
}

// Both step up to where the asymptotic series has converged, and reflect below zero.
CUDAR_INLINE double digamma(double x) {
  if (is_missing(x) || is_pole(x))
    return is_missing(x) ? x : not_a_number();
  double sum = x < 0 ? -pi * cospi(x) / sinpi(x) : 0;
  for (x = x < 0 ? 1 - x : x; x < 20; x++)
    sum -= 1 / x;
  double r = 1 / (x * x);
  double tail = r * (1 / 12.0 - r * (1 / 120.0 - r * (1 / 252.0 - r * (1 / 240.0 - r / 132.0))));
  return sum + (::log(x) - 0.5 / x - tail);
}

CUDAR_INLINE double trigamma(double x) {
  if (is_missing(x) || is_pole(x))
    return is_missing(x) ? x : infinity();
  double sum = 0, y = x < 0 ? 1 - x : x;
  for (; y < 20; y++)
    sum += 1 / (y * y);
  double r = 1 / (y * y);
  double tail = r * (1 / 6.0 - r * (1 / 30.0 - r * (1 / 42.0 - r * (1 / 30.0 - r * 5 / 66.0))));
  sum += (1 + 0.5 / y + tail) / y;
  return x < 0 ? pi * pi / (sinpi(x) * sinpi(x)) - sum : sum;
}

} // namespace cudar::special
