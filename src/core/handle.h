// A handle ties a CUDA resource to an R external pointer.
#pragma once

#include "core/r.h"

typedef struct device device;
typedef struct handle handle;

typedef struct {
  const char *noun;
  // Must not call R. It may find the resource half made. `usable` is false when CUDA must not be
  // called: in a forked child, or after a fatal error.
  void (*release)(handle *self, bool usable);
} handle_kind;

// The first member of every resource's struct.
struct handle {
  const handle_kind *kind;
  // NULL for a resource that needs no device.
  device *device;
  // One for R until it closes the handle, and one for each child.
  int references;
  bool closed;
  bool collected;
  handle *next_collected;
};

// Make the handle first and the resource second, so that an error between them leaks nothing.
SEXP handle_new(const handle_kind *kind, size_t size, device *dev);
// The one accessor. Raises cuda_handle_error unless `x` is a live handle of this kind.
void *handle_get(SEXP x, const handle_kind *kind);
// NULL instead of an error.
void *handle_peek(SEXP x, const handle_kind *kind);
// Closing twice is harmless.
void handle_close(SEXP x);

// A child keeps its parent's resource alive.
void handle_retain(handle *self);
void handle_drop(handle *self);

// Releases what R's collector has found unreachable, and what other libraries have returned.
void handles_release_collected(void);
