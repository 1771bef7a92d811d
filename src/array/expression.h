// Builds the nodes of expressions.
#pragma once

#include "array/node.h"

// An array's snapshot or an R vector's upload, converted to `type` unless that is TYPE_NONE.
SEXP expression_operand(SEXP x, element_type type, device *dev);
// `operands` is a pairlist of the results of expression_operand().
SEXP expression_call(SEXP function, element_type type, int64_t length, device *dev, SEXP operands);
