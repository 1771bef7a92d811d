// A view's value is a window on another array. Launches and copies go to that array's memory. All
// else reads a copy of the window, so that no verb has to know of views or of their alignment.
#pragma once

#include "core/value.h"

// Counts the writes to buffers that are watched, and the times that another library may have
// written.
extern uint64_t watched_changes;
// Comes before a write to the value, or its release.
void watched_note_change(SEXP held);

SEXP view_array(SEXP window);
// In bytes.
size_t view_offset(SEXP window);
// The window keeps it until the next of `watched_changes`.
SEXP view_snapshot(SEXP window);
