// The bits of a 16-bit float, to and from a double. A double has over twice the digits, so working
// in doubles and rounding once more gives the correctly rounded sum, product, quotient and root.
#pragma once

namespace cudar_emulator {

template <int FractionBits> struct short_float {
  static constexpr int unit = 1 << FractionBits, infinity = 0x8000 - unit, sign = 0x8000;
  static constexpr int least_exponent = 2 - (1 << (14 - FractionBits));

  static double value(unsigned short bits) {
    int size = bits & ~sign, field = size / unit;
    if (size > infinity)
      return __builtin_nan("");
    double x = size == infinity ? __builtin_inf()
               : field == 0
                   ? ldexp((double)size, least_exponent - FractionBits)
                   : ldexp((double)(size % unit + unit), least_exponent + field - 1 - FractionBits);
    return bits & sign ? -x : x;
  }

  static unsigned short bits(double x, rounding mode = to_nearest) {
    if (x != x)
      return 0x7fff;
    int sign_bit = signbit(x) ? sign : 0;
    if (x == 0 || isinf(x))
      return sign_bit | (x == 0 ? 0 : infinity);
    bool shrinks = mode == to_zero || mode == (x < 0 ? upward : downward);
    int exponent = greatest(ilogb(x), least_exponent);
    double steps = ldexp(fabs(x), FractionBits - exponent);
    steps = mode == to_nearest ? rint(steps) : shrinks ? floor(steps) : ceil(steps);
    // A fraction that rounds up to a whole carries into the exponent.
    int size = (exponent - least_exponent) * unit + (int)steps;
    return sign_bit | least(size, infinity - shrinks);
  }
};

// An integer of 64 bits may not fit in a double.
template <class _T> double roundable(_T x) {
  if constexpr (sizeof(_T) == 8 && _T(0.5) == 0)
    return converted<double, _T, to_odd>(x);
  else
    return x;
}

template <class To> To whole_of(double x) {
  return x != x && sizeof(To) < 8 ? 0 : clamped<To>(x);
}

inline double within_unit(double x) {
  return x > 1 ? 1 : x > 0 ? x : 0;
}

inline double rectified(double x) {
  return x <= 0 ? 0 : x;
}

// These skip a NaN, and put -0 below 0.
inline double lesser(double x, double y) {
  return x == y && signbit(y) ? y : least(x, y);
}

inline double larger(double x, double y) {
  return x == y && signbit(x) ? y : greatest(x, y);
}

} // namespace cudar_emulator
