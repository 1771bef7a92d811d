// Searches of elements that are in order and not missing. They are laid out as a full binary tree,
// a level at a time, so that a warp's loads fall in few cache lines. Node 1 is the root, the
// children of k are 2k and 2k + 1, and `size` is the power of two that ends the tree.
#pragma once

#include "../elements.h"

namespace cudar::search {

// The position in order of a node's element. The last element fills the tree up.
CUDAR_INLINE index_t in_order(index_t node, index_t size, index_t length) {
  int depth = 63 - __clzll(node | 1);
  index_t across = max(node - (1LL << depth), 0LL);
  return min((2 * across + 1) * (size >> (depth + 1)), length) - 1;
}

// How many elements pass the test. With the filling, that may be more than there are.
template <class T, class Test>
CUDAR_INLINE index_t leading(index_t tree, index_t size, Test passes) {
  index_t node = 1;
  while (node < size)
    node = 2 * node + passes(((const T *)tree)[node]);
  return node - max(size, 1LL);
}

// These two give NA for a missing x.
template <class T> CUDAR_INLINE index_t below(index_t tree, index_t size, T x) {
  index_t count = leading<T>(tree, size, [=](T each) { return each < x; });
  return is_missing(x) ? na_index : count;
}

template <class T> CUDAR_INLINE index_t not_above(index_t tree, index_t size, T x) {
  index_t count = leading<T>(tree, size, [=](T each) { return each <= x; });
  return is_missing(x) ? na_index : count;
}

// The position of the first that equals x, or -1.
template <class T> CUDAR_INLINE index_t place(index_t tree, index_t size, T x) {
  bool is_met = false;
  index_t at = leading<T>(tree, size, [&](T each) { return is_met |= each == x, each < x; });
  return is_met ? at : -1;
}

} // namespace cudar::search
