// The elements at given ranks in each segment, from 0 and with missing ones last. A block takes a
// segment. It counts one digit at a time, and keeps the elements whose digit holds the rank, until
// they are few enough to compare.
#pragma once

#include "../block.h"
#include "../keys.h"
#include "../segments.h"

namespace cudar {

template <class E> struct selection {
  typedef typename E::type T;
  typedef decltype(in_order(T())) Key;

  const E &x;
  index_t first, length, apart;
  // The candidates are the `count` elements whose keys agree with `prefix` in the bits of `known`.
  // `below` elements come before them.
  Key prefix, known;
  index_t below, count;
  // Of the elements that this thread has read. Callers ask for the last rank to learn of NAs.
  Key greatest_key;
  T greatest;

  template <class Visit> CUDAR_INLINE void each_candidate(Visit visit) {
    for (index_t i = threadIdx.x; i < length; i += 4 * threads) {
      T own[4];
      strided_elements(x, first + i * apart, threads * apart, first + (length - 1) * apart + 1,
                       own);
#pragma unroll
      for (int k = 0; k < 4; k++) {
        Key key = key_of(own[k], {0, 1});
        if (key >= greatest_key)
          greatest_key = key, greatest = own[k];
        if (i + k * threads < length && (key & known) == prefix)
          visit(own[k], key);
      }
    }
  }

  CUDAR_INLINE void narrow(index_t rank, int digit) {
    __shared__ unsigned tallies[SORT_DIGITS], chosen, chosen_start;
    tallies[threadIdx.x] = 0;
    __syncthreads();
    each_candidate([&](T, Key key) { atomicAdd(tallies + digit_of(key, digit), 1); });
    __syncthreads();
    unsigned start = sum_before(tallies[threadIdx.x]);
    if (rank - below >= start && rank - below < start + tallies[threadIdx.x])
      chosen = threadIdx.x, chosen_start = start;
    __syncthreads();
    prefix |= (Key)chosen << 8 * digit;
    known |= (Key)(SORT_DIGITS - 1) << 8 * digit;
    below += chosen_start;
    count = tallies[chosen];
    __syncthreads();
  }

  // If there are more candidates than threads, they are all equal, and any of them will do.
  CUDAR_INLINE void collect(T *few) {
    __shared__ unsigned found;
    if (threadIdx.x == 0)
      found = 0;
    __syncthreads();
    each_candidate([&](T own, Key) {
      unsigned place = atomicAdd(&found, 1);
      if (place < threads)
        few[place] = own;
    });
    __syncthreads();
  }

  // Once all the elements have been read, this needs no pass.
  CUDAR_INLINE void select_last(T *out) const {
    __shared__ unsigned long long top;
    __shared__ unsigned owner;
    __syncthreads();
    if (threadIdx.x == 0)
      top = 0, owner = threads;
    __syncthreads();
    atomicMax(&top, (unsigned long long)greatest_key);
    __syncthreads();
    if (greatest_key == top)
      atomicMin(&owner, threadIdx.x);
    __syncthreads();
    if (threadIdx.x == owner)
      *out = greatest;
  }

  CUDAR_INLINE void select(index_t rank, T *out) {
    __shared__ T few[threads];
    if (rank == length - 1 && count > 0)
      return select_last(out);
    // The last rank's candidates often hold the next.
    if (rank < below || rank >= below + count) {
      prefix = known = below = 0;
      count = length;
      for (int digit = sizeof(Key) - 1; digit >= 0 && count > threads; digit--)
        narrow(rank, digit);
      collect(few);
    }
    int size = (int)min(count, (index_t)threads), place = 0;
    if (threadIdx.x >= size)
      return;
    Key own = key_of(few[threadIdx.x], {0, 1});
    for (int other = 0; other < size; other++) {
      Key key = key_of(few[other], {0, 1});
      place += key < own || (key == own && other < threadIdx.x);
    }
    if (place == min(rank - below, size - 1LL))
      *out = few[threadIdx.x];
  }
};

// A rank outside its segment is taken as the nearest inside, and an empty segment gives 0.
struct select : select_fields {
  template <class E> CUDAR_INLINE void operator()(const E &x) const {
    selection<E> state{x, segment_start(parts, blockIdx.x), segment_length(parts, blockIdx.x),
                       parts.apart};
    for (index_t k = blockIdx.x * ranks_per_segment; k < (blockIdx.x + 1) * ranks_per_segment;
         k++) {
      typename E::type *found = (typename E::type *)out + k;
      if (state.length > 0)
        state.select(max(0LL, min(ranks[k], state.length - 1)), found);
      else if (threadIdx.x == 0)
        *found = 0;
    }
  }
};

} // namespace cudar
