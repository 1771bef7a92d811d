// A call of a kernel from R, from its arguments to its results.
#pragma once

#include "core/r.h"

// An .External2 entry, for the function that launcher() makes in R.
SEXP external_launch(SEXP call, SEXP op, SEXP given, SEXP frame);
