// What generated expressions and their consumers share. An expression has a `type`, and
// evaluate(at, out), which gives its elements at a few positions so that their loads overlap.
#pragma once

#include "elements.h"

namespace cudar {

constexpr int threads = BLOCK_THREADS;

// The blocks of a consumer that must fit on one multiprocessor. With 0, the compiler chooses.
template <class Consumer> constexpr int resident_blocks = 0;

template <int Count> struct scattered {
  static constexpr int count = Count;
  index_t positions[Count];
  CUDAR_INLINE index_t operator[](int k) const { return positions[k]; }
};

// Two pairs of neighbours, each of which is one wide load. The fields count pairs.
struct two_pairs {
  static constexpr int count = 4;
  index_t first, apart;
  CUDAR_INLINE index_t operator[](int k) const { return (first + (k >> 1) * apart) << 1 | (k & 1); }
};

template <class T> struct alignas(sizeof(T) < 8 ? 2 * sizeof(T) : 16) pair { T first, second; };

template <class T, int Count>
CUDAR_INLINE void load(T (&to)[Count], const T *from, const scattered<Count> &at) {
#pragma unroll
  for (int k = 0; k < Count; k++)
    to[k] = from[at[k]];
}

template <class T> CUDAR_INLINE void load(T (&to)[4], const T *from, const two_pairs &at) {
  const pair<T> *pairs = (const pair<T> *)from + at.first;
  pair<T> near = pairs[0], far = pairs[at.apart];
  to[0] = near.first, to[1] = near.second, to[2] = far.first, to[3] = far.second;
}

// A division takes long to run and to compile, so the host gives each divisor's inverse_of().
CUDAR_INLINE index_t quotient(index_t position, index_t inverse) {
  return (index_t)(__umul64hi(2 * position, inverse) >> (inverse & 63));
}

CUDAR_INLINE index_t recycle(index_t position, index_t length, index_t inverse) {
  return position - quotient(position, inverse) * length;
}

CUDAR_INLINE index_t line(index_t i, index_t start, index_t step) {
  return start + step * i;
}

// For a matrix of positions. Going on to the next column, they move `leap` more than `step`.
CUDAR_INLINE index_t strided(index_t i, index_t start, index_t step, index_t leap,
                             index_t rows_inverse) {
  return start + step * i + leap * quotient(i, rows_inverse);
}

// With a branch on the flag, the compiler would make two copies of the loop around it.
template <class T> CUDAR_INLINE bool is_counted(T x, int skips_missing) {
  return ((int)is_missing(x) & skips_missing) == 0;
}

// Begins each kernel. In a replay it may start before the last one's writes can be seen, which
// hides some of the time that a launch takes.
CUDAR_INLINE void follow_last_kernel() {
#if __CUDA_ARCH__ >= 900 && !defined(__CUDAR_EMULATOR__)
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

CUDAR_INLINE index_t thread_number() {
  return blockIdx.x * (index_t)blockDim.x + threadIdx.x;
}

template <class E> CUDAR_INLINE typename E::type element(const E &expression, index_t position) {
  typename E::type out[1];
  expression.evaluate(scattered<1>{{position}}, out);
  return out[0];
}

// The elements `step` apart from `first` on. The one before `end` stands in for any beyond it.
template <class E, int Count>
CUDAR_INLINE void strided_elements(const E &expression, index_t first, index_t step, index_t end,
                                   typename E::type (&out)[Count]) {
  scattered<Count> at;
#pragma unroll
  for (int k = 0; k < Count; k++)
    at.positions[k] = min(first + k * step, end - 1);
  expression.evaluate(at, out);
}

// Shares the elements among the grid's threads. Calls visit_pair(i, x, y) for positions i and
// i + 1, and near the end visit(i, x).
template <class E, class VisitPair, class Visit>
CUDAR_INLINE void for_each(const E &expression, index_t length, VisitPair visit_pair, Visit visit) {
  index_t tile_pairs = 2 * blockDim.x, first = blockIdx.x * tile_pairs;
#pragma unroll 1
  for (; 2 * (first + tile_pairs) <= length; first += gridDim.x * tile_pairs) {
    two_pairs at{first + threadIdx.x, blockDim.x};
    typename E::type out[4];
    expression.evaluate(at, out);
    visit_pair(at[0], out[0], out[1]);
    visit_pair(at[2], out[2], out[3]);
  }
#pragma unroll 1
  for (index_t i = 2 * first + threadIdx.x; i < length; i += blockDim.x)
    visit(i, element(expression, i));
}

template <class E, class Visit>
CUDAR_INLINE void for_each(const E &expression, index_t length, Visit visit) {
  typedef typename E::type T;
  auto visit_pair = [&](index_t i, T x, T y) { visit(i, x), visit(i + 1, y); };
  for_each(expression, length, visit_pair, visit);
}

} // namespace cudar
