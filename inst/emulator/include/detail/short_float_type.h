// A 16-bit float, a pair of them, and their conversions. cuda_fp16.h and cuda_bf16.h each include
// this, after defining the macros that end the file. A template would do, but a kernel's symbol
// must spell the same types as on a GPU.

#include "short_float.h"

// clang-format off
struct alignas(2) CUDAR_ONE_RAW { unsigned short x; };
struct alignas(4) CUDAR_TWO_RAW { unsigned short x, y; };

// It has the same conversions as on a GPU, so the same mixed expressions are ambiguous.
#define CUDAR_FROM(T) CUDAR_ONE(T x) : __x(CUDAR_FORMAT::bits(cudar_emulator::roundable(x))) {}
#define CUDAR_TO(T) operator T() const { return cudar_emulator::whole_of<T>(cudar_value()); }
#define CUDAR_FROM_AND_TO(T) CUDAR_FROM(T) CUDAR_TO(T) CUDAR_FROM(unsigned T) CUDAR_TO(unsigned T)

struct alignas(2) CUDAR_ONE {
  CUDAR_ONE() = default;
  constexpr CUDAR_ONE(const CUDAR_ONE_RAW &raw) : __x(raw.x) {}
  CUDAR_FROM(float) CUDAR_FROM(double)
  CUDAR_FROM_AND_TO(short) CUDAR_FROM_AND_TO(int)
  CUDAR_FROM_AND_TO(long) CUDAR_FROM_AND_TO(long long)
  CUDAR_TO(char) CUDAR_TO(signed char) CUDAR_TO(unsigned char)
  operator float() const { return (float)cudar_value(); }
  constexpr operator bool() const { return (__x & 0x7fff) != 0; }
  operator CUDAR_ONE_RAW() const { return {__x}; }
  operator CUDAR_ONE_RAW() const volatile { return {__x}; }
  // A template, so that any other assignment prefers the usual operator.
  template <class = void> void operator=(const CUDAR_ONE_RAW &raw) volatile { __x = raw.x; }
  CUDAR_ONE &operator=(const CUDAR_ONE_RAW &raw) { __x = raw.x; return *this; }
#ifdef CUDAR_FROM_HALF
  explicit CUDAR_ONE(__half x) : CUDAR_ONE(x.cudar_value()) {}
#endif

  double cudar_value() const { return CUDAR_FORMAT::value(__x); }

protected:
  unsigned short __x;
};

struct alignas(4) CUDAR_TWO {
  CUDAR_ONE x, y;
  CUDAR_TWO() = default;
  constexpr CUDAR_TWO(const CUDAR_ONE &x, const CUDAR_ONE &y) : x(x), y(y) {}
  CUDAR_TWO(const CUDAR_TWO_RAW &raw) : x(CUDAR_ONE_RAW{raw.x}), y(CUDAR_ONE_RAW{raw.y}) {}
  operator CUDAR_TWO_RAW() const { return cudar_emulator::bits_as<CUDAR_TWO_RAW>(*this); }
};

#define CUDAR_ROUND_FROM(before, after, T, mode) \
  inline CUDAR_ONE CUDAR_NAME(before, after)(T x) { \
    return CUDAR_ONE_RAW{CUDAR_FORMAT::bits(cudar_emulator::roundable(x), cudar_emulator::mode)}; \
  }
#define CUDAR_ROUND_TO(after, T, function) \
  inline T CUDAR_NAME(__, after)(CUDAR_ONE x) { \
    return cudar_emulator::whole_of<T>(function(x.cudar_value())); \
  }
#define CUDAR_EACH_FROM(before, T) \
  CUDAR_ROUND_FROM(before, _rn, T, to_nearest) CUDAR_ROUND_FROM(before, _rz, T, to_zero) \
  CUDAR_ROUND_FROM(before, _ru, T, upward) CUDAR_ROUND_FROM(before, _rd, T, downward)
