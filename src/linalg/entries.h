// The .Call entries of this folder, with their numbers of arguments.
#pragma once

#include "core/r.h"

#define LINALG_ENTRIES(X) \
  X(blas_multiply, 4) \
  X(blas_solve_triangular, 4) \
  X(cholesky_lower, 1)

LINALG_ENTRIES(DECLARE_ENTRY)
