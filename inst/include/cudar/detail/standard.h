// Standard uniforms, exponentials and normals from random bits. CUDA's log(), sqrt() and sincos()
// branch on cases that cannot arise here, and a branch stops the compiler from sharing one pair of
// normals between neighbouring elements. So this file has straight-line versions of its own.
#pragma once

#include "philox.h"

namespace cudar {
namespace detail {

// The middle of one of 2^52 equal parts of (0, 1), or 2^23 for a float, chosen by the top bits.
template <class T> __device__ T unit(bits64 bits);
template <> __device__ __forceinline__ double unit(bits64 bits) {
  return __longlong_as_double((long long)(bits >> 12 | 0x3ffull << 52)) - (1 - 1. / (1ull << 53));
}
template <> __device__ __forceinline__ float unit(bits64 bits) {
  return __uint_as_float((unsigned)(bits >> 41) | 0x7fu << 23) - (1 - 1.f / (1 << 24));
}

// These two are good to about 20 bits.
__device__ __forceinline__ double rough_reciprocal(double x) {
#ifdef __CUDAR_EMULATOR__
  x = (float)(1 / x);
#else
  asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(x));
#endif
  return x;
}

__device__ __forceinline__ double rough_rsqrt(double x) {
#ifdef __CUDAR_EMULATOR__
  x = (float)rsqrt(x);
#else
  asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(x));
#endif
  return x;
}

// The plain functions take a positive number that is neither huge nor tiny.
__device__ __forceinline__ double plain_sqrt(double x) {
  double inverse = rough_rsqrt(x), root = x * inverse, half = 0.5 * inverse;
  root = fma(fma(-root, root, x), half, root);
  return fma(fma(-root, root, x), half, root);
}

__device__ __forceinline__ double plain_quotient(double x, double divisor) {
  double inverse = rough_reciprocal(divisor), error = fma(-inverse, divisor, 1.0);
  inverse = fma(inverse, fma(error, error, error), inverse);
  return fma(fma(-divisor, x * inverse, x), inverse, x * inverse);
}

__device__ __forceinline__ float plain_sqrt(float x) {
  return x * rsqrtf(x);
}

// With x = m 2^e and m near 1, log(m) is 2 atanh(s) for s = (m - 1) / (m + 1).
__device__ __forceinline__ double plain_log(double x) {
  int high = __double2hiint(x), e = (high - 0x3fe6a09e) >> 20;
  double m = __hiloint2double(high - e * (1 << 20), __double2loint(x));
  double inverse = rough_reciprocal(m + 1), error = fma(-inverse, m + 1, 1.0);
  double s = (m - 1) * fma(inverse, fma(error, error, error), inverse), square = s * s;
  double series = 2. / 19;
#pragma unroll
  for (int odd = 17; odd >= 1; odd -= 2)
    series = fma(series, square, 2. / odd);
  return fma((double)e, 0.693147180559945309417, s * series);
}

// -log(unit), which is above 0. A float takes all the bits too, so that its tail is as long.
template <class T> __device__ T exponential(bits64 bits);
template <> __device__ __forceinline__ double exponential(bits64 bits) {
  return -plain_log(unit<double>(bits));
}
template <> __device__ __forceinline__ float exponential(bits64 bits) {
  return -logf(fminf((float)(bits >> 11 | 1) * (1.f / (1ull << 53)), 1 - 1.f / (1 << 24)));
}

__device__ constexpr double factorial(int n) {
  return n < 2 ? 1 : n * factorial(n - 1);
}

// 1 / Power! - square / (Power + 2)! + ..., to so many terms.
template <int Power, int Terms> struct taylor {
  template <class T> static __device__ __forceinline__ T sum(T square) {
    constexpr T coefficient = (T)(1 / factorial(Power));
    return Terms == 1 ? coefficient
                      : fma(taylor<Power + 2, Terms - 1>::sum(square), -square, coefficient);
  }
};
template <int Power> struct taylor<Power, 0> {
  template <class T> static __device__ __forceinline__ T sum(T) { return 0; }
};

// Box and Muller's transformation. The angle is some quarter turns and a rest of at most an eighth.
template <class T> __device__ __forceinline__ two<T> normals(two<bits64> bits) {
  constexpr int terms = sizeof(T) == sizeof(double) ? 8 : 5;
  T radius = plain_sqrt(2 * exponential<T>(bits.first));
  T rest = (unit<T>(bits.second << 2) - (T)0.5) * (T)1.57079632679489661923, square = rest * rest;
  T cosine = radius * taylor<0, terms + 1>::sum(square);
  T sine = radius * rest * taylor<1, terms>::sum(square);
  bool quarter = bits.second >> 62 & 1, half = bits.second >> 63;
  T x = quarter ? -sine : cosine, y = quarter ? cosine : sine;
  return {half ? -x : x, half ? -y : y};
}

} // namespace detail
} // namespace cudar
