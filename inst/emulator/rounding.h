// Arithmetic and conversions that round in a chosen direction. Each rounds to nearest, finds on
// which side the exact answer lies, and steps once if need be. The processor's own rounding mode is
// left alone, since R runs while a kernel is paused.
#pragma once

namespace cudar_emulator {

// A value that is rounded to_odd can be rounded again, to fewer bits, with no second error.
enum rounding { to_nearest, to_zero, upward, downward, to_odd };

// `error` has the sign of the exact answer less `nearest`.
template <rounding Mode, class T> T stepped(T nearest, double error) {
  bool is_above = error > 0, is_below = error < 0;
  bool steps = Mode == upward     ? is_above
               : Mode == downward ? is_below
               : Mode == to_zero  ? (nearest < 0 && is_above) || (nearest > 0 && is_below)
               : Mode == to_odd   ? (is_above || is_below) && bits_as<unsigned>(nearest) % 2 == 0
                                  : false;
  return steps ? nextafter(nearest, T(is_above ? __builtin_inf() : -__builtin_inf())) : nearest;
}

// A number with the sign of x * y + z - nearest, as if nothing were rounded.
template <class T> double error_of(T x, T y, T z, T nearest) {
  if (!isfinite(x) || !isfinite(y) || !isfinite(z))
    return 0;
  if (x == 0 || y == 0 || isinf(nearest))
    return z - nearest;
  // Scaling the product to about 1 keeps its low half from underflowing.
  int x_power, y_power;
  double a = frexp((double)x, &x_power), b = frexp((double)y, &y_power);
  double addend = ldexp((double)z, -x_power - y_power);
  if (fabs(addend) > 0x1p200)
    return z == nearest ? a * b : z - nearest;
  if (z != 0 && fabs(addend) < 0x1p-200)
    addend = copysign(0x1p-200, (double)z);
  double terms[] = {fma(a, b, -a * b), a * b, addend, -ldexp((double)nearest, -x_power - y_power)};
  // Exact sums leave terms that grow and do not overlap, so the last that is not 0 has the sign.
  for (int i = 2; i < 4; i++)
    for (int j = 0; j < i; j++) {
      double sum = terms[i] + terms[j], part = sum - terms[i];
      terms[j] = (terms[i] - (sum - part)) + (terms[j] - part);
      terms[i] = sum;
    }
  return terms[3] ? terms[3] : terms[2] ? terms[2] : terms[1] ? terms[1] : terms[0];
}

template <class T, rounding Mode> T fused(T x, T y, T z) {
  // Negating gives the -0 that rounding down makes of terms that cancel.
  T nearest = Mode == downward ? -fma(-x, y, -z) : fma(x, y, z);
  return stepped<Mode>(nearest, error_of(x, y, z, nearest));
}

template <class T, rounding Mode> T sum(T x, T y) {
  return fused<T, Mode>(x, 1, y);
}

template <class T, rounding Mode> T difference(T x, T y) {
  return fused<T, Mode>(x, 1, -y);
}

template <class T, rounding Mode> T product(T x, T y) {
  return stepped<Mode>(x * y, error_of<T>(x, y, 0, x * y));
}

template <class T, rounding Mode> T quotient(T x, T y) {
  T nearest = x / y;
  if (isinf(nearest) && isfinite(x) && y != 0)
    return stepped<Mode>(nearest, -nearest);
  return stepped<Mode>(nearest, error_of<T>(-nearest, y, x, 0) * (y < 0 ? -1 : 1));
}

template <class T, rounding Mode> T reciprocal(T x) {
  return quotient<T, Mode>(1, x);
}

template <class T, rounding Mode> T root(T x) {
  T nearest = sqrt(x);
  return stepped<Mode>(nearest, error_of<T>(-nearest, nearest, x, 0));
}

template <class To, class From, rounding Mode> To converted(From x) {
  To nearest = (To)x;
  if constexpr (From(0.5) != 0)
    return stepped<Mode>(nearest, x - nearest);
  else
    return stepped<Mode>(nearest, (long long)(x - (__int128)nearest));
}

} // namespace cudar_emulator

// Macros, which cost a build nothing unless it uses them.
#define CUDAR_ROUNDED(function, mode, ...) \
  cudar_emulator::function<__VA_ARGS__, cudar_emulator::mode>

