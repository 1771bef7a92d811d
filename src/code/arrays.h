// All that launches and graphs know of arrays. The layer above defines these, in array/array.c.
#pragma once

#include "core/value.h"

// This may run R, as for a subclass or a saved array, and so may all that take an array.
bool is_array(SEXP x);
// Raises if `x` is not an array, or has been freed.
SEXP array_value(SEXP x);
// The same, but NULL if `x` is not an array.
SEXP array_value_or_null(SEXP x);
// Comes before every write in place. Afterwards the array's value is stored and is its alone.
void array_prepare_write(SEXP x);
