#include "core/handle.h"

#include "core/device.h"
#include "core/entries.h"
#include "core/enum.h"
#include "core/loan.h"

#include <stdlib.h>

static handle *collected;
static int live_count;

static SEXP handle_tag(void) {
  static SEXP tag;
  return tag ? tag : (tag = Rf_install("cudar_handle"));
}

// The collector can run at any allocation, so this only queues.
static void finalize(SEXP x) {
  handle *self = R_ExternalPtrAddr(x);
  if (!self)
    return;
  R_ClearExternalPtr(x);
  self->next_collected = collected;
  collected = self;
}

SEXP handle_new(const handle_kind *kind, size_t size, device *dev) {
  SEXP x = PROTECT(R_MakeExternalPtr(NULL, handle_tag(), R_NilValue));
  R_RegisterCFinalizerEx(x, finalize, FALSE);
  handle *self = (handle *)R_Calloc(size, char);
  *self = (handle){.kind = kind, .device = dev, .references = 1};
  R_SetExternalPtrAddr(x, self);
  live_count++;
  UNPROTECT(1);
  return x;
}

static bool is_handle(SEXP x) {
  return TYPEOF(x) == EXTPTRSXP && R_ExternalPtrTag(x) == handle_tag();
}

void *handle_peek(SEXP x, const handle_kind *kind) {
  handle *self = is_handle(x) ? R_ExternalPtrAddr(x) : NULL;
  return self && self->kind == kind && !self->closed ? self : NULL;
}

void *handle_get(SEXP x, const handle_kind *kind) {
  handle *self = handle_peek(x, kind);
  if (self)
    return self;
  if (!is_handle(x))
    raise_handle(text("Expected a %s, not %s.", kind->noun, text_describe(x)));
  self = R_ExternalPtrAddr(x);
  if (!self)
    raise_handle(text("This %s was saved by another R process. Make a new one.", kind->noun));
  if (self->kind != kind)
    raise_handle(text("Expected a %s, not a %s.", kind->noun, self->kind->noun));
  raise_handle(text("This %s has been freed.", kind->noun));
}

void handle_retain(handle *self) {
  self->references++;
}

void handle_drop(handle *self) {
  if (--self->references > 0)
    return;
  device *previous = device_entered();
  self->kind->release(self, !self->device || device_enter_quietly(self->device));
  if (previous && previous != device_entered())
    device_enter_quietly(previous);
  live_count--;
  if (self->collected)
    R_Free(self);
}

void handle_close(SEXP x) {
  handle *self = R_ExternalPtrAddr(x);
  if (!self || self->closed)
    return;
  self->closed = true;
  handle_drop(self);
}

void handles_release_collected(void) {
  loans_settle();
  while (collected) {
    handle *self = collected;
    collected = self->next_collected;
    self->collected = true;
    if (!self->closed)
      handle_drop(self);
    else if (self->references == 0)
      R_Free(self);
  }
}

SEXP r_handle_close(SEXP x) {
  if (!is_handle(x))
    raise_argument(text("Cannot free %s.", text_describe(x)));
  handle_close(x);
  return enum_success();
}

// The device of a live handle, or NULL.
SEXP r_handle_device(SEXP x) {
  const handle *self = is_handle(x) ? R_ExternalPtrAddr(x) : NULL;
  return self && !self->closed && self->device ? device_to_r(self->device) : R_NilValue;
}

SEXP r_handle_count(void) {
  handles_release_collected();
  return Rf_ScalarInteger(live_count);
}
