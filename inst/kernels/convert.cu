// Copies between arrays and memory that has types which they lack, or strides.
#include "elements.h"

// A float of 16 bits, as in src/core/half.c.
template <int Digits, int Bias, unsigned Na> struct short_float {
  static constexpr unsigned one = 1u << Digits, infinity = (2 * Bias + 1) * one, sign = 0x8000;
  unsigned short bits;

  __device__ float wide() const {
    unsigned size = bits & ~sign, exponent = size / one;
    if (size > infinity)
      return size == Na ? cudar::na_float() : (float)cudar::not_a_number();
    float x = size == infinity ? (float)cudar::infinity()
                               : ldexpf(exponent ? size % one + one : size,
                                        (int)(exponent ? exponent : 1) - Bias - Digits);
    return bits & sign ? -x : x;
  }

  template <class T> __device__ void set(T x) {
    T size = fabs(x), whole = infinity;
    if (isfinite(size)) {
      int exponent = size < ldexp((T)1, 1 - Bias) ? 1 - Bias : ilogb((double)size);
      whole = (T)(exponent + Bias - 1) * one + rint(ldexp(size, Digits - exponent));
    }
    unsigned rounded = (whole < infinity ? (unsigned)whole : infinity) | (signbit(x) ? sign : 0);
    bits = x == x ? rounded : cudar::is_na(x) ? Na : ~sign;
  }
};

typedef short_float<10, 15, 0x7fa2> half_bits;
typedef short_float<7, 127, 0x7fe2> bfloat16_bits;

// clang-format off
template <class To, class From> CUDAR_INLINE void assign(To &to, From from) { to = from; }
CUDAR_INLINE void assign(double &to, float from) { to = cudar::to_double(from); }
CUDAR_INLINE void assign(double2 &to, float2 from) { to = {from.x, from.y}; }
template <class To, int D, int B, unsigned N>
CUDAR_INLINE void assign(To &to, short_float<D, B, N> from) { assign(to, from.wide()); }
template <class From, int D, int B, unsigned N>
CUDAR_INLINE void assign(short_float<D, B, N> &to, From from) { to.set(from); }
// clang-format on

// The first element is `offset` bytes past `from`. `steps` has an extent and a stride for each of
// the dimensions, and with none the elements are consecutive.
template <class From, class To>
__global__ void convert(long long n, const void *from, unsigned long long offset, int rank,
                        const long long *steps, void *to) {
  long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  long long at = rank ? 0 : i, rest = i;
  for (int k = 0; k < rank; rest /= steps[2 * k++])
    at += rest % steps[2 * k] * steps[2 * k + 1];
  assign(((To *)to)[i], ((const From *)((unsigned long long)from + offset))[at]);
}
