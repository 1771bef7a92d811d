// Searches of fewer than 2^31 elements, which are in order and not missing. They are laid out as a
// binary tree, a level at a time, so that a warp's loads fall in few cache lines. Node 1 is the
// root, the children of k are 2k and 2k + 1, and the nodes end before `size`.
#pragma once

#include "../elements.h"

namespace cudar::search {

// The position in order of a node's element. Node 0 is not used.
CUDAR_INLINE index_t in_order(index_t node, index_t size) {
  int depth = 63 - __clzll(node | 1), last_depth = 63 - __clzll(size - 1);
  index_t across = max(node - (1LL << depth), 0LL), leaves = size - (1LL << last_depth);
  index_t if_full = ((2 * across + 1) << (last_depth - depth)) - 1;
  return if_full < 2 * leaves ? if_full : leaves + (if_full - 1) / 2;
}

// How many elements pass the test. In 64 bits the arithmetic would take longer than the loads.
template <class T, class Test> CUDAR_INLINE int leading(index_t tree, unsigned size, Test passes) {
  if (size == 0)
    return 0;
  unsigned node = 1, levels = 32 - __clz(size - 1);
  for (unsigned level = 1; level < levels; level++)
    node = 2 * node + passes(__ldca((const T *)tree + node));
  // The last level need not be full.
  node = node < size ? 2 * node + passes(__ldca((const T *)tree + node)) : node + size;
  return (int)(node - (1u << levels));
}

// These two give NA for a missing x.
template <class T> CUDAR_INLINE int below(index_t tree, index_t size, T x) {
  int count = leading<T>(tree, (unsigned)size, [=](T each) { return each < x; });
  return is_missing(x) ? na_integer : count;
}

template <class T> CUDAR_INLINE int not_above(index_t tree, index_t size, T x) {
  int count = leading<T>(tree, (unsigned)size, [=](T each) { return each <= x; });
  return is_missing(x) ? na_integer : count;
}

// The position of the first that equals x, or -1.
template <class T> CUDAR_INLINE int place(index_t tree, index_t size, T x) {
  bool is_met = false;
  int at = leading<T>(tree, (unsigned)size, [&](T each) { return is_met |= each == x, each < x; });
  return is_met ? at : -1;
}

} // namespace cudar::search
