// Densities, and the normal and logistic distribution and quantile functions, for kernels. They
// take the arguments of their namesakes in R, and give NaN where those do. See ?cuda_seed.
#pragma once

#include "detail/densities.h"
#include "detail/tails.h"
