// The nvJitLink functions that we call.
#pragma once

#include "api/driver.h"

// clang-format off
#define NVJITLINK_FUNCTIONS(X) \
  X(nvJitLinkVersion, , (unsigned *major, unsigned *minor))
// clang-format on
