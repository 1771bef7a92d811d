// R's densities, distribution functions and quantile functions, for kernels. They take the
// arguments of their namesakes in R, and give NaN where those do. See ?cuda_seed.
#pragma once

#include "detail/counts.h"
#include "detail/densities.h"
#include "detail/elementary.h"
#include "detail/normal.h"
#include "detail/probabilities.h"
#include "detail/quantiles.h"
