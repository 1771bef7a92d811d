// Reduces each row, column or run of a column. `lanes` threads of a block share one result, and
// so do the blocks along y. `InPairs` is for whole columns of even length, read by wide loads.
#pragma once

#include "../reducers.h"

namespace cudar {

template <class R, bool InPairs> struct margins {
  double *out;
  index_t results, rows, columns, by_row, lane_bits, skip_missing, which;
  // If not NULL, each column is cut into `runs` runs at these rows, the last of which is its end.
  const index_t *starts;
  index_t runs;
  // A count of finished blocks for each block along x, then the partial results.
  unsigned long long *scratch;

  template <class T> CUDAR_INLINE void add(R &own, index_t i, T x) const {
    if (!(skip_missing && is_missing(x)))
      own.add(i, to_double(x));
  }

  template <class E>
  CUDAR_INLINE R reduce_pairs(const E &expression, index_t column, int lane) const {
    index_t pairs = rows >> 1, apart = 1 << lane_bits;
    R own = R::start();
    for (index_t i = 2 * apart * blockIdx.y + lane; i < pairs; i += 2 * apart * gridDim.y) {
      two_pairs at{column * pairs + i, i + apart < pairs ? apart : 0};
      typename E::type x[4];
      expression.evaluate(at, x);
      add(own, 2 * i, x[0]), add(own, 2 * i + 1, x[1]);
      if (at.apart)
        add(own, 2 * (i + apart), x[2]), add(own, 2 * (i + apart) + 1, x[3]);
    }
    return own;
  }

  template <class E>
  CUDAR_INLINE R reduce_singles(const E &expression, index_t result, int lane) const {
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
        if (i + k * apart < count)
          add(own, i + k * apart, x[k]);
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

    R own = R::start();
    if constexpr (InPairs)
      own = is_wanted ? reduce_pairs(expression, result, lane) : own;
    else
      own = is_wanted ? reduce_singles(expression, result, lane) : own;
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
