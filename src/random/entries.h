// The .Call entries of this folder, with their numbers of arguments.
#pragma once

#include "core/r.h"

#define RANDOM_ENTRIES(X) \
  X(generator_new, 2) \
  X(generator_normal, 4)

RANDOM_ENTRIES(DECLARE_ENTRY)
