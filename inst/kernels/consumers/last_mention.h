// For each position, finds the last element that names it.
#pragma once

#include "../expression.h"

namespace cudar {

struct last_mention {
  // Zeros at first.
  index_t *out;
  index_t length;

  template <class At> CUDAR_INLINE void operator()(const At &at) const {
    index_t i = thread_number(), position = i < length ? element(at, i) : -1;
    if (position >= 0)
      atomicMax(out + position, i);
  }
};

} // namespace cudar
