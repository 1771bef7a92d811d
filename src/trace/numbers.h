// Host numbers that a recording follows. They are vectors with no class of their own, so all code
// takes them, and whatever reads their elements is seen to look.
#pragma once

#include "trace/tape.h"

#include <R_ext/Rdynload.h>

void numbers_register(DllInfo *dll);
// A new variable with these elements, and the vector that stands for it, with no attributes.
SEXP numbers_new(SEXP sample, bool is_from_device);
// NULL unless `x` stands for a variable that may differ in a replay.
variable *numbers_variable(SEXP x);
// A twin is a value on the device with the same elements, so using it needs no wait.
void numbers_set_twin(SEXP x, SEXP twin);
