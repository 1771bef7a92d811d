// The .Call entries of this folder, with their numbers of arguments.
#pragma once

#include "core/r.h"

#define FOREIGN_ENTRIES(X) \
  X(foreign_address, 1) \
  X(foreign_stream, 0) \
  X(foreign_wait, 1) \
  X(tensor_lend, 1) \
  X(tensor_adopt, 2) \
  X(tensor_upload, 3) \
  X(tensor_describe, 1)

FOREIGN_ENTRIES(DECLARE_ENTRY)

// Offers the table of inst/include/cudar.h to other packages.
void foreign_register(void);
