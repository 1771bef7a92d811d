// A loan keeps a buffer alive for another library, which may return it from any thread.
#pragma once

#include "core/memory.h"

#include <stdatomic.h>

typedef struct loan {
  buffer *memory;
  atomic_int holders;
  struct loan *next_returned;
} loan;

// How many there are.
extern int loans_are_out;

// `size` is that of a struct whose first member is a loan. It has one holder.
loan *loan_new(buffer *memory, size_t size);
// These two call neither R nor CUDA.
void loan_retain(loan *self);
void loan_drop(loan *self);
// Releases the loans that have no holder. Calls no R.
void loans_settle(void);
