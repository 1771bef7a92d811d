// Checks a launch's arguments against the kernel's parameters, and converts them.
#pragma once

#include "core/module.h"

typedef struct {
  SEXP given;
  // The name that the caller gave it, or NULL.
  const char *name;
  // Where the parameter's bytes go.
  void *bytes;
  // The value behind a pointer, or NULL.
  SEXP value;
  bool is_array;
  bool is_output;
} argument;

// Puts the arguments in the parameters' order, by name and then by position.
argument *arguments_match(SEXP kernel_handle, SEXP given);
// Converts scalars and uploads vectors. Returns a list to protect while the arguments are in use.
SEXP arguments_convert(SEXP kernel_handle, argument *arguments);
// Fills in the addresses, and returns what cuLaunchKernel() takes.
void **arguments_bind(const kernel *kernel, argument *arguments, stream *stream);