#define CUDAR_WHOLE(name, T) \
  CUDAR_EACH_FROM(__##name##2, T) \
  CUDAR_ROUND_TO(2##name##_rn, T, rint) CUDAR_ROUND_TO(2##name##_rz, T, trunc) \
  CUDAR_ROUND_TO(2##name##_ru, T, ceil) CUDAR_ROUND_TO(2##name##_rd, T, floor)

CUDAR_ROUND_FROM(__float2, , float, to_nearest)
CUDAR_ROUND_FROM(__double2, , double, to_nearest)
CUDAR_EACH_FROM(__float2, float)
CUDAR_WHOLE(short, short) CUDAR_WHOLE(ushort, unsigned short)
CUDAR_WHOLE(int, int) CUDAR_WHOLE(uint, unsigned)
CUDAR_WHOLE(ll, long long) CUDAR_WHOLE(ull, unsigned long long)
CUDAR_ROUND_TO(2char_rz, signed char, trunc) CUDAR_ROUND_TO(2uchar_rz, unsigned char, trunc)
inline float CUDAR_NAME(__, 2float)(CUDAR_ONE x) { return x; }

#define CUDAR_SAME_BITS(name, To, From) \
  inline To name(From x) { return cudar_emulator::bits_as<To>(x); }
CUDAR_SAME_BITS(CUDAR_NAME(__, _as_short), short, CUDAR_ONE)
CUDAR_SAME_BITS(CUDAR_NAME(__, _as_ushort), unsigned short, CUDAR_ONE)
CUDAR_SAME_BITS(CUDAR_NAME(__short_as_, ), CUDAR_ONE, short)
CUDAR_SAME_BITS(CUDAR_NAME(__ushort_as_, ), CUDAR_ONE, unsigned short)

inline CUDAR_TWO CUDAR_NAME(make_, 2)(CUDAR_ONE x, CUDAR_ONE y) { return {x, y}; }
inline CUDAR_TWO CUDAR_NAME(__halves2, 2)(CUDAR_ONE x, CUDAR_ONE y) { return {x, y}; }
inline CUDAR_TWO CUDAR_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
inline CUDAR_TWO CUDAR_NAME(__float2, 2_rn)(float x) { return {x, x}; }
inline CUDAR_TWO CUDAR_NAME(__float22, 2_rn)(float2 v) { return {v.x, v.y}; }
inline CUDAR_TWO CUDAR_NAME(__low2, 2)(CUDAR_TWO v) { return {v.x, v.x}; }
inline CUDAR_TWO CUDAR_NAME(__high2, 2)(CUDAR_TWO v) { return {v.y, v.y}; }
inline CUDAR_TWO CUDAR_NAME(__lows2, 2)(CUDAR_TWO v, CUDAR_TWO w) { return {v.x, w.x}; }
inline CUDAR_TWO CUDAR_NAME(__highs2, 2)(CUDAR_TWO v, CUDAR_TWO w) { return {v.y, w.y}; }
inline CUDAR_TWO __lowhigh2highlow(CUDAR_TWO v) { return {v.y, v.x}; }
inline CUDAR_ONE CUDAR_NAME(__low2, )(CUDAR_TWO v) { return v.x; }
inline CUDAR_ONE CUDAR_NAME(__high2, )(CUDAR_TWO v) { return v.y; }
inline float2 CUDAR_NAME(__, 22float2)(CUDAR_TWO v) { return {v.x, v.y}; }
inline float __low2float(CUDAR_TWO v) { return v.x; }
inline float __high2float(CUDAR_TWO v) { return v.y; }
// clang-format on

#include "short_float_math.h"

#undef CUDAR_ONE
#undef CUDAR_TWO
#undef CUDAR_ONE_RAW
#undef CUDAR_TWO_RAW
#undef CUDAR_FORMAT
#undef CUDAR_NAME
#undef CUDAR_FROM_HALF
#undef CUDAR_NO_OPERATORS
#undef CUDAR_NO_PAIR_OPERATORS
