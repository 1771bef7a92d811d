// One value from the lanes of a group, which each of them gets.
#pragma once

#include "scan.h"

namespace cooperative_groups {

template <class _T, class _F> _T reduce(const coalesced_group &group, _T x, _F combine) {
  return group.shfl(cooperative_groups::inclusive_scan(group, x, combine), group.size() - 1);
}

} // namespace cooperative_groups
