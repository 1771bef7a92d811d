// Makes operations of the functions of <cudar/stats.h>. Their areas follow what they need to parse.
#pragma once

#include "elements.h"

namespace cudar {

// A result is NA if an argument is, and otherwise any NaN in it is a plain one.
CUDAR_INLINE double with_na(double result, double x, double a, double b = 0) {
  if (!is_missing(result))
    return result;
  return is_na(x) || is_na(a) || is_na(b) ? na_double() : not_a_number();
}

} // namespace cudar

// The flags are in the function's name, so that each kernel has only the branch that it needs.
#define CUDAR_DISTRIBUTION(name) \
  template <bool... Flags, class... Operands> CUDAR_INLINE double name(Operands... operands) { \
    return with_na(cudar::name(operands..., Flags...), operands...); \
  }

#define CUDAR_TAILS(family) CUDAR_DISTRIBUTION(p##family) CUDAR_DISTRIBUTION(q##family)
#define CUDAR_FAMILY(family) CUDAR_DISTRIBUTION(d##family) CUDAR_TAILS(family)
