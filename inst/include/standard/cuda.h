// Device code needs only the version from this header. It is found where no toolkit's is, and takes
// the place of that in a whole program.
#pragma once

#ifndef CUDA_VERSION
#define CUDA_VERSION (1000 * __CUDACC_VER_MAJOR__ + 10 * __CUDACC_VER_MINOR__)
#endif
