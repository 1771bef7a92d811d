// Marks a function that kernels call. The emulator needs no mark, and builds faster with none,
// since it searches marked code for variables.
#pragma once

#ifdef __CUDAR_EMULATOR__
#define CUDAR_CALLABLE
#else
#define CUDAR_CALLABLE __host__ __device__
#endif

// These headers name templates' parameters _T and _N, since sources define T and N as macros.
