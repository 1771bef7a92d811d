// Arithmetic, comparisons and functions of a 16-bit float, and of each part of a pair. It is part
// of short_float_type.h. Functions that a GPU approximates are correctly rounded here.

// clang-format off
// In `result`, x, y and z are the arguments as doubles.
#define CUDAR_OF_ONE(one, two, result) \
  inline CUDAR_ONE one(CUDAR_ONE a) { double x = a.cudar_value(); return result; } \
  inline CUDAR_TWO two(CUDAR_TWO a) { return {one(a.x), one(a.y)}; }
#define CUDAR_OF_TWO(one, two, result) \
  inline CUDAR_ONE one(CUDAR_ONE a, CUDAR_ONE b) { \
    double x = a.cudar_value(), y = b.cudar_value(); \
    return result; \
  } \
  inline CUDAR_TWO two(CUDAR_TWO a, CUDAR_TWO b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define CUDAR_FUSED(suffix, finish) \
  inline CUDAR_ONE __hfma##suffix(CUDAR_ONE a, CUDAR_ONE b, CUDAR_ONE c) { \
    double x = a.cudar_value(), y = b.cudar_value(), z = c.cudar_value(); \
    return finish(cudar_emulator::fused<double, cudar_emulator::to_odd>(x, y, z)); \
  } \
  inline CUDAR_TWO __hfma2##suffix(CUDAR_TWO a, CUDAR_TWO b, CUDAR_TWO c) { \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
  }
#define CUDAR_VARIANTS(name, result) \
  CUDAR_OF_TWO(name, name##2, result) CUDAR_OF_TWO(name##_rn, name##2_rn, result) \
  CUDAR_OF_TWO(name##_sat, name##2_sat, cudar_emulator::within_unit(result))

CUDAR_VARIANTS(__hadd, x + y) CUDAR_VARIANTS(__hsub, x - y) CUDAR_VARIANTS(__hmul, x * y)
CUDAR_OF_TWO(__hdiv, __h2div, x / y)
CUDAR_FUSED(, ) CUDAR_FUSED(_sat, cudar_emulator::within_unit)
CUDAR_FUSED(_relu, cudar_emulator::rectified)
CUDAR_OF_ONE(__hneg, __hneg2, -x) CUDAR_OF_ONE(__habs, __habs2, fabs(x))
CUDAR_OF_TWO(__hmin, __hmin2, cudar_emulator::lesser(x, y))
CUDAR_OF_TWO(__hmax, __hmax2, cudar_emulator::larger(x, y))
CUDAR_OF_TWO(__hmin_nan, __hmin2_nan, x != x || y != y ? x + y : cudar_emulator::lesser(x, y))
CUDAR_OF_TWO(__hmax_nan, __hmax2_nan, x != x || y != y ? x + y : cudar_emulator::larger(x, y))

// a * b + c, for complex numbers.
inline CUDAR_TWO __hcmadd(CUDAR_TWO a, CUDAR_TWO b, CUDAR_TWO c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define CUDAR_FUNCTION(name) CUDAR_OF_ONE(h##name, h2##name, name(x))
CUDAR_FUNCTION(ceil) CUDAR_FUNCTION(floor) CUDAR_FUNCTION(rint) CUDAR_FUNCTION(trunc)
CUDAR_FUNCTION(exp) CUDAR_FUNCTION(exp2) CUDAR_FUNCTION(exp10)
CUDAR_FUNCTION(log) CUDAR_FUNCTION(log2) CUDAR_FUNCTION(log10)
CUDAR_FUNCTION(sqrt) CUDAR_FUNCTION(rsqrt)
CUDAR_FUNCTION(sin) CUDAR_FUNCTION(cos) CUDAR_FUNCTION(tanh)
CUDAR_OF_ONE(hrcp, h2rcp, 1 / x) CUDAR_OF_ONE(htanh_approx, h2tanh_approx, tanh(x))

#define CUDAR_TEST(name, result) \
  inline bool __h##name(CUDAR_ONE a, CUDAR_ONE b) { \
    double x = a.cudar_value(), y = b.cudar_value(); \
    return result; \
  } \
  inline bool __hb##name##2(CUDAR_TWO a, CUDAR_TWO b) { \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y); \
  } \
  inline CUDAR_TWO __h##name##2(CUDAR_TWO a, CUDAR_TWO b) { \
    return {(int)__h##name(a.x, b.x), (int)__h##name(a.y, b.y)}; \
  } \
  inline unsigned __h##name##2_mask(CUDAR_TWO a, CUDAR_TWO b) { \
    return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u; \
  }
// The one whose name ends in u is also true of a NaN.
#define CUDAR_TESTS(name, result) \
  CUDAR_TEST(name, result) CUDAR_TEST(name##u, x != x || y != y || result)
CUDAR_TESTS(eq, x == y) CUDAR_TESTS(ne, x < y || x > y)
CUDAR_TESTS(lt, x < y) CUDAR_TESTS(le, x <= y) CUDAR_TESTS(gt, x > y) CUDAR_TESTS(ge, x >= y)
inline bool __hisnan(CUDAR_ONE a) { return __hneu(a, a); }
inline CUDAR_TWO __hisnan2(CUDAR_TWO a) { return __hneu2(a, a); }
inline int __hisinf(CUDAR_ONE a) { return isinf((float)a) ? ((float)a < 0 ? -1 : 1) : 0; }

#define CUDAR_OPERATOR(T, op, function) \
  inline T operator op(const T &a, const T &b) { return function(a, b); } \
  inline T &operator op##=(T &a, const T &b) { return a = function(a, b); }
#define CUDAR_ORDER(T, op, function) \
  inline bool operator op(const T &a, const T &b) { return function(a, b); }
#define CUDAR_OPERATORS(T, two, compare, divide, ...) \
  CUDAR_OPERATOR(T, +, __hadd##two) CUDAR_OPERATOR(T, -, __hsub##two) \
  CUDAR_OPERATOR(T, *, __hmul##two) CUDAR_OPERATOR(T, /, divide) \
  CUDAR_ORDER(T, ==, compare##eq##two) CUDAR_ORDER(T, !=, compare##neu##two) \
  CUDAR_ORDER(T, <, compare##lt##two) CUDAR_ORDER(T, <=, compare##le##two) \
  CUDAR_ORDER(T, >, compare##gt##two) CUDAR_ORDER(T, >=, compare##ge##two) \
  inline T operator+(const T &a) { return a; } \
  inline T operator-(const T &a) { return __hneg##two(a); } \
  inline T &operator++(T &a) { return a += T(__VA_ARGS__); } \
  inline T &operator--(T &a) { return a -= T(__VA_ARGS__); } \
  inline T operator++(T &a, int) { T old = a; ++a; return old; } \
  inline T operator--(T &a, int) { T old = a; --a; return old; }

// Sources that define their own operators turn these off.
#ifndef CUDAR_NO_OPERATORS
CUDAR_OPERATORS(CUDAR_ONE, , __h, __hdiv, 1)
#endif
#ifndef CUDAR_NO_PAIR_OPERATORS
CUDAR_OPERATORS(CUDAR_TWO, 2, __hb, __h2div, 1, 1)
#endif

inline CUDAR_ONE atomicAdd(CUDAR_ONE *address, CUDAR_ONE value) {
  CUDAR_ONE old = *address;
  *address = __hadd(old, value);
  return old;
}
inline CUDAR_TWO atomicAdd(CUDAR_TWO *address, CUDAR_TWO value) {
  return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
// clang-format on
