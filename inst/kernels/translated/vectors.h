// Where an element of a translated function keeps its vectors.
#pragma once

#include "../elements.h"

namespace cudar::translated {

// In the element's scratch memory, which is cells of 8 bytes. Where a thread has an element to
// itself, its cells are `stride` apart, so that a warp reads 32 neighbours at once.
template <class T> struct vector {
  static constexpr int per_cell = 8 / sizeof(T);
  T *first = nullptr;
  int stride = 0, length = 0, capacity = 0;

  CUDAR_INLINE T &operator[](int k) const {
    unsigned place = k;
    return first[(size_t)(place / per_cell) * (stride * per_cell) + place % per_cell];
  }
};

// Of a length that is known and small. Each lane has a copy, in registers if it can be.
template <class T, int Length> struct few {
  T values[Length];
  CUDAR_INLINE T &operator[](int k) { return values[k]; }
};

template <class T> CUDAR_INLINE void exchange(T &x, T &y) {
  T held = x;
  x = y, y = held;
}

__device__ __noinline__ inline int wrapped(int k, int length) {
  return k % length;
}

CUDAR_INLINE int recycled(int k, int length) {
  return k < length ? k : wrapped(k, length);
}

// The length of a result whose operands are recycled.
CUDAR_INLINE int longer(int x, int y) {
  return x == 0 || y == 0 ? 0 : max(x, y);
}

// Whether a position that counts from 0 is in a vector. A missing one is not.
CUDAR_INLINE bool is_inside(int position, int length) {
  return (unsigned)position < (unsigned)length;
}

// A number whose type is known only as the function runs is kept in a double, beside that type.
enum { null_type, logical_type, integer_type, double_type };

// The result of arithmetic on such numbers.
CUDAR_INLINE double in_type(double x, int type) {
  return type == double_type ? x : fabs(x) < 2147483648.0 ? x + 0.0 : na_double();
}

// The name of a piece of c(tag = piece): the tag, and then the piece's own name or its position.
// Names are numbers of strings. decoded_names() in R/translate-result.R undoes this.
CUDAR_INLINE int tagged_name(int tag, int name, int position) {
  int rest = name != 0 ? 2 * name : 2 * position + 1;
  return name < 0 || name >= 1 << 23 || position >= 1 << 23 ? na_integer : -1 - (128 * rest + tag);
}

} // namespace cudar::translated
