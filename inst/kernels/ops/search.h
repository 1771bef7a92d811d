// Searches of a table of `length` elements, which is in order and has nothing missing.
#pragma once

#include "../elements.h"

namespace cudar::search {

// The steps depend on the length alone, so a warp stays together.
template <class T, class Test>
CUDAR_INLINE index_t leading(const T *table, index_t length, Test passes) {
  if (length == 0)
    return 0;
  const T *low = table;
  for (; length > 1; length -= length >> 1)
    low += passes(low[length >> 1]) ? length >> 1 : 0;
  return low - table + passes(*low);
}

// These two count elements, and give NA for a missing x.
template <class T> CUDAR_INLINE index_t below(index_t table, index_t length, T x) {
  index_t count = leading((const T *)table, length, [=](T each) { return each < x; });
  return is_missing(x) ? na_index : count;
}

template <class T> CUDAR_INLINE index_t not_above(index_t table, index_t length, T x) {
  index_t count = leading((const T *)table, length, [=](T each) { return each <= x; });
  return is_missing(x) ? na_index : count;
}

// The position of the first that equals x, or -1.
template <class T> CUDAR_INLINE index_t place(index_t table, index_t length, T x) {
  index_t at = leading((const T *)table, length, [=](T each) { return each < x; });
  return at < length && ((const T *)table)[at] == x ? at : -1;
}

} // namespace cudar::search
