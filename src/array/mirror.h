// A vector's mirror is what R has read of it: a few elements, or a copy of them all. It belongs to
// that one vector.
#pragma once

#include "array/holder.h"

// The address of these elements if they are on the host already, or else NULL.
const void *mirror_find(SEXP vector, int64_t first, int64_t count);
// Brings these elements, or all of them once enough have been asked for.
void *mirror_fetch(SEXP vector, int64_t first, int64_t count);
// The address of all the elements, for C code to hold.
void *mirror_lend(SEXP vector, bool writable);

// Whether C code has changed the copy. The vector is then host data for good.
bool mirror_was_written(SEXP vector);
// Comes with every change on the device.
void mirror_outdate(SEXP holder);
// From now on, each of `watched_changes` is one too.
void mirror_watch(SEXP holder);
