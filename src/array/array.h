// A cuda_array is an S4 object with a cell, shared by its plain aliases, and a shape of its own.
#pragma once

#include "array/shape.h"
#include "core/value.h"

// This may run R, as for a subclass or a saved array, and so may all that take an array.
bool is_array(SEXP x);
SEXP array_new(SEXP held, SEXP shape);
// Raises if `x` is not an array, or has been freed.
SEXP array_value(SEXP x);
SEXP array_shape(SEXP x);

// Comes before every write in place. Afterwards the array's value is stored and is its alone.
void array_prepare_write(SEXP x);

// Addresses for work on the current stream of the array's device, which these enter.
CUdeviceptr array_read(SEXP x);
CUdeviceptr array_write(SEXP x);
