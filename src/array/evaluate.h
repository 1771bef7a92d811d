// Stores a pending value.
#pragma once

#include "core/value.h"

// Returns a buffer's handle. This is every node's `evaluate`, so call it through value_buffer().
SEXP evaluate(SEXP x);
// For a value that is merely worth storing. False if it would take much of the device's memory.
bool evaluate_if_room(SEXP x);
