// The lanes that work on one element: one thread, or a warp if elements are few and vectors long.
// All lanes run the function's own code with the same numbers, and share only loops over vectors.
// No result depends on how many there are.
#pragma once

#include "../reducers.h"
#include "vectors.h"

namespace cudar::translated {

// Exact for whole numbers, and as good as BLAS for products.
struct plain_sum {
  double all;

  static CUDAR_INLINE plain_sum start() { return {0}; }
  CUDAR_INLINE void add(index_t, double x) { all += x; }
  CUDAR_INLINE void merge(const plain_sum &other) { all += other.all; }
  CUDAR_INLINE double answer(int) const { return all; }
};

// Answers any() and all().
struct truths {
  int seen;

  static CUDAR_INLINE truths start() { return {0}; }
  CUDAR_INLINE void add(index_t, int x) { seen |= is_na(x) ? 4 : x ? 1 : 2; }
  CUDAR_INLINE void merge(const truths &other) { seen |= other.seen; }
  CUDAR_INLINE int answer(int of_all) const {
    return seen & (1 << of_all) ? !of_all : seen & 4 ? na_integer : of_all;
  }
};

// A reduction this long is made in 32 parts, even by one lane, so that a warp gets the same bits.
constexpr int shared_length = 1024;

struct team {
  int lane, lanes;

  CUDAR_INLINE void meet() const {
    if (lanes > 1)
      __syncwarp();
  }

  template <class T> static CUDAR_INLINE T from_lane(T x, int source) {
    int words[sizeof(T) / 4];
    memcpy(words, &x, sizeof x);
#pragma unroll
    for (int &word : words)
      word = __shfl_sync(~0u, word, source);
    memcpy(&x, words, sizeof x);
    return x;
  }

  // For work that goes in order. All lanes get its result.
  template <class F> CUDAR_INLINE double alone(F work) const {
    meet();
    double result = lane == 0 ? work() : 0;
    meet();
    return lanes > 1 ? from_lane(result, 0) : result;
  }

  template <class F> CUDAR_INLINE void each(int n, F visit) const {
    meet();
#pragma unroll 2
    for (unsigned k = lane; k < n; k += lanes)
      visit((int)k);
    meet();
  }

  // `add(reducer, k)` gives element k to a reducer.
  template <class R, class F> CUDAR_INLINE R fold(int n, F add) const {
    bool is_long = n >= shared_length, is_shared = is_long && lanes > 1;
    int size = is_long ? (n / 64 + 1) * 2 : n, parts = is_long ? 32 : 1;
    R all = R::start();
#pragma unroll 1
    for (int part = is_shared ? lane : 0; part < parts; part += is_shared ? 32 : 1) {
      R own = R::start();
      int end = (int)min((index_t)(part + 1) * size, (index_t)n);
#pragma unroll 2
      for (int k = part * size; k < end; k++)
        add(own, k);
      if (is_shared || part == 0)
        all = own;
      else
        all.merge(own);
    }
    return is_shared ? merged(all) : all;
  }

  template <class R> static __device__ __noinline__ R merged(R own) {
    R all = from_lane(own, 0);
#pragma unroll 1
    for (int source = 1; source < 32; source++)
      all.merge(from_lane(own, source));
    return all;
  }

  // Copies the values that pass a test, in order, and gives their number. `to` may be their source.
  // `Ahead` values are read before any is written, so that their loads overlap.
  template <int Ahead = 1, class T, class F, class Test>
  CUDAR_INLINE int filter(vector<T> to, int n, F value, Test is_kept) const {
    int count = 0;
    meet();
#pragma unroll 1
    for (index_t first = lane; first - lane < n; first += Ahead * lanes) {
      T values[Ahead];
#pragma unroll
      for (int k = 0; k < Ahead; k++)
        values[k] = value((int)min(first + k * lanes, (index_t)n - 1));
      meet();
#pragma unroll
      for (int k = 0; k < Ahead; k++) {
        bool keeps = first + k * lanes < n && is_kept(values[k]);
        unsigned kept = lanes > 1 ? __ballot_sync(~0u, keeps) : keeps;
        if (keeps)
          to[count + __popc(kept & ((1u << lane) - 1))] = values[k];
        count += __popc(kept);
      }
    }
    meet();
    return count;
  }
};

} // namespace cudar::translated
