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
