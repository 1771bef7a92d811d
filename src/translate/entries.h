// The .Call entries of this folder, with their numbers of arguments.
#pragma once

#include "core/r.h"

#define TRANSLATE_ENTRIES(X) \
  X(input_signature, 1) \
  X(run_new, 6) \
  X(run_advance, 2) \
  X(run_halt, 1)

TRANSLATE_ENTRIES(DECLARE_ENTRY)
