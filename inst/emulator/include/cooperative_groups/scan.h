// Running totals over the lanes of a group.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

// clang-format off
#define CUDAR_COMBINER(name, result) \
  template <class _T> struct name { _T operator()(_T x, _T y) const { return result; } };
CUDAR_COMBINER(plus, x + y)
CUDAR_COMBINER(less, y < x ? y : x)
CUDAR_COMBINER(greater, x < y ? y : x)
CUDAR_COMBINER(bit_and, x & y)
CUDAR_COMBINER(bit_or, x | y)
CUDAR_COMBINER(bit_xor, x ^ y)
#undef CUDAR_COMBINER
// clang-format on

template <class _T, class _F = plus<_T>>
_T inclusive_scan(const coalesced_group &group, _T x, _F combine = {}) {
  for (unsigned by = 1; by < group.size(); by *= 2) {
    _T earlier = group.shfl_up(x, by);
    if (by <= group.thread_rank())
      x = combine(earlier, x);
  }
  return x;
}

template <class _T, class _F = plus<_T>>
_T exclusive_scan(const coalesced_group &group, _T x, _F combine = {}) {
  _T earlier = group.shfl_up(cooperative_groups::inclusive_scan(group, x, combine), 1);
  return group.thread_rank() == 0 ? _T{} : earlier;
}

} // namespace cooperative_groups
