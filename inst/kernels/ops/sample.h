// Draw i of a sample from the positions 0 to n - 1.
#pragma once

#include "../elements.h"

#include <cudar/detail/philox.h>

namespace cudar::sample {

CUDAR_INLINE index_t with_replacement(index_t i, bits64 seed, index_t n) {
  return detail::below(n, seed, (bits64)i >> 1, i & 1);
}

// Step t of Fisher and Yates's shuffle swaps place t with itself or a later one. This follows one
// place back through the steps, so it needs no memory.
__device__ inline index_t shuffled(bits64 seed, index_t column, unsigned place, unsigned n) {
  for (unsigned step = place + 1; step-- > 0;) {
    unsigned other = step + (unsigned)detail::below(n - step, seed, column, step);
    place = place == step ? other : place == other ? step : place;
  }
  return place;
}

// A Feistel network on a grid of just over n cells, with Philox as its round function, applied
// until it lands below n (Black and Rogaway, 2002). Each round turns every row or every column by a
// random amount. The width is even, or odd permutations would never come.
__device__ inline index_t permuted(bits64 seed, index_t column, bits64 place, bits64 n,
                                   unsigned width, unsigned height, int rounds) {
  unsigned x = (unsigned)(place % width), y = (unsigned)(place / width);
  do {
    for (bits64 round = 0; round < rounds; round += 2) {
      x += (unsigned)__umul64hi(philox(seed, column, round << 32 | y).first, width);
      x -= x >= width ? width : 0;
      y += (unsigned)__umul64hi(philox(seed, column, (round + 1) << 32 | x).first, height);
      y -= y >= height ? height : 0;
    }
    place = (bits64)y * width + x;
  } while (place >= n);
  return place;
}

// Each column of `rows` draws is a sample of its own.
CUDAR_INLINE index_t from_few(index_t i, bits64 seed, index_t n, index_t rows) {
  return shuffled(seed, i / rows, (unsigned)(i % rows), (unsigned)n);
}

CUDAR_INLINE index_t from_many(index_t i, bits64 seed, index_t n, index_t rows, index_t width,
                               index_t height, index_t rounds) {
  return permuted(seed, i / rows, i % rows, n, (unsigned)width, (unsigned)height, (int)rounds);
}

// The two halves of a step of a binary search for the last interval that starts at or before a
// point.
CUDAR_INLINE index_t probe(index_t low, index_t step) {
  return low + step;
}

CUDAR_INLINE index_t narrow(index_t low, index_t probe, index_t start, index_t point) {
  return start <= point ? probe : low;
}

template <class T> CUDAR_INLINE T from_one(index_t position) {
  return (T)(position + 1);
}

} // namespace cudar::sample
