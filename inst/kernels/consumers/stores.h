// Writes each member of a bundle to an array of its own.
#pragma once

#include "../bundle.h"

namespace cudar {

struct stores : stores_fields {
  template <class T> CUDAR_INLINE void write(int k, index_t i, T x) const { ((T *)outs[k])[i] = x; }

  template <class E> CUDAR_INLINE void operator()(const E &expression) const {
    index_t i = thread_number();
    if (i < length)
      write_members(*this, i, element(expression, i));
  }
};

} // namespace cudar
