// A cuda_array is one of the vectors of vector.h with our class, and with attributes of its own.
#pragma once

#include "code/arrays.h"
#include "core/shape.h"

// `shape` is a shape, or a vector or an array that gives the new one all its attributes.
SEXP array_new(SEXP held, SEXP shape);
// `x` itself, unless it is an array of format 1: then a real vector with its value and attributes.
SEXP array_upgraded(SEXP x);
SEXP array_dim(SEXP x);
// Of an array or an R vector.
int64_t array_length(SEXP x);
// A sparse matrix is no array, but an S4 object that holds three. R/sparse-class.R has the rest.
bool is_sparse(SEXP x);
// A quick test, which an array that was read from a file may fail.
bool has_only_our_class(SEXP x);
bool array_is_view(SEXP x);
// Whether `x` has a class that is neither ours nor a subclass of it.
bool has_other_class(SEXP x);
// Gives a new array those attributes of `model` that are not its shape.
void array_inherit(SEXP x, SEXP model);

// Addresses for work on the current stream of the array's device, which these enter.
CUdeviceptr array_read(SEXP x);
CUdeviceptr array_write(SEXP x);

// For memory that another library may write. What R has read of it is then out of date after each
// of `watched_changes`.
buffer *array_watch(SEXP x);

void warn_recycling(const char *message);
// Has the user's call of a verb run on the host, or else raises an error with this message.
_Noreturn void no_kernel(const char *message);
