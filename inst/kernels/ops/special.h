// R's longer functions, in double alone.
#pragma once

#include "arith.h"

namespace cudar::special {

constexpr double pi = 3.14159265358979323846, log10_e = 0.43429448190325182765;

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

CUDAR_INLINE double with_na(double result, double x, double y) {
  return is_missing(result) ? either_missing(x, y) : result;
}

CUDAR_INLINE double atan2(double y, double x) {
  return with_na(::atan2(y, x), y, x);
}

CUDAR_INLINE double log(double x, double base) {
  if (is_missing(x) || is_missing(base))
    return either_missing(x, base);
  return base == 10 ? log10(x) : base == 2 ? log2(x) : ::log(x) / ::log(base);
}

// By squaring. Past 1e22 that is some units out, but they are the units that decide base R's ties
// and last digits, and every device gets the same ones.
CUDAR_INLINE double ten_to(int exponent) {
  double power = 1, square = 10;
  for (int rest = abs(exponent); rest > 0; rest /= 2, square *= square)
    power = rest % 2 ? power * square : power;
  return exponent < 0 ? 1 / power : power;
}

// The nearer of the two doubles that stand for the neighbouring decimals, and on a tie the even.
CUDAR_INLINE double round(double x, double digits) {
  if (is_missing(x) || is_missing(digits))
    return either_missing(x, digits);
  if (x == 0 || isinf(x) || digits > 323)
    return x;
  if (digits < -308)
    return 0;
  if (digits == 0)
    return rint(x);
  int places = (int)floor(digits + 0.5);
  double size = fabs(x);
  if (places + (logb(size) + 0.5) * 0.30102999566398120 > 15)
    return x;
  double scale = ten_to(min(places, 308)), more = ten_to(max(places - 308, 0));
  double scaled = size * scale * more;
  double below = floor(scaled) / scale / more, above = ceil(scaled) / scale / more;
  double down = size - below, up = above - size;
  return copysign(down < up || (down == up && fmod(floor(scaled), 2.0) == 0) ? below : above, x);
}

// log10(), but beside a power of ten it does not leave to CUDA's last unit which side it falls on.
CUDAR_INLINE double decades(double size) {
  double logarithm = ::log10(size), whole = rint(logarithm);
  if (whole == 0 || fabs(logarithm - whole) > 1e-12)
    return logarithm;
  // Powers of five stay in range where those of ten do not.
  double fives = arith::whole_power(5, abs((int)whole)), rest = ldexp(size, -(int)whole);
  double excess = whole > 0 ? (rest - fives) / fives : fma(rest, fives, -1.0);
  return whole + excess * log10_e;
}

CUDAR_INLINE double signif(double x, double digits) {
  if (is_missing(x) || is_missing(digits))
    return either_missing(x, digits);
  digits = fmax(::round(digits), 1.0);
  if (x == 0 || isinf(x) || digits > 22)
    return x;
  double size = fabs(x), logarithm = decades(size);
  int shift = (int)(digits - 1 - floor(logarithm));
  if (fabs(logarithm) < 306) {
    double scale = ten_to(min(abs(shift), 308)), more = ten_to(max(shift - 308, 0));
    return shift > 0 ? rint(x * scale * more) / scale / more : rint(x / scale) * scale;
  }
  // At the ends of the range base R's bits are those of these two factors, and its ties go up.
  int part = (int)digits + (logarithm > 0 ? -22 : 22);
  double scale = ten_to(part), more = ten_to(shift - part), scaled = size * scale * more;
  double nearest = floor(scaled + 0.5) / scale / more;
  // Beside the largest double it cuts the digits off, since rounding up could overflow.
  double room = (1 - size / 0x1.fffffffffffffp1023) * log10_e;
  bool cuts = isinf(nearest) || room < fmax(ten_to(-(int)digits), 0x1p-45);
  return copysign(cuts ? floor(scaled) / scale / more : nearest, x);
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
