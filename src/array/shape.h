// An array's shape is a named list of the attributes `dim`, `dimnames` and `names` that it has.
#pragma once

#include "core/r.h"

#include <R_ext/Rdynload.h>

void shape_register(DllInfo *dll);
// It allocates nothing, so an unprotected value is safe beside it.
SEXP shape_none(void);
SEXP shape_of_vector(SEXP x);
void shape_apply(SEXP x, SEXP shape);
