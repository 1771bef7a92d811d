// The types that arithmetic takes.
#pragma once

#include "core/element.h"

// Of an array or an R vector. There is no kernel unless it is double, float, integer or logical.
element_type number_type(SEXP x);
