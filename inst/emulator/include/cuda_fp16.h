// IEEE's floats of 16 bits.
#pragma once

#define CUDAR_ONE __half
#define CUDAR_TWO __half2
#define CUDAR_ONE_RAW __half_raw
#define CUDAR_TWO_RAW __half2_raw
#define CUDAR_FORMAT cudar_emulator::short_float<10>
#define CUDAR_NAME(before, after) before##half##after
#ifdef __CUDA_NO_HALF_OPERATORS__
#define CUDAR_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define CUDAR_NO_PAIR_OPERATORS
#endif
#include "detail/short_float_type.h"

inline __half2 __half2half2(__half x) {
  return {x, x};
}

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

#define CUDART_ZERO_FP16 __half(0.0)
#define CUDART_NEG_ZERO_FP16 __half(-0.0)
#define CUDART_ONE_FP16 __half(1.0)
#define CUDART_MIN_DENORM_FP16 __half(0x1p-24)
#define CUDART_MAX_NORMAL_FP16 __half(65504.0)
#define CUDART_INF_FP16 __half(__builtin_inf())
#define CUDART_NAN_FP16 __half(__builtin_nan(""))
