// cuRAND's generators, on a device or on the host.
#pragma once

#include "core/stream.h"

typedef struct {
  // Its device is NULL for a host generator.
  handle base;
  backend *backend;
  curandGenerator_t id;
  curandRngType type;
  // 0 for a pseudo-random generator.
  int dimensions;
  // The last stream to use the generator's state. Use elsewhere waits for it.
  stream *stream;
} generator;

// Comes before any call on a generator. It enters the device and follows its current stream.
generator *generator_enter(SEXP x);
// Raises a failed status, with `reason` if the status is `expected`.
void generator_check(const generator *self, const char *routine, int status, curandStatus expected,
                     const char *reason);
