// The ALTREP vectors whose elements are on a device. R and every package can read them.
#pragma once

#include "array/holder.h"

void vector_register(DllInfo *dll);
// A holder of this value, with no attributes.
SEXP vector_of(SEXP held);
// `x`, or the vector that R has wrapped to give it other attributes. NULL if that is not ours.
SEXP vector_inside(SEXP x);
// Before a write: gives such a wrapper a vector that nothing else has, and returns that.
SEXP vector_detach(SEXP wrapper);
