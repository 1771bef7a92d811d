// A cell is the part of an array that its plain aliases share: it holds the current value. It is
// also how an array's data gets into saveRDS() and out of readRDS().
#pragma once

#include "core/r.h"

#include <R_ext/Rdynload.h>

void cell_register(DllInfo *dll);
SEXP cell_new(SEXP held);
// R's NULL once the array has been freed.
SEXP cell_value(SEXP cell);
void cell_set(SEXP cell, SEXP held);
