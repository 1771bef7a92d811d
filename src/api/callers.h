// The C functions that are running in this thread.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TRAIL_LENGTH 12

// Either is "" if it is not known. Only an exported function has a name.
typedef struct {
  const char *file, *function;
} caller;

// From the innermost outwards, for as long as `visit` returns true.
void callers_visit(bool (*visit)(caller each, void *data), void *data);

// A visit takes many microseconds. A trail tells in nanoseconds that the nearest callers are the
// same as before: it has their return addresses, and where on the stack those were.
typedef struct {
  const void *frame;
  const uintptr_t *slots[TRAIL_LENGTH];
  uintptr_t addresses[TRAIL_LENGTH];
  int length;
} trail;

// `frame` is the __builtin_frame_address(0) of the function whose callers they are.
void trail_record(trail *self, const void *frame);
bool trail_is_current(const trail *self, const void *frame);
