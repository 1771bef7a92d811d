// Running reductions, in two launches. In the first each block reduces its chunk. In the second it
// starts from the chunks before it. The order of merging is fixed, so the bits are too.
#pragma once

#include "../reducers.h"

namespace cudar {

// Writes each running answer.
struct running {
  static CUDAR_INLINE void write(void *out, index_t i, double, double answer) {
    ((double *)out)[i] = answer;
  }
};

// For a running count of ones: writes their positions, from 0.
struct ones {
  static CUDAR_INLINE void write(void *out, index_t i, double x, double count) {
    if (x != 0)
      ((index_t *)out)[(index_t)count - 1] = i;
  }
};

template <class R, class Writer> struct scan {
  static constexpr int share = 8;

  // NULL in the first launch.
  void *out;
  R *chunk_totals;
  index_t length, chunk, which;

  // Gives what the threads before this one have, and sets `all`.
  static CUDAR_INLINE R scan_block(R own, int active, R &all) {
    __shared__ R shared[threads];
    __syncthreads();
    shared[threadIdx.x] = own;
    for (int back = 1; back < active; back *= 2) {
      __syncthreads();
      R earlier = threadIdx.x >= back ? shared[threadIdx.x - back] : R::start();
      earlier.merge(own);
      __syncthreads();
      shared[threadIdx.x] = own = earlier;
    }
    __syncthreads();
    all = shared[active - 1];
    return threadIdx.x > 0 ? shared[threadIdx.x - 1] : R::start();
  }

  template <class E> CUDAR_INLINE void operator()(const E &expression) const {
    R before = R::start(), all;
    if (out && blockIdx.x > 0) {
      for (unsigned block = threadIdx.x; block < blockIdx.x; block += threads)
        before.merge(chunk_totals[block]);
      scan_block(before, threads, before);
    }
    index_t end = min((blockIdx.x + 1) * chunk, length);
    for (index_t tile = blockIdx.x * chunk; tile < end; tile += share * threads) {
      index_t first = tile + share * threadIdx.x;
      scattered<share> at;
      typename E::type x[share];
      R own = R::start();
#pragma unroll
      for (int k = 0; k < share; k++)
        at.positions[k] = min(first + k, end - 1);
      expression.evaluate(at, x);
#pragma unroll
      for (int k = 0; k < share; k++)
        if (first + k < end)
          own.add(0, to_double(x[k]));
      if (!out) {
        before.merge(own);
        continue;
      }
      R state = before;
      state.merge(scan_block(own, (int)min((end - tile - 1) / share + 1, (index_t)threads), all));
      before.merge(all);
#pragma unroll
      for (int k = 0; k < share; k++) {
        state.add(0, to_double(x[k]));
        if (first + k < end)
          Writer::write(out, first + k, to_double(x[k]), state.answer((int)which));
      }
    }
    if (out)
      return;
    merge_lanes(before, threadIdx.x, threads, 1);
    if (threadIdx.x == 0)
      chunk_totals[blockIdx.x] = before;
  }
};

} // namespace cudar
