// What nvcc gives a .cu file that includes nothing, as far as device code can use it. nvcc gives
// no <float.h>, <algorithm> or <utility>, and sources define some of their names for themselves.
#pragma once

#include "cmath"
#include "cstddef"
#include "cstdlib"
#include "limits"
#include "limits.h"
#include "string.h"
#include "sys/types.h"
#include "type_traits"

// nvcc has only the signed types. The rest come with <cuda.h> and most headers for the host.
#include "cstdint"

// C++17 has dropped it, and nvcc only warns.
#define register

#ifdef __CUDAR_EMULATOR__
// A struct that kernels take may keep these for the host.
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
#endif
