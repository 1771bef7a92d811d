// The grid, block and shared memory of a launch.
#pragma once

#include "core/module.h"

typedef struct {
  int64_t grid[3];
  int64_t block[3];
  int64_t shared;
} geometry;

// From a kernel's `.n`, `.grid`, `.block` and `.shared`.
geometry as_geometry(kernel *function, SEXP n, SEXP grid, SEXP block, SEXP shared);

// Queues the kernel. A launch with no threads does nothing; an impossible one names its limit.
void geometry_launch(const geometry *self, const kernel *function, stream *queue,
                     void **parameters);
