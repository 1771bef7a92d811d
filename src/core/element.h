// Element types, and checked conversion between them and R's vectors. Conversion calls no R, so
// threads can run it.
#pragma once

#include "core/r.h"

typedef enum {
  TYPE_DOUBLE,
  TYPE_FLOAT,
  TYPE_INTEGER,
  TYPE_LOGICAL,
  TYPE_RAW,
  TYPE_COMPLEX,
  TYPE_INT64,
  TYPE_UINT32,
  TYPE_UINT64,
  // Only a kernel's parameters have these.
  TYPE_INT8,
  TYPE_INT16,
  TYPE_UINT16,
  TYPE_BOOL,
  TYPE_HALF,
  TYPE_BFLOAT16,
  // double2, which is also CUDA's complex type.
  TYPE_PAIR,
  TYPE_NONE
} element_type;

#define ARRAY_TYPE_COUNT TYPE_INT8

const char *element_name(element_type type);
size_t element_size(element_type type);
// TYPE_NONE for an unknown name.
element_type element_find(const char *name);
// One of the types that an array can have.
element_type as_element_type(SEXP x);
// Any type that a kernel's parameter can have.
element_type as_parameter_type(SEXP x);

// The type that an R vector is stored in, or TYPE_NONE if it does not hold plain numbers.
element_type element_type_of(SEXP x);
const void *vector_data(SEXP x);
void *vector_writable_data(SEXP x);
// The type of R vector that holds a download. 64-bit integers go to doubles unless `bits` is set.
element_type element_host_type(element_type type, bool bits);
SEXP vector_new(element_type host_type, int64_t length);

// Converts every element, and returns the index of the first that lost more than the rounding
// of a float or a half, or -1.
int64_t elements_convert(void *to, element_type to_type, const void *from, element_type from_type,
                         int64_t count);
