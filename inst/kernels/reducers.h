// A reducer takes doubles by add(), joins another by merge(), and has up to three answers.
// One that can be scanned also says which elements leave an answer as it was, by ignores().
#pragma once

#include "expression.h"

namespace cudar {

// The same as in src/array/reduce.c and R/array-fuse.R.
constexpr int answer_count = 3, reducer_bytes = 24;

// Answers the sum, the mean and the count. `lost` gathers each addition's rounding error.
struct total {
  double sum, lost;
  index_t count;

  static CUDAR_INLINE total start() { return {0, 0, 0}; }
  static CUDAR_INLINE bool ignores(double x, int which) { return x == 0 && which == 0; }
  CUDAR_INLINE void accumulate(double x) {
    double next = sum + x, taken = next - sum;
    lost += (sum - (next - taken)) + (x - taken);
    sum = next;
  }
  CUDAR_INLINE void add(index_t, double x) { accumulate(x), count++; }
  CUDAR_INLINE void merge(const total &other) {
    accumulate(other.sum);
    lost += other.lost;
    count += other.count;
  }
  CUDAR_INLINE double answer(int which) const {
    if (which == 2)
      return (double)count;
    if (!isfinite(sum) || !isfinite(lost))
      return sum;
    if (which == 0)
      return sum + lost;
    double n = (double)count, mean = sum / n;
    return mean + (fma(-mean, n, sum) + lost) / n;
  }
};

// The exponent is kept apart, so that a product that ends in range does not overflow on the way.
// `lost` carries the fraction's next 53 bits, so that the order of merging hardly shows.
struct product {
  double fraction, lost;
  index_t exponent;

  static CUDAR_INLINE product start() { return {1, 0, 0}; }
  static CUDAR_INLINE bool ignores(double x, int) { return x == 1; }
  CUDAR_INLINE void add(index_t, double x) {
    int own = 0;
    x = isfinite(x) ? frexp(x, &own) : x;
    merge({x, 0, own});
  }
  CUDAR_INLINE void merge(const product &other) {
    double high = fraction * other.fraction;
    double low = fma(fraction, other.fraction, -high);
    low += fma(fraction, other.lost, lost * other.fraction);
    // The correction would spoil an infinity, an NA or the sign of a zero.
    bool is_plain = isfinite(high) && high != 0;
    double next = is_plain ? high + low : high;
    // Both fractions are between 1/2 and 1, so one doubling brings their product back there.
    bool is_small = fabs(next) < 0.5;
    double scale = is_small ? 2 : 1;
    fraction = next * scale;
    lost = is_plain ? (low - (next - high)) * scale : 0;
    exponent += other.exponent - is_small;
  }
  CUDAR_INLINE double answer(int) const {
    return isfinite(fraction) ? ldexp(fraction, (int)max(-4000LL, min(exponent, 4000LL)))
                              : fraction;
  }
};

// Answers the least and the greatest, or NA or NaN if it met one.
struct extremes {
  double least, greatest, missing;

  static CUDAR_INLINE extremes start() { return {infinity(), -infinity(), 0}; }
  static CUDAR_INLINE bool ignores(double, int) { return false; }
  CUDAR_INLINE void add(index_t, double x) { merge({x, x, x}); }
  CUDAR_INLINE void merge(const extremes &other) {
    least = other.least < least ? other.least : least;
    greatest = other.greatest > greatest ? other.greatest : greatest;
    missing = is_missing(other.missing) && !is_na(missing) ? other.missing : missing;
  }
  CUDAR_INLINE double answer(int which) const {
    return is_missing(missing) ? missing : which == 0 ? least : greatest;
  }
};

// Answers the position, from 1, of the first of the greatest. It passes over NA and NaN.
struct first_greatest {
  double greatest;
  unsigned long long position;

  static CUDAR_INLINE first_greatest start() { return {-infinity(), ~0ull}; }
  CUDAR_INLINE void add(index_t i, double x) { merge({x, (unsigned long long)i}); }
  CUDAR_INLINE void merge(const first_greatest &other) {
    if (other.greatest > greatest || (other.greatest == greatest && other.position < position))
      *this = other;
  }
  CUDAR_INLINE double answer(int) const { return ~position ? position + 1.0 : na_double(); }
};

// Merges a power of two of threads, `apart` from each other, into their lane 0.
template <class R> CUDAR_INLINE void merge_lanes(R &own, int lane, int lanes, int apart) {
  static_assert(sizeof(R) <= reducer_bytes, "The host sets aside too little for this reducer.");
  __shared__ R shared[threads];
  for (int half = lanes / 2; half > 0; half /= 2) {
    if (lane >= half && lane < 2 * half)
      shared[threadIdx.x] = own;
    __syncthreads();
    if (lane < half)
      own.merge(shared[threadIdx.x + half * apart]);
  }
}

// True in the last of `blocks` blocks to get here, which then sees what the others wrote.
CUDAR_INLINE bool is_last_block(unsigned *finished, unsigned blocks) {
  __threadfence();
  __syncthreads();
  bool is_last = __syncthreads_or(threadIdx.x == 0 && atomicAdd(finished, 1) == blocks - 1);
  __threadfence();
  return is_last;
}

} // namespace cudar
