// C code takes a vector's address, and never says when it is done. The C stack shows who took it:
// R and its own packages are done when they return, and any other package may keep it for good.
#pragma once

#include <stdbool.h>

#define KNOWN_DEPTHS 8

typedef struct {
  bool may_keep;
  // A loop asks again and again from one depth of the stack, which is read only the first time.
  const void *depths[KNOWN_DEPTHS];
  unsigned next;
} borrowers;

// Notes the code that is asking now.
void borrowers_note(borrowers *self);
// For a finalizer: whether it has interrupted C code of R's or ours that may hold an address.
bool borrower_is_waiting(void);
