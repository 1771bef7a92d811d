// Offers host copies for release after R's collections, when no C code can be reading them.
#pragma once

#include "core/r.h"

// `sweep` gets `x` after each such collection, until it returns false. It must not allocate, and is
// the same function in every call.
void sweeper_add(SEXP x, bool (*sweep)(SEXP x));
