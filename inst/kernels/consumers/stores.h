// Writes each member of a bundle to an array of its own.
#pragma once

#include "../bundle.h"

namespace cudar {

struct stores : stores_fields {
  template <class E> CUDAR_INLINE void operator()(const E &expression) const {
    index_t i = thread_number();
    if (i < length)
      each_member(element(expression, i), [&](int k, auto x) { ((decltype(x) *)outs[k])[i] = x; });
  }
};

} // namespace cudar
