// CUDA's complex numbers. This file is found only where no toolkit's is.
#pragma once

#include "detail/callable.h"
#include "math.h"

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

// clang-format off
#define CUDAR_COMPLEX(Z, T, f) \
  CUDAR_CALLABLE inline Z make_##Z(T x, T y) { return {x, y}; } \
  CUDAR_CALLABLE inline T cuCreal##f(Z z) { return z.x; } \
  CUDAR_CALLABLE inline T cuCimag##f(Z z) { return z.y; } \
  CUDAR_CALLABLE inline T cuCabs##f(Z z) { return hypot##f(z.x, z.y); } \
  CUDAR_CALLABLE inline Z cuConj##f(Z z) { return {z.x, -z.y}; } \
  CUDAR_CALLABLE inline Z cuCadd##f(Z a, Z b) { return {a.x + b.x, a.y + b.y}; } \
  CUDAR_CALLABLE inline Z cuCsub##f(Z a, Z b) { return {a.x - b.x, a.y - b.y}; } \
  CUDAR_CALLABLE inline Z cuCmul##f(Z a, Z b) { \
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; \
  } \
  CUDAR_CALLABLE inline Z cuCfma##f(Z a, Z b, Z c) { return cuCadd##f(cuCmul##f(a, b), c); } \
  /* Scaled, so that the square of the divisor cannot overflow. */ \
  CUDAR_CALLABLE inline Z cuCdiv##f(Z a, Z b) { \
    T scale = fmax##f(fabs##f(b.x), fabs##f(b.y)); \
    Z unit = {b.x / scale, -b.y / scale}, top = cuCmul##f({a.x / scale, a.y / scale}, unit); \
    T bottom = unit.x * unit.x + unit.y * unit.y; \
    return {top.x / bottom, top.y / bottom}; \
  }
CUDAR_COMPLEX(cuFloatComplex, float, f)
CUDAR_COMPLEX(cuDoubleComplex, double, )
#undef CUDAR_COMPLEX

CUDAR_CALLABLE inline cuComplex make_cuComplex(float x, float y) {
  return {x, y};
}
CUDAR_CALLABLE inline cuDoubleComplex cuComplexFloatToDouble(cuComplex z) { return {z.x, z.y}; }
CUDAR_CALLABLE inline cuComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return {(float)z.x, (float)z.y};
}
// clang-format on
