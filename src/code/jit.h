// Options and logs of the driver's compiler and linker.
#pragma once

#include "api/driver.h"
#include "core/r.h"

#define JIT_LOG_SIZE 65536
#define JIT_MAX_OPTIONS 16

// The driver points into this while it works, so it must not move.
typedef struct {
  unsigned count;
  CUjit_option names[JIT_MAX_OPTIONS];
  void *values[JIT_MAX_OPTIONS];
  char errors[JIT_LOG_SIZE];
  char notes[JIT_LOG_SIZE];
} jit_options;

// `given` is an integer matrix, with a CUjit_option and its value in each column.
void jit_options_fill(jit_options *self, SEXP given);
// A copy with the terminator that the driver wants after PTX. It lives until the .Call returns.
char *jit_terminated(SEXP bytes);
