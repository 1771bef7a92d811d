// Reduces each of many short columns. A block reads whole columns into shared memory, in order,
// and then one thread takes each.
#pragma once

#include "../reducers.h"

namespace cudar {

template <class R> struct short_columns {
  // The same as in R/verb-margins.R.
  static constexpr int share = 8, tile_size = share * threads;

  double *out;
  index_t rows, columns, columns_per_block, skip_missing, which;

  template <class E> CUDAR_INLINE void operator()(const E &expression) const {
    // Columns start an odd distance apart, so that their threads read different banks.
    __shared__ double tile[tile_size + threads];
    index_t first = blockIdx.x * columns_per_block;
    unsigned height = rows, width = min(columns_per_block, columns - first), size = height * width;
    scattered<share> at;
    typename E::type x[share];
#pragma unroll
    for (int k = 0; k < share; k++)
      at.positions[k] = first * rows + min(threadIdx.x + k * threads, size - 1);
    expression.evaluate(at, x);
#pragma unroll
    for (int k = 0; k < share; k++) {
      unsigned i = threadIdx.x + k * threads;
      if (i < size)
        tile[i / height * (height | 1) + i % height] = to_double(x[k]);
    }
    __syncthreads();
    if (threadIdx.x >= width)
      return;
    R own = R::start();
    const double *column = tile + threadIdx.x * (height | 1);
    for (unsigned row = 0; row < height; row++)
      if (!(skip_missing && is_missing(column[row])))
        own.add(row, column[row]);
    out[first + threadIdx.x] = own.answer((int)which);
  }
};

} // namespace cudar
