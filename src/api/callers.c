#include "api/callers.h"

#include <dlfcn.h>
#include <stddef.h>
#include <unwind.h>

typedef struct {
  bool (*visit)(caller each, void *data);
  void *data;
} visitor;

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data) {
  const visitor *self = data;
  Dl_info info = {0};
  // A call that ends its function returns to the first byte of the next.
  dladdr((const void *)(_Unwind_GetIP(frame) - 1), &info);
  caller each = {info.dli_fname ? info.dli_fname : "", info.dli_sname ? info.dli_sname : ""};
  return self->visit(each, self->data) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void callers_visit(bool (*visit)(caller each, void *data), void *data) {
  _Unwind_Backtrace(visit_frame, &(visitor){visit, data});
}

// Where a function keeps its return address depends on the processor, so its frame is searched.
__attribute__((no_sanitize_address)) static _Unwind_Reason_Code
record_frame(struct _Unwind_Context *frame, void *data) {
  trail *self = data;
  const uintptr_t *slot = (const uintptr_t *)_Unwind_GetCFA(frame);
  const uintptr_t *lowest = self->length ? self->slots[self->length - 1] + 1 : self->frame;
  uintptr_t address = _Unwind_GetIP(frame);
  if (slot <= lowest || !address)
    return _URC_NO_REASON;
  while (--slot >= lowest && *slot != address) {
  }
  if (slot < lowest) {
    self->frame = NULL;
    return _URC_END_OF_STACK;
  }
  self->slots[self->length] = slot;
  self->addresses[self->length++] = address;
  return self->length < TRAIL_LENGTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void trail_record(trail *self, const void *frame) {
  *self = (trail){.frame = frame};
  _Unwind_Backtrace(record_frame, self);
}

// Each address that matches shows that the next slot is still in use.
__attribute__((no_sanitize_address)) bool trail_is_current(const trail *self, const void *frame) {
  bool is_same = self->frame == frame;
  for (int i = 0; is_same && i < self->length; i++)
    is_same = *self->slots[i] == self->addresses[i];
  return is_same;
}
