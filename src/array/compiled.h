// The kernels that programs have been compiled to.
#pragma once

#include "array/program.h"
#include "code/module.h"

// A consumer takes this many expressions at most.
#define MAX_EXPRESSIONS 2

// `consumer` is the symbol of a struct in inst/kernels/consumers. R compiles on a miss.
const kernel *compiled_kernel(device *dev, SEXP consumer, const program *programs, int count);
