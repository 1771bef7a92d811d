// All that launches and graphs know of arrays. The layer above defines these, in array/array.c.
#pragma once

#include "core/value.h"

// This may run R, as for a subclass or a saved array, and so may all that take an array.
bool is_array(SEXP x);
// Raises if `x` is not an array, or has been freed.
SEXP array_value(SEXP x);
// The same, but NULL if `x` is not an array.
SEXP array_value_or_null(SEXP x);
// Comes before every write in place. Afterwards the array's value is stored and is its alone.
void array_prepare_write(SEXP x);

// What gives the type, length and device of an array, or NULL. For a view that has no elements.
SEXP array_outline(SEXP x);

typedef struct {
  SEXP array;
  size_t offset;
} array_part;

// Where the elements are: in `x` itself, or for a view in another array, after this many bytes.
array_part array_behind(SEXP x);
typedef enum { OVERLAP_NONE, OVERLAP_PART, OVERLAP_WHOLE } overlap;

// Of two arrays or views.
overlap array_overlap(SEXP x, SEXP y);
// An address that lasts, for work on `queue`, or with NULL on the current stream. It enters the
// array's device.
CUdeviceptr array_expose(SEXP x, bool is_written, stream *queue);
