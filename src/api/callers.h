// The C functions that are running in this thread.
#pragma once

#include <stdbool.h>

// Either is "" if it is not known. Only an exported function has a name.
typedef struct {
  const char *file, *function;
} caller;

// From the innermost outwards, for as long as `visit` returns true.
void callers_visit(bool (*visit)(caller each, void *data), void *data);
