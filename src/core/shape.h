// A vector's shape is a named list of the attributes `dim`, `dimnames` and `names` that it has.
#pragma once

#include "core/r.h"

#include <R_ext/Rdynload.h>

void shape_register(DllInfo *dll);
// It allocates nothing, so an unprotected value is safe beside it.
SEXP shape_none(void);
SEXP shape_of_vector(SEXP x);
SEXP shape_of_matrix(int64_t rows, int64_t columns);
void shape_apply(SEXP x, SEXP shape);

// Whether R would take these as the attributes of a vector of this length.
bool dim_fits(SEXP dim, int64_t length);
bool shape_is_valid(SEXP shape, int64_t length);
