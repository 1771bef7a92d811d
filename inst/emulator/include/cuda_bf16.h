// Floats of 16 bits that have the range of a float.
#pragma once

// Sources rely on this, since the toolkit's header includes it too.
#include "cuda_fp16.h"

#define CUDAR_ONE __nv_bfloat16
#define CUDAR_TWO __nv_bfloat162
#define CUDAR_ONE_RAW __nv_bfloat16_raw
#define CUDAR_TWO_RAW __nv_bfloat162_raw
#define CUDAR_FORMAT cudar_emulator::short_float<7>
#define CUDAR_NAME(before, after) before##bfloat16##after
#define CUDAR_FROM_HALF
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define CUDAR_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define CUDAR_NO_PAIR_OPERATORS
#endif
#include "detail/short_float_type.h"

inline __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) {
  return {x, x};
}

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __nv_bfloat16(0.0)
#define CUDART_NEG_ZERO_BF16 __nv_bfloat16(-0.0)
#define CUDART_ONE_BF16 __nv_bfloat16(1.0)
#define CUDART_MIN_DENORM_BF16 __nv_bfloat16(0x1p-133)
#define CUDART_MAX_NORMAL_BF16 __nv_bfloat16(0x1.fep127)
#define CUDART_INF_BF16 __nv_bfloat16(__builtin_inf())
#define CUDART_NAN_BF16 __nv_bfloat16(__builtin_nan(""))
