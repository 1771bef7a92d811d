// Stores a pending value.
#pragma once

#include "core/value.h"

// This is every node's `fill`, so call it through value_buffer().
void evaluate_into(SEXP x, SEXP memory);
