// Makes the nodes of expressions. Operands are values that the caller protects.
#pragma once

#include "array/node.h"

// An array or an R vector as a value of this type on this device. TYPE_NONE keeps its type.
SEXP expression_operand(SEXP x, element_type type, device *dev);
// R's NULL unless `x` is one number that a kernel's argument of this type can hold.
SEXP expression_constant(SEXP x, element_type type, device *dev);
// `function` is a device function's symbol, and `operands` a pairlist.
SEXP expression_call(SEXP function, element_type type, int64_t length, device *dev, SEXP operands);
// A new node with the elements of `x`, recycled.
SEXP expression_recycled(SEXP x, int64_t length);
SEXP expression_converted(SEXP x, element_type type);
bool expression_reads_memory(SEXP x);

SEXP expression_positions(device *dev, int64_t length);
SEXP expression_lattice(device *dev, int64_t length, lattice places);
// Each position's place along a dimension of this extent, whose neighbours are `stride` apart.
SEXP expression_along(device *dev, int64_t length, int64_t stride, int64_t extent);
// Each position must be inside `x`.
SEXP expression_gather(SEXP x, SEXP at);
// `table` has the type of `x`, and the layout that `function` of inst/kernels/ops/search.h needs.
SEXP expression_search(SEXP function, SEXP table, SEXP x);
