// Work that the threads of a block share.
#pragma once

#include "expression.h"

namespace cudar {

constexpr int warps = threads / 32;

// The sum of the earlier threads' counts.
template <class T> CUDAR_INLINE T sum_before(T count) {
  __shared__ T warp_sums[warps];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  T sum = count;
  for (int back = 1; back < 32; back *= 2) {
    T earlier = __shfl_up_sync(~0u, sum, back);
    sum += lane >= back ? earlier : 0;
  }
  if (lane == 31)
    warp_sums[warp] = sum;
  __syncthreads();
  for (int other = 0; other < warps - 1; other++)
    sum += other < warp ? warp_sums[other] : 0;
  return sum - count;
}

// True in the last of `blocks` blocks to get here, which then sees what the others wrote. The count
// is then zero again.
CUDAR_INLINE bool is_last_block(unsigned *finished, unsigned blocks) {
  bool is_last = false;
  __syncthreads();
  // After the barrier, one thread's fence covers the whole block's writes.
  if (threadIdx.x == 0) {
    __threadfence();
    is_last = atomicInc(finished, blocks - 1) == blocks - 1;
    if (is_last)
      __threadfence();
  }
  return __syncthreads_or(is_last);
}

// Numbers the blocks as they start, so that one may wait for any with a lower number.
CUDAR_INLINE unsigned starting_number(unsigned *started) {
  __shared__ unsigned number;
  if (threadIdx.x == 0)
    number = gridDim.x > 1 ? atomicAdd(started, 1) : 0;
  __syncthreads();
  return number;
}

// For one thread.
CUDAR_INLINE void answer_host(answer_slot *slot, double first, double second = 0,
                              double third = 0) {
  slot->answers[0] = first, slot->answers[1] = second, slot->answers[2] = third;
  __threadfence_system();
  slot->is_filled = 1;
}

} // namespace cudar