#define __fadd_rz CUDAR_ROUNDED(sum, to_zero, float)
#define __fadd_ru CUDAR_ROUNDED(sum, upward, float)
#define __fadd_rd CUDAR_ROUNDED(sum, downward, float)
#define __fsub_rz CUDAR_ROUNDED(difference, to_zero, float)
#define __fsub_ru CUDAR_ROUNDED(difference, upward, float)
#define __fsub_rd CUDAR_ROUNDED(difference, downward, float)
#define __fmul_rz CUDAR_ROUNDED(product, to_zero, float)
#define __fmul_ru CUDAR_ROUNDED(product, upward, float)
#define __fmul_rd CUDAR_ROUNDED(product, downward, float)
#define __fdiv_rz CUDAR_ROUNDED(quotient, to_zero, float)
#define __fdiv_ru CUDAR_ROUNDED(quotient, upward, float)
#define __fdiv_rd CUDAR_ROUNDED(quotient, downward, float)
#define __frcp_rz CUDAR_ROUNDED(reciprocal, to_zero, float)
#define __frcp_ru CUDAR_ROUNDED(reciprocal, upward, float)
#define __frcp_rd CUDAR_ROUNDED(reciprocal, downward, float)
#define __fsqrt_rz CUDAR_ROUNDED(root, to_zero, float)
#define __fsqrt_ru CUDAR_ROUNDED(root, upward, float)
#define __fsqrt_rd CUDAR_ROUNDED(root, downward, float)
#define __fmaf_rz CUDAR_ROUNDED(fused, to_zero, float)
#define __fmaf_ru CUDAR_ROUNDED(fused, upward, float)
#define __fmaf_rd CUDAR_ROUNDED(fused, downward, float)

#define __dadd_rz CUDAR_ROUNDED(sum, to_zero, double)
#define __dadd_ru CUDAR_ROUNDED(sum, upward, double)
#define __dadd_rd CUDAR_ROUNDED(sum, downward, double)
#define __dsub_rz CUDAR_ROUNDED(difference, to_zero, double)
#define __dsub_ru CUDAR_ROUNDED(difference, upward, double)
#define __dsub_rd CUDAR_ROUNDED(difference, downward, double)
#define __dmul_rz CUDAR_ROUNDED(product, to_zero, double)
#define __dmul_ru CUDAR_ROUNDED(product, upward, double)
#define __dmul_rd CUDAR_ROUNDED(product, downward, double)
#define __ddiv_rz CUDAR_ROUNDED(quotient, to_zero, double)
#define __ddiv_ru CUDAR_ROUNDED(quotient, upward, double)
#define __ddiv_rd CUDAR_ROUNDED(quotient, downward, double)
#define __drcp_rz CUDAR_ROUNDED(reciprocal, to_zero, double)
#define __drcp_ru CUDAR_ROUNDED(reciprocal, upward, double)
#define __drcp_rd CUDAR_ROUNDED(reciprocal, downward, double)
#define __dsqrt_rz CUDAR_ROUNDED(root, to_zero, double)
#define __dsqrt_ru CUDAR_ROUNDED(root, upward, double)
#define __dsqrt_rd CUDAR_ROUNDED(root, downward, double)
#define __fma_rz CUDAR_ROUNDED(fused, to_zero, double)
#define __fma_ru CUDAR_ROUNDED(fused, upward, double)
#define __fma_rd CUDAR_ROUNDED(fused, downward, double)

#define __double2float_rz CUDAR_ROUNDED(converted, to_zero, float, double)
#define __double2float_ru CUDAR_ROUNDED(converted, upward, float, double)
#define __double2float_rd CUDAR_ROUNDED(converted, downward, float, double)
#define __int2float_rz CUDAR_ROUNDED(converted, to_zero, float, int)
#define __int2float_ru CUDAR_ROUNDED(converted, upward, float, int)
#define __int2float_rd CUDAR_ROUNDED(converted, downward, float, int)
#define __uint2float_rz CUDAR_ROUNDED(converted, to_zero, float, unsigned)
#define __uint2float_ru CUDAR_ROUNDED(converted, upward, float, unsigned)
#define __uint2float_rd CUDAR_ROUNDED(converted, downward, float, unsigned)
#define __ll2float_rz CUDAR_ROUNDED(converted, to_zero, float, long long)
#define __ll2float_ru CUDAR_ROUNDED(converted, upward, float, long long)
#define __ll2float_rd CUDAR_ROUNDED(converted, downward, float, long long)
#define __ull2float_rz CUDAR_ROUNDED(converted, to_zero, float, unsigned long long)
#define __ull2float_ru CUDAR_ROUNDED(converted, upward, float, unsigned long long)
#define __ull2float_rd CUDAR_ROUNDED(converted, downward, float, unsigned long long)
#define __ll2double_rz CUDAR_ROUNDED(converted, to_zero, double, long long)
#define __ll2double_ru CUDAR_ROUNDED(converted, upward, double, long long)
#define __ll2double_rd CUDAR_ROUNDED(converted, downward, double, long long)
#define __ull2double_rz CUDAR_ROUNDED(converted, to_zero, double, unsigned long long)
#define __ull2double_ru CUDAR_ROUNDED(converted, upward, double, unsigned long long)
#define __ull2double_rd CUDAR_ROUNDED(converted, downward, double, unsigned long long)
