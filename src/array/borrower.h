// C code takes a vector's address, and never says when it is done. The C stack shows who took it:
// R and its own packages are done when they return, and any other package may keep it for good.
#pragma once

#include <stdbool.h>

// Whether the code that is asking now is such another package's.
bool borrower_is_stranger(void);
// For a finalizer: whether it has interrupted C code of R's or ours that may hold an address.
bool borrower_is_waiting(void);
