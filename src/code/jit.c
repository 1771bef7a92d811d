#include "code/jit.h"

#include <string.h>

static void add(jit_options *self, CUjit_option name, void *value) {
  if (self->count == JIT_MAX_OPTIONS)
    return;
  self->names[self->count] = name;
  self->values[self->count++] = value;
}

void jit_options_fill(jit_options *self, SEXP given) {
  memset(self, 0, sizeof *self);
  add(self, CU_JIT_ERROR_LOG_BUFFER, self->errors);
  add(self, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, (void *)(uintptr_t)(JIT_LOG_SIZE - 1));
  add(self, CU_JIT_INFO_LOG_BUFFER, self->notes);
  add(self, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, (void *)(uintptr_t)(JIT_LOG_SIZE - 1));
  for (int i = 0; i + 1 < Rf_length(given); i += 2)
    add(self, (CUjit_option)INTEGER(given)[i], (void *)(uintptr_t)INTEGER(given)[i + 1]);
}

char *jit_terminated(SEXP bytes) {
  char *copy = S_alloc((long)XLENGTH(bytes) + 1, 1);
  memcpy(copy, RAW(bytes), (size_t)XLENGTH(bytes));
  return copy;
}
