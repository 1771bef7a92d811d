// Reduces all elements. The last block to finish merges the others' work in a fixed order.
#pragma once

#include "../reducers.h"

namespace cudar {

template <class R> struct reduce {
  index_t length, skip_missing;
  unsigned *finished;
  // In the host's memory.
  struct slot {
    double answers[answer_count];
    volatile int is_filled;
  } * result;

  template <class E> CUDAR_INLINE void operator()(const E &expression) const {
    R own = R::start();
    for_each(expression, length, [&](index_t i, typename E::type x) {
      if (!(skip_missing && is_missing(x)))
        own.add(i, to_double(x));
    });
    merge_lanes(own, threadIdx.x, blockDim.x, 1);
    if (gridDim.x > 1) {
      R *partials = (R *)(finished + 2);
      if (threadIdx.x == 0)
        partials[blockIdx.x] = own;
      if (!is_last_block(finished, gridDim.x))
        return;
      own = R::start();
#pragma unroll 4
      for (unsigned block = threadIdx.x; block < gridDim.x; block += blockDim.x)
        own.merge(partials[block]);
      merge_lanes(own, threadIdx.x, blockDim.x, 1);
    }
    if (threadIdx.x > 0)
      return;
    for (int which = 0; which < answer_count; which++)
      result->answers[which] = own.answer(which);
    __threadfence_system();
    result->is_filled = 1;
  }
};

} // namespace cudar
