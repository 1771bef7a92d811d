#include "core/loan.h"

int loans_are_out;
static loan *_Atomic returned;

loan *loan_new(buffer *memory, size_t size) {
  loan *self = (loan *)R_Calloc(size, char);
  self->memory = memory;
  atomic_init(&self->holders, 1);
  handle_retain(&memory->base);
  memory->loans++;
  loans_are_out++;
  return self;
}

void loan_retain(loan *self) {
  self->holders++;
}

void loan_drop(loan *self) {
  if (--self->holders > 0)
    return;
  self->next_returned = returned;
  while (!atomic_compare_exchange_weak(&returned, &self->next_returned, self))
    ;
}

// The other library's work may still be running, on streams that we do not know.
static void settle(loan *self) {
  device *dev = self->memory->base.device, *previous = device_entered();
  if (device_enter_quietly(dev))
    TRY_DRIVER(dev, cuCtxSynchronize, ());
  if (previous && previous != dev)
    device_enter_quietly(previous);
  self->memory->loans--;
  loans_are_out--;
  handle_drop(&self->memory->base);
  R_Free(self);
}

void loans_settle(void) {
  for (loan *each = loans_are_out ? atomic_exchange(&returned, NULL) : NULL, *next; each;
       each = next) {
    next = each->next_returned;
    settle(each);
  }
}
