// Arithmetic on positions, which count from 0. A negative one stands for NA.
#pragma once

#include "../elements.h"

namespace cudar::index {

CUDAR_INLINE index_t line(index_t i, index_t slope, index_t start) {
  return start + slope * i;
}

// An element's place along one dimension, whose neighbours are `stride` apart.
CUDAR_INLINE index_t along(index_t i, index_t stride, index_t extent) {
  return (unsigned long long)i / stride % extent;
}

CUDAR_INLINE index_t advance(index_t start, index_t place, index_t stride) {
  return start < 0 || place < 0 ? -1 : start + place * stride;
}

// For a matrix with `rows` rows whose columns are `pitch` apart, and its elements `step` apart.
CUDAR_INLINE index_t strided(index_t i, index_t rows, index_t step, index_t pitch, index_t start) {
  index_t column = (unsigned long long)i / rows;
  return start + (i - column * rows) * step + column * pitch;
}

template <class T> CUDAR_INLINE index_t from_subscript(T subscript, index_t extent) {
  return subscript >= 1 && subscript < extent + 1.0 ? (index_t)subscript - 1 : -1;
}

CUDAR_INLINE index_t to_subscript(index_t i) {
  return i < 0 ? na_index : i + 1;
}

CUDAR_INLINE index_t or_first(index_t i) {
  return i < 0 ? 0 : i;
}

template <class T> CUDAR_INLINE T or_else(index_t i, T x, T otherwise) {
  return i < 0 ? otherwise : x;
}

// `at`, unless element `i` is not the last to name it.
CUDAR_INLINE index_t if_last(index_t at, index_t i, index_t last) {
  return i == last ? at : -1;
}

// A number that looks random, for breaking ties. Its shifts and multiplier are arbitrary.
CUDAR_INLINE double shuffled(index_t i, index_t seed) {
  unsigned long long bits = i + (seed << 32);
  for (int round = 0; round < 4; round++)
    bits = (bits ^ bits >> 29) * 0x9e3779b97f4a7c15ull;
  return (double)(bits >> 11);
}

} // namespace cudar::index
