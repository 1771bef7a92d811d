// The .Call entries of this folder, with their numbers of arguments.
#pragma once

#include "core/r.h"

#define ARRAY_ENTRIES(X) \
  X(common_type, 1) \
  X(consume, 4) \
  X(expression_bound, 2) \
  X(expression_call, 7) \
  X(expression_gather, 4) \
  X(expression_is_pending, 1) \
  X(expression_positions, 2) \
  X(expression_transposed_source, 1) \
  X(operator, 3) \
  X(reduce, 3) \
  X(reduce_sum, 2)

ARRAY_ENTRIES(DECLARE_ENTRY)
