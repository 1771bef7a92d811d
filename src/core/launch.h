// A call of a kernel from R, from its arguments to its results.
#pragma once

#include "core/r.h"

SEXP external_launch(SEXP call);
