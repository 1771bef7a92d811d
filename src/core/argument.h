// Checks a launch's arguments against the kernel's parameters, and converts them.
#pragma once

#include "core/module.h"

typedef struct {
  SEXP given;
  // The name that the caller gave it, or NULL.
  const char *name;
  // The value behind a pointer, or NULL.
  SEXP value;
  bool is_array;
  bool is_output;
  bool is_struct;
  // The parameter itself, unless it is a struct.
  uint64_t bytes[2];
} argument;

// Puts the arguments in the parameters' order, by name and then by position.
void arguments_match(SEXP kernel_handle, argument *arguments, int count);
// Converts scalars and uploads vectors. Returns what to protect while the arguments are in use.
SEXP arguments_convert(SEXP kernel_handle, argument *arguments);
// Fills in the addresses, and the list of parameters that cuLaunchKernel() takes.
void arguments_bind(const kernel *function, argument *arguments, stream *queue, void **parameters);
