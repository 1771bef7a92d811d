// A holder is the ALTREP object in which an array keeps its current value. The names that plain
// assignment makes share it, so a write in place reaches them all.
#pragma once

#include "array/view.h"

#include <R_ext/Altrep.h>

static inline SEXP holder_value(SEXP holder) {
  return R_altrep_data1(holder);
}

// For a view, this is a copy of what it sees now.
static inline SEXP holder_live_value(SEXP holder) {
  SEXP held = holder_value(holder);
  if (value_of(held)->kind == VALUE_FREED)
    raise_handle("This array has been freed.");
  return value_of(held)->kind == VALUE_WINDOW ? view_snapshot(held) : held;
}

// Or for a view, whether its array is. This is in array.c.
bool holder_is_freed(SEXP holder);

static inline void holder_set(SEXP holder, SEXP held) {
  R_set_altrep_data1(holder, held);
}
