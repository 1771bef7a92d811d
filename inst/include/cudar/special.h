// R's special functions that CUDA lacks, for kernels. They take the arguments of their namesakes in
// R. See ?cuda_seed.
#pragma once

#include "detail/bessel.h"
#include "detail/choose.h"
