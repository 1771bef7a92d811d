// Running reductions, in two launches. In the first each block reduces its chunk. In the second it
// starts from the chunks before it. The order of merging is fixed, so the bits are too.
//
// An element that the reducer ignores, as a sum does 0, must repeat the answer before it, though
// another thread or block reached that by other roundings. So each ends, from its last element
// that counts, on the very state that the next one starts from.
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

  // Gives `before` merged with the first 1, 2, ... `active` threads. In Sklansky's order each of
  // these is a part of the same tree, so a thread that brings nothing repeats its neighbour's bits.
  static CUDAR_INLINE const R *scan_block(R before, R own, int active) {
    __shared__ R shared[threads];
    __syncthreads();
    shared[threadIdx.x] = own;
    __syncthreads();
    for (int half = 1; half < active; half *= 2) {
      if (threadIdx.x & half) {
        R earlier = shared[(threadIdx.x & -half) - 1];
        earlier.merge(own);
        shared[threadIdx.x] = own = earlier;
      }
      __syncthreads();
    }
    before.merge(own);
    shared[threadIdx.x] = before;
    __syncthreads();
    return shared;
  }

  CUDAR_INLINE R first_chunks(unsigned count) const {
    R own = R::start();
    for (unsigned block = threadIdx.x; block < count; block += threads)
      own.merge(chunk_totals[block]);
    return scan_block(R::start(), own, threads)[threads - 1];
  }

  // Ends the chunk on the next one's start. `counted` is this thread's last position that counts.
  CUDAR_INLINE void meet_next_chunk(double reached, index_t counted, index_t end) const {
    double answer = first_chunks(blockIdx.x + 1).answer((int)which);
    if (__double_as_longlong(answer) == __double_as_longlong(reached))
      return;
    __shared__ unsigned long long last_counted;
    if (threadIdx.x == 0)
      last_counted = 0;
    __syncthreads();
    atomicMax(&last_counted, (unsigned long long)counted);
    __syncthreads();
    for (index_t i = last_counted + threadIdx.x; i < end; i += threads)
      Writer::write(out, i, 0, answer);
  }

  template <class E> CUDAR_INLINE void operator()(const E &expression) const {
    R before = out && blockIdx.x > 0 ? first_chunks(blockIdx.x) : R::start();
    index_t counted = blockIdx.x * chunk, end = min((blockIdx.x + 1) * chunk, length);
    for (index_t tile = blockIdx.x * chunk; tile < end; tile += share * threads) {
      index_t first = tile + share * threadIdx.x;
      scattered<share> at;
      typename E::type x[share];
      R own = R::start();
      int last = -1;
#pragma unroll
      for (int k = 0; k < share; k++)
        at.positions[k] = min(first + k, end - 1);
      expression.evaluate(at, x);
#pragma unroll
      for (int k = 0; k < share; k++)
        if (first + k < end) {
          own.add(0, to_double(x[k]));
          last = R::ignores(to_double(x[k]), (int)which) ? last : k;
        }
      if (!out) {
        before.merge(own);
        continue;
      }
      int active = (int)min((end - tile - 1) / share + 1, (index_t)threads);
      const R *through = scan_block(before, own, active);
      R state = threadIdx.x > 0 ? through[threadIdx.x - 1] : before;
      double ending = through[threadIdx.x].answer((int)which);
      before = through[active - 1];
      counted = last < 0 ? counted : first + last;
#pragma unroll
      for (int k = 0; k < share; k++) {
        state.add(0, to_double(x[k]));
        double answer = k < share - 1 && k < last ? state.answer((int)which) : ending;
        if (first + k < end)
          Writer::write(out, first + k, to_double(x[k]), answer);
      }
    }
    if (out) {
      if (end < length)
        meet_next_chunk(before.answer((int)which), counted, end);
      return;
    }
    merge_lanes(before, threadIdx.x, threads, 1);
    if (threadIdx.x == 0)
      chunk_totals[blockIdx.x] = before;
  }
};

} // namespace cudar
