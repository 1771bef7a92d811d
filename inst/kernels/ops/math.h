// R's elementary functions. Each gives back a missing value as it came.
#pragma once

#include "../elements.h"

namespace cudar::math {

// clang-format off
#define CUDAR_FUNCTION(name, result) \
  template <class T> CUDAR_INLINE T name(T x) { return is_missing(x) ? x : (T)(result); }
#define CUDAR_AS_IN_C(name) CUDAR_FUNCTION(name, ::name(x))

CUDAR_AS_IN_C(sqrt) CUDAR_AS_IN_C(floor) CUDAR_AS_IN_C(trunc)
CUDAR_AS_IN_C(exp) CUDAR_AS_IN_C(expm1) CUDAR_AS_IN_C(log) CUDAR_AS_IN_C(log1p)
CUDAR_AS_IN_C(cos) CUDAR_AS_IN_C(sin) CUDAR_AS_IN_C(tan)
CUDAR_AS_IN_C(acos) CUDAR_AS_IN_C(asin) CUDAR_AS_IN_C(atan)
CUDAR_AS_IN_C(cosh) CUDAR_AS_IN_C(sinh) CUDAR_AS_IN_C(tanh)
CUDAR_AS_IN_C(acosh) CUDAR_AS_IN_C(asinh) CUDAR_AS_IN_C(atanh)
CUDAR_AS_IN_C(cospi) CUDAR_AS_IN_C(sinpi) CUDAR_AS_IN_C(lgamma)
CUDAR_FUNCTION(abs, x > 0 ? x : 0 - x)
CUDAR_FUNCTION(sign, (x > 0) - (x < 0))
CUDAR_FUNCTION(ceiling, ::ceil(x))
CUDAR_FUNCTION(tanpi, ::cospi(x) == 0 ? not_a_number() : ::sinpi(x) / ::cospi(x))
// These keep a double's NA by themselves, and so need no check.
CUDAR_INLINE double sqrt(double x) { return ::sqrt(x); }
CUDAR_INLINE double log(double x) { return ::log(x); }
// clang-format on

} // namespace cudar::math
