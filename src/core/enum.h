// Enum values as R sees them: named integers of an S4 class.
#pragma once

#include "api/enums.h"
#include "core/r.h"

// The name of a number that the tables lack, as from a newer CUDA.
#define UNKNOWN_NAME "UnknownNativeError"

SEXP enum_value(enum_id type, int number);
// CUDA_SUCCESS, the result of a call with nothing else to give.
SEXP enum_success(void);
enum_id as_enum_id(SEXP type_name);
