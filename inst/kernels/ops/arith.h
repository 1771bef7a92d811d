// R's arithmetic.
#pragma once

#include "../elements.h"

namespace cudar::arith {

CUDAR_INLINE int checked(index_t result, int x, int y) {
  bool fits = result == (int)result && !is_na(x) && !is_na(y);
  return fits ? (int)result : na_integer;
}

// clang-format off
#define CUDAR_OPERATOR(name, op) \
  CUDAR_INLINE double name(double x, double y) { return x op y; } \
  CUDAR_INLINE float name(float x, float y) { return keeping_na(x op y, x, y); }
CUDAR_OPERATOR(plus, +)
CUDAR_OPERATOR(minus, -)
CUDAR_OPERATOR(times, *)
CUDAR_OPERATOR(divide, /)

CUDAR_INLINE int plus(int x, int y) { return checked((index_t)x + y, x, y); }
CUDAR_INLINE int minus(int x, int y) { return checked((index_t)x - y, x, y); }
CUDAR_INLINE int times(int x, int y) { return checked((index_t)x * y, x, y); }
template <class T> CUDAR_INLINE T negate(T x) { return is_missing(x) ? x : -x; }
// clang-format on

// A step of the chain rule. Zero times anything is zero, so what is not used adds no NaN.
template <class T> CUDAR_INLINE T chained(T x, T y) {
  return x == 0 || y == 0 ? T(0) : times(x, y);
}

// A remainder takes the sign of its divisor.
template <class T> CUDAR_INLINE bool has_wrong_sign(T rest, T divisor) {
  return rest != 0 && (rest < 0) != (divisor < 0);
}

CUDAR_INLINE int modulo(int x, int y) {
  if (is_na(x) || is_na(y) || y == 0)
    return na_integer;
  return x % y + (has_wrong_sign(x % y, y) ? y : 0);
}

CUDAR_INLINE int quotient(int x, int y) {
  return is_na(x) || is_na(y) || y == 0 ? na_integer : x / y - has_wrong_sign(x % y, y);
}

CUDAR_INLINE double modulo(double x, double y) {
  if (y == 0)
    return not_a_number();
  if (is_missing(x) || is_missing(y))
    return x + y;
  double rest = fmod(x, y);
  return rest + (has_wrong_sign(rest, y) ? y : 0.0);
}

CUDAR_INLINE double quotient(double x, double y) {
  double ratio = x / y, whole = floor(ratio) + 0.0;
  if (!(fabs(ratio) <= 0x1p52))
    return ratio;
  // The division may have rounded up to a whole number.
  return whole - has_wrong_sign(whole == 0 ? x : fma(-whole, y, x), y);
}

// CUDA's pow() can be two units out, so that 5^3 would not be 125. This carries twice the digits.
CUDAR_INLINE double whole_power(double x, int exponent) {
  int count = abs(exponent);
  double high = x, low = 0;
  for (int bit = 30 - __clz(count); bit >= 0; bit--) {
    double square = high * high;
    low = fma(2 * high, low, fma(high, high, -square));
    high = square;
    if (count >> bit & 1) {
      high = square * x;
      low = fma(low, x, fma(square, x, -high));
    }
  }
  if (exponent > 0)
    return high + low;
  double inverse = 1 / high;
  return fma(fma(-inverse, low, fma(-inverse, high, 1.0)), inverse, inverse);
}

// Unlike C's, R's has no sign of zero, and no value for a negative number to an infinite power.
__device__ __noinline__ static double any_power(double x, double y) {
  if (x == 1 || y == 0)
    return 1;
  if (is_missing(x) || is_missing(y))
    return x + y;
  if (x < 0 && (isinf(y) || y != floor(y)))
    return not_a_number();
  if (y == floor(y) && fabs(y) <= 512) {
    double result = whole_power(x, (int)y);
    if (fabs(result) > 0x1p-960 && fabs(result) < 0x1p960)
      return result;
  }
  return y == 0.5 ? sqrt(x + 0.0) : pow(x + 0.0, y) + 0.0;
}

template <class T> CUDAR_INLINE T square(T x) {
  return times(x, x);
}

CUDAR_INLINE double power(double x, double y) {
  return y == 2 ? x * x : any_power(x, y);
}

CUDAR_INLINE float power(float x, float y) {
  return y == 2 ? times(x, x) : to_float(any_power(to_double(x), to_double(y)));
}

CUDAR_INLINE float modulo(float x, float y) {
  return to_float(modulo(to_double(x), to_double(y)));
}

CUDAR_INLINE float quotient(float x, float y) {
  return to_float(quotient(to_double(x), to_double(y)));
}

} // namespace cudar::arith
