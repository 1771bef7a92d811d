// Reduces each row, column or run of a column. `lanes` threads of a block share one result, and
// so do the blocks along y.
#pragma once

#include "../reducers.h"

namespace cudar {

template <class R> struct margins {
  double *out;
  index_t results, rows, columns, by_row, lane_bits, skip_missing, which;
  // If not NULL, each column is cut into `runs` runs at these rows, the last of which is its end.
  const index_t *starts;
  index_t runs;
  // A count of finished blocks for each block along x, then the partial results.
  unsigned long long *scratch;

  template <class E>
  CUDAR_INLINE R reduce_share(const E &expression, index_t result, int lane) const {
    index_t first = by_row ? result : result * rows, count = by_row ? columns : rows;
    if (starts) {
      index_t run = result % runs;
      first = result / runs * rows + starts[run];
      count = starts[run + 1] - starts[run];
    }
    index_t step = by_row ? rows : 1, apart = 1 << lane_bits;
    R own = R::start();
    for (index_t i = 4 * apart * blockIdx.y + lane; i < count; i += 4 * apart * gridDim.y) {
      scattered<4> at;
      typename E::type x[4];
#pragma unroll
      for (int k = 0; k < 4; k++)
        at.positions[k] = first + min(i + k * apart, count - 1) * step;
      expression.evaluate(at, x);
#pragma unroll
      for (int k = 0; k < 4; k++)
        if (i + k * apart < count && !(skip_missing && is_missing(x[k])))
          own.add(i + k * apart, to_double(x[k]));
    }
    return own;
  }

  template <class E> CUDAR_INLINE void operator()(const E &expression) const {
    // Neighbouring threads read neighbouring elements.
    int lanes = 1 << lane_bits, side_by_side = threads >> lane_bits;
    int lane = by_row ? threadIdx.x / side_by_side : threadIdx.x & (lanes - 1);
    int place = by_row ? threadIdx.x & (side_by_side - 1) : threadIdx.x >> lane_bits;
    int apart = by_row ? side_by_side : 1;
    index_t result = (index_t)blockIdx.x * side_by_side + place;
    bool is_wanted = result < results;

    R own = is_wanted ? reduce_share(expression, result, lane) : R::start();
    merge_lanes(own, lane, lanes, apart);
    if (gridDim.y > 1) {
      R *partials = (R *)(scratch + gridDim.x) + result;
      if (is_wanted && lane == 0)
        partials[blockIdx.y * results] = own;
      if (!is_last_block((unsigned *)(scratch + blockIdx.x), gridDim.y))
        return;
      own = R::start();
#pragma unroll 8
      for (unsigned block = lane; block < (is_wanted ? gridDim.y : 0); block += lanes)
        own.merge(partials[block * results]);
      merge_lanes(own, lane, lanes, apart);
    }
    if (is_wanted && lane == 0)
      out[result] = own.answer((int)which);
  }
};

} // namespace cudar
