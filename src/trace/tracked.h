// A value whose derivative is wanted. To R it is a vector of doubles, but its elements are guarded,
// so that code with no rule cannot use them unnoticed. R/trace-grad-tracked.R has its node.
#pragma once

#include "core/r.h"

#include <R_ext/Rdynload.h>

void tracked_register(DllInfo *dll);
