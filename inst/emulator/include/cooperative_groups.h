// Groups of threads: the grid, a cluster, the block, and the lanes of a warp.
#pragma once

#include "detail/block_groups.h"
#include "detail/lane_groups.h"

namespace cooperative_groups {

template <class Group> void sync(const Group &group) {
  group.sync();
}

template <class Group> auto thread_rank(const Group &group) {
  return group.thread_rank();
}

template <class Group> auto group_size(const Group &group) {
  return group.num_threads();
}

template <class Group, class _F, class... _A>
void invoke_one(const Group &group, _F &&function, _A &&...arguments) {
  if (group.thread_rank() == 0)
    function(std::forward<_A>(arguments)...);
}

template <class Group, class _F, class... _A>
auto invoke_one_broadcast(const Group &group, _F &&function, _A &&...arguments) {
  cudar_emulator::unreferenced<decltype(function(std::forward<_A>(arguments)...))> result{};
  if (group.thread_rank() == 0)
    result = function(std::forward<_A>(arguments)...);
  return group.shfl(result, 0);
}

} // namespace cooperative_groups
