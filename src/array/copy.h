// Copies into memory that already exists, on one device or between two.
#pragma once

#include "core/value.h"

// The same elements on another device.
SEXP copy_to_device(SEXP x, device *dev);
// Raises unless `from`, an array or an R vector, can fill `length` elements of this type.
void copy_check(SEXP from, element_type type, int64_t length, const char *from_name,
                const char *to_name);
// Any type that a kernel's parameter can have.
element_type as_parameter_type(SEXP x);
