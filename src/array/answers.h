// A kernel writes a few numbers straight into the host's memory, and the host watches for them.
#pragma once

#include "core/stream.h"
#include "kernels/fields.h"

// A kernel whose wait was interrupted answers later, so the next ones use other slots.
#define ANSWER_SLOTS 256

// An empty slot on an entered device. Its address holds on the device too.
answer_slot *answers_expect(device *dev);
// For a slot that a kernel on the current stream fills. That kernel may still be running after.
const double *answers_await(const answer_slot *slot, device *dev);
// The same as an R vector, which a recording can follow.
SEXP answers_vector(const answer_slot *slot, device *dev);
// For a kernel that answers whether all went well, and whose result is harmless if not.
bool answers_confirm(const answer_slot *slot, device *dev);
