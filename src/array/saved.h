// How an array's data gets into saveRDS() and out of readRDS(), in each format.
#pragma once

#include "array/holder.h"

// What R writes for a vector, and the way back, which touches no device.
SEXP state_of_value(SEXP held);
SEXP value_of_state(SEXP state);

// An array of format 1 is a shell: an S4 object with the slots `cell` and `shape`. R builds it
// without asking us, so it cannot become a vector as it is read.
void shell_register(DllInfo *dll);
SEXP shell_holder(SEXP shell);
SEXP shell_shape(SEXP shell);
