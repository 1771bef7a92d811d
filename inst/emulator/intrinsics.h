// CUDA's intrinsics for one thread. The fast approximations are exact here.
#pragma once

// clang-format off
#define CUDAR_CAST(name, To, From) inline To name(From x) { return cudar_emulator::bits_as<To>(x); }
CUDAR_CAST(__float_as_int, int, float)
CUDAR_CAST(__float_as_uint, unsigned, float)
CUDAR_CAST(__int_as_float, float, int)
CUDAR_CAST(__uint_as_float, float, unsigned)
CUDAR_CAST(__double_as_longlong, long long, double)
CUDAR_CAST(__longlong_as_double, double, long long)
inline int __double2loint(double x) { return (int)__double_as_longlong(x); }
inline int __double2hiint(double x) { return (int)(__double_as_longlong(x) >> 32); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double((long long)((unsigned long long)high << 32 | (unsigned)low));
}

namespace cudar_emulator {
// A GPU clamps to the type's range. NaN gives 0 between 32-bit types, and otherwise the top bit.
template <class To, class From> inline To clamped(From x) {
  To top_bit = (To)(1ull << (8 * sizeof(To) - 1)), least = top_bit < 0 ? top_bit : 0, most = ~least;
  if (x != x) return sizeof(To) == 4 && sizeof(From) == 4 ? 0 : top_bit;
  return x <= (From)least ? least : x >= (From)most ? most : (To)x;
}
}
#define CUDAR_TO_WHOLE(name, To, From) \
  inline To name##_rn(From x) { return cudar_emulator::clamped<To>(rint(x)); } \
  inline To name##_rz(From x) { return cudar_emulator::clamped<To>(x); } \
  inline To name##_ru(From x) { return cudar_emulator::clamped<To>(ceil(x)); } \
  inline To name##_rd(From x) { return cudar_emulator::clamped<To>(floor(x)); }
CUDAR_TO_WHOLE(__float2int, int, float)
CUDAR_TO_WHOLE(__float2uint, unsigned, float)
CUDAR_TO_WHOLE(__float2ll, long long, float)
CUDAR_TO_WHOLE(__float2ull, unsigned long long, float)
CUDAR_TO_WHOLE(__double2int, int, double)
CUDAR_TO_WHOLE(__double2uint, unsigned, double)
CUDAR_TO_WHOLE(__double2ll, long long, double)
CUDAR_TO_WHOLE(__double2ull, unsigned long long, double)
inline float __double2float_rn(double x) { return (float)x; }
inline float __int2float_rn(int x) { return (float)x; }
inline float __uint2float_rn(unsigned x) { return (float)x; }
inline float __ll2float_rn(long long x) { return (float)x; }
inline float __ull2float_rn(unsigned long long x) { return (float)x; }
inline double __int2double_rn(int x) { return x; }
inline double __uint2double_rn(unsigned x) { return x; }
inline double __ll2double_rn(long long x) { return (double)x; }
inline double __ull2double_rn(unsigned long long x) { return (double)x; }

#define CUDAR_ARITHMETIC(prefix, T) \
  inline T prefix##add_rn(T x, T y) { return x + y; } \
  inline T prefix##sub_rn(T x, T y) { return x - y; } \
  inline T prefix##mul_rn(T x, T y) { return x * y; } \
  inline T prefix##div_rn(T x, T y) { return x / y; } \
  inline T prefix##rcp_rn(T x) { return 1 / x; } \
  inline T prefix##sqrt_rn(T x) { return sqrt(x); }
CUDAR_ARITHMETIC(__f, float)
CUDAR_ARITHMETIC(__d, double)
inline double __fma_rn(double x, double y, double z) { return fma(x, y, z); }
inline float __fmaf_rn(float x, float y, float z) { return fmaf(x, y, z); }
inline float __fdividef(float x, float y) { return x / y; }
inline float fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
#define __frsqrt_rn rsqrtf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf powf
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __tanhf tanhf
#define __sincosf sincosf
#define __isnan isnan<double>
#define __isnanf isnan<float>
#define __isinf isinf<double>
#define __isinff isinf<float>
#define __finite isfinite<double>
#define __finitef isfinite<float>
#define __signbit signbit<double>
#define __signbitf signbit<float>

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __brev(unsigned x) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; bit++) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}
inline unsigned long long __brevll(unsigned long long x) {
  return (unsigned long long)__brev((unsigned)x) << 32 | __brev((unsigned)(x >> 32));
}
inline int __mul24(int x, int y) { return (x << 8 >> 8) * (y << 8 >> 8); }
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
inline int __mulhi(int x, int y) { return (int)((long long)x * y >> 32); }
inline unsigned __umulhi(unsigned x, unsigned y) { return (unsigned long long)x * y >> 32; }
inline long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned __int128)x * y >> 64;
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return ((unsigned long long)high << 32 | low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (unsigned)(((unsigned long long)high << 32 | low) >> (shift & 31));
}
#define __nv_bswap16 __builtin_bswap16
#define __nv_bswap32 __builtin_bswap32
#define __nv_bswap64 __builtin_bswap64

// These are templates since few sources use them, and a template is quicker to pass over.
template <class = void> unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
template <class = void> unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}
template <class = void> unsigned __byte_perm(unsigned low, unsigned high, unsigned choices) {
  unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned word = 0;
  for (int i = 0; i < 4; i++) word |= (bytes >> 8 * (choices >> 4 * i & 7) & 255) << 8 * i;
  return word;
}
template <class = void> unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  for (int step = offset > 0 ? 1 : -1; base < 32; base += step)
    if (mask >> base & 1 && (offset -= step) == 0) return base;
  return ~0u;
}
template <class = void> unsigned __sad(int x, int y, unsigned z) { return z + llabs(1LL * x - y); }
template <class = void> unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return z + llabs(1LL * x - y);
}
template <class = void> int __hadd(int x, int y) { return (0LL + x + y) >> 1; }
template <class = void> int __rhadd(int x, int y) { return (1LL + x + y) >> 1; }
template <class = void> unsigned __uhadd(unsigned x, unsigned y) { return (0LL + x + y) >> 1; }
template <class = void> unsigned __urhadd(unsigned x, unsigned y) { return (1LL + x + y) >> 1; }

template <class T> inline T __ldg(const T *address) { return *address; }
#define __ldca __ldg
#define __ldcg __ldg
#define __ldcs __ldg
#define __ldcv __ldg
#define __ldlu __ldg
template <class T> inline void __stcs(T *address, cudar_emulator::unreferenced<T> value) {
  *address = value;
}
#define __stcg __stcs
#define __stwb __stcs
#define __stwt __stcs

// Shared, constant and global variables are all alike here, so any answer would be a guess.
#define __isGlobal(address) \
  (cudar_runtime_2.refuse("tell which kind of memory a pointer is in", __FILE__, __LINE__), 0u)
#define __isShared __isGlobal
#define __isConstant __isGlobal
#define __isGridConstant __isGlobal
#define __isLocal __isGlobal
// clang-format on
