// A copy that a group shares. Here it is done at once, so waiting for it is only a barrier.
#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

template <class Group>
void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
  for (size_t i = group.thread_rank(); i < bytes; i += group.size())
    ((char *)to)[i] = ((const char *)from)[i];
}

template <class Group, class _T>
void memcpy_async(const Group &group, _T *to, size_t room, const _T *from, size_t count) {
  memcpy_async(group, to, from, (count < room ? count : room) * sizeof(_T));
}

template <class Group> void wait(const Group &group) {
  group.sync();
}

template <unsigned Pending, class Group> void wait_prior(const Group &group) {
  group.sync();
}

} // namespace cooperative_groups
