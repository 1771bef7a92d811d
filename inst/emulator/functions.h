// CUDA's math functions: the C library's where it has them, with CUDA's overloads.
#pragma once

namespace cudar_emulator {
// double, for a type that converts to one.
template <class T> using real = decltype((void)(T() * 1.0), 0.0);
constexpr double pi = 3.14159265358979323846, root_2 = 1.41421356237309504880;
} // namespace cudar_emulator

// clang-format off
#define CUDAR_OVERLOAD_1(name) \
  inline float name(float x) { return name##f(x); } \
  template <class T> inline cudar_emulator::real<T> name(T x) { return name((double)x); }
#define CUDAR_OVERLOAD_2(name) \
  inline float name(float x, float y) { return name##f(x, y); } \
  template <class T, class U> inline cudar_emulator::real<T> name(T x, U y) { \
    return name((double)x, (double)y); \
  }
#define CUDAR_LIBM_1(name) \
  extern "C" double name(double); extern "C" float name##f(float); CUDAR_OVERLOAD_1(name)
#define CUDAR_LIBM_2(name) \
  extern "C" double name(double, double); extern "C" float name##f(float, float); \
  CUDAR_OVERLOAD_2(name)
// `static`, since newer C libraries have some of these names too.
#define CUDAR_DEFINE_1(name, result) \
  static inline double name(double x) { return result; } \
  static inline float name##f(float x) { return (float)name((double)x); } \
  CUDAR_OVERLOAD_1(name)

CUDAR_LIBM_1(sqrt) CUDAR_LIBM_1(cbrt) CUDAR_LIBM_1(fabs) CUDAR_LIBM_1(logb)
CUDAR_LIBM_1(exp) CUDAR_LIBM_1(exp2) CUDAR_LIBM_1(expm1)
CUDAR_LIBM_1(log) CUDAR_LIBM_1(log2) CUDAR_LIBM_1(log10) CUDAR_LIBM_1(log1p)
CUDAR_LIBM_1(sin) CUDAR_LIBM_1(cos) CUDAR_LIBM_1(tan)
CUDAR_LIBM_1(asin) CUDAR_LIBM_1(acos) CUDAR_LIBM_1(atan)
CUDAR_LIBM_1(sinh) CUDAR_LIBM_1(cosh) CUDAR_LIBM_1(tanh)
CUDAR_LIBM_1(asinh) CUDAR_LIBM_1(acosh) CUDAR_LIBM_1(atanh)
CUDAR_LIBM_1(erf) CUDAR_LIBM_1(erfc) CUDAR_LIBM_1(lgamma) CUDAR_LIBM_1(tgamma)
CUDAR_LIBM_1(j0) CUDAR_LIBM_1(j1) CUDAR_LIBM_1(y0) CUDAR_LIBM_1(y1)
CUDAR_LIBM_1(floor) CUDAR_LIBM_1(ceil) CUDAR_LIBM_1(trunc)
CUDAR_LIBM_1(round) CUDAR_LIBM_1(rint) CUDAR_LIBM_1(nearbyint)
CUDAR_LIBM_2(pow) CUDAR_LIBM_2(atan2) CUDAR_LIBM_2(hypot) CUDAR_LIBM_2(fmod)
CUDAR_LIBM_2(remainder) CUDAR_LIBM_2(fmin) CUDAR_LIBM_2(fmax) CUDAR_LIBM_2(fdim)
CUDAR_LIBM_2(copysign) CUDAR_LIBM_2(nextafter)

#define CUDAR_LIBM_OTHERS(T, f) \
  extern "C" { \
    T fma##f(T, T, T); T ldexp##f(T, int); T scalbn##f(T, int); T scalbln##f(T, long); \
    T frexp##f(T, int *); T modf##f(T, T *); T remquo##f(T, T, int *); T nan##f(const char *); \
    T jn##f(int, T); T yn##f(int, T); int ilogb##f(T); long lrint##f(T); long lround##f(T); \
    long long llrint##f(T); long long llround##f(T); \
  }
CUDAR_LIBM_OTHERS(double, )
CUDAR_LIBM_OTHERS(float, f)
extern "C" { int abs(int); long labs(long); long long llabs(long long); }

inline float fma(float x, float y, float z) { return fmaf(x, y, z); }
template <class T, class U, class V> inline cudar_emulator::real<T> fma(T x, U y, V z) {
  return fma((double)x, (double)y, (double)z);
}
inline float pow(float x, int n) { return powf(x, (float)n); }
inline float scalbln(float x, long n) { return scalblnf(x, n); }
inline float ldexp(float x, int n) { return ldexpf(x, n); }
inline float scalbn(float x, int n) { return scalbnf(x, n); }
inline float frexp(float x, int *exponent) { return frexpf(x, exponent); }
inline float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }
inline float modf(float x, float *whole) { return modff(x, whole); }
inline long abs(long x) { return labs(x); }
inline long long abs(long long x) { return llabs(x); }
inline float abs(float x) { return fabsf(x); }
inline double abs(double x) { return fabs(x); }

namespace cudar_emulator {
template <class T> inline T least(T x, T y) { return y < x || x != x ? y : x; }
template <class T> inline T greatest(T x, T y) { return y > x || x != x ? y : x; }
}
template <class T> inline bool isnan(T x) { return x != x; }
template <class T> inline bool isinf(T x) { return __builtin_isinf((double)x); }
template <class T> inline bool isfinite(T x) { return __builtin_isfinite((double)x); }
template <class T> inline bool signbit(T x) { return __builtin_signbit((double)x); }
// Two type parameters, so that a user's own min(T, T) is preferred to these.
template <class T, class U> inline auto min(T x, U y) -> decltype(x + y) {
  return cudar_emulator::least<decltype(x + y)>(x, y);
}
template <class T, class U> inline auto max(T x, U y) -> decltype(x + y) {
  return cudar_emulator::greatest<decltype(x + y)>(x, y);
}
inline unsigned umin(unsigned x, unsigned y) { return min(x, y); }
inline unsigned umax(unsigned x, unsigned y) { return max(x, y); }
inline long long llmin(long long x, long long y) { return min(x, y); }
inline long long llmax(long long x, long long y) { return max(x, y); }
#define ullmin cudar_emulator::least<unsigned long long>
#define ullmax cudar_emulator::greatest<unsigned long long>
// clang-format on

namespace cudar_emulator {

// Reduces the argument exactly, so that whole numbers give exactly 0.
inline double sin_of_pi_times(double x) {
  double r = remainder(x, 2.0);
  return sin(pi * (fabs(r) > 0.5 ? copysign(1.0, r) - r : r));
}

inline double scaled_erfc(double x) {
  if (!(x > 10))
    return exp(x * x) * (1 + (isinf(x * x) ? 0 : fma(x, x, -x * x))) * erfc(x);
  double fraction = x;
  for (int k = 24; k > 0; k--)
    fraction = x + 0.5 * k / fraction;
  return 1 / (sqrt(pi) * fraction);
}

// Newton's method: on erf itself near 0, and on log(erfc), which is nearly quadratic, in the tail.
inline double inverse_erf(double p, double q) {
  if (!(q > 0))
    return q == 0 ? __builtin_inf() : __builtin_nan("");
  double x = q < 0.5 ? sqrt(-log(q)) : p;
  for (int step = 0; step < 7; step++)
    x += sqrt(pi) / 2 *
         (q < 0.5 ? (log(scaled_erfc(x)) - x * x - log(q)) * scaled_erfc(x)
                  : (p - erf(x)) * exp(x * x));
  return x;
}

inline double bessel_i(int order, double x) {
  double term = order ? x / 2 : 1, sum = term;
  for (int k = 1; fabs(term) > 1e-17 * fabs(sum); k++)
    sum += term *= x / (2 * k) * x / (2 * (k + order));
  return sum;
}

} // namespace cudar_emulator

CUDAR_DEFINE_1(rsqrt, 1 / sqrt(x))
CUDAR_DEFINE_1(rcbrt, 1 / cbrt(x))
CUDAR_DEFINE_1(exp10, pow(10.0, x))
CUDAR_DEFINE_1(sinpi, cudar_emulator::sin_of_pi_times(x))
CUDAR_DEFINE_1(cospi, cudar_emulator::sin_of_pi_times(0.5 - fabs(remainder(x, 2.0))))
CUDAR_DEFINE_1(erfcx, cudar_emulator::scaled_erfc(x))
CUDAR_DEFINE_1(erfinv, copysign(cudar_emulator::inverse_erf(fabs(x), 1 - fabs(x)), x))
CUDAR_DEFINE_1(erfcinv, x > 1 ? -cudar_emulator::inverse_erf(x - 1, 2 - x)
                              : cudar_emulator::inverse_erf(1 - x, x))
CUDAR_DEFINE_1(normcdf, erfc(-x / cudar_emulator::root_2) / 2)
CUDAR_DEFINE_1(normcdfinv, -cudar_emulator::root_2 *erfcinv(2 * x))
CUDAR_DEFINE_1(cyl_bessel_i0, cudar_emulator::bessel_i(0, x))
CUDAR_DEFINE_1(cyl_bessel_i1, cudar_emulator::bessel_i(1, x))

// A macro, since the compiler itself turns a sin() and a cos() into a call of sincos().
#define sincos cudar_sincos
#define sincosf cudar_sincos
#define sincospif sincospi

// clang-format off
#define CUDAR_COMPOSITES(T, f) \
  inline void cudar_sincos(T x, T *s, T *c) { *s = sin(x), *c = cos(x); } \
  inline void sincospi(T x, T *s, T *c) { *s = sinpi(x), *c = cospi(x); } \
  inline T rhypot##f(T x, T y) { return 1 / hypot(x, y); } \
  inline T norm3d##f(T x, T y, T z) { return hypot(hypot(x, y), z); } \
  inline T norm4d##f(T x, T y, T z, T w) { return hypot(hypot(x, y), hypot(z, w)); } \
  inline T rnorm3d##f(T x, T y, T z) { return 1 / norm3d##f(x, y, z); } \
  inline T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d##f(x, y, z, w); } \
  inline T norm##f(int n, const T *x) { return n ? hypot(*x, norm##f(n - 1, x + 1)) : 0; } \
  inline T rnorm##f(int n, const T *x) { return 1 / norm##f(n, x); }
// clang-format on
CUDAR_COMPOSITES(double, )
CUDAR_COMPOSITES(float, f)
