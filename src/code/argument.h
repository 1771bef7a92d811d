// Checks a launch's arguments against the kernel's parameters, and converts them.
#pragma once

#include "code/module.h"
#include "core/value.h"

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
void arguments_match(SEXP kernel_handle, argument *arguments, int count, int wanted);
// Converts scalars and uploads vectors. Returns what to protect while the arguments are in use.
SEXP arguments_convert(SEXP kernel_handle, argument *arguments);
// Whether array_prepare_write() has anything to do for an array with this value.
static inline bool needs_preparing(SEXP held) {
  return !value_is_writable(held) || value_of(held)->bound;
}
// Evaluates the arrays, and readies those that are written.
void arguments_prepare(argument *arguments, int count);
// Fills in the addresses, and the list of parameters that cuLaunchKernel() takes.
void arguments_bind(const kernel *function, argument *arguments, stream *queue, void **parameters);
