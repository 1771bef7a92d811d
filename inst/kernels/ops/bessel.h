// R's Bessel functions on elements.
#pragma once

#include "special.h"

#include <cudar/detail/bessel.h>

namespace cudar::bessel {

template <bool Scaled> CUDAR_INLINE double i(double x, double nu) {
  return special::with_na(besselI(x, nu, Scaled), x, nu);
}

template <bool Scaled> CUDAR_INLINE double k(double x, double nu) {
  return special::with_na(besselK(x, nu, Scaled), x, nu);
}

} // namespace cudar::bessel
