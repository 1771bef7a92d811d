// What device code uses from the headers of cuBLAS, cuSOLVER, cuSPARSE and cuFFT, whose functions
// are for the host.
#pragma once

#include <cuComplex.h>

typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;
