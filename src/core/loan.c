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
static void wait_for_context(device *dev) {
  device *previous = device_entered();
  if (device_enter_quietly(dev))
    TRY_DRIVER(dev, cuCtxSynchronize, ());
  if (previous && previous != dev)
    device_enter_quietly(previous);
}

void loans_settle(void) {
  const device *idle = NULL;
  loan *each = loans_are_out ? atomic_exchange(&returned, NULL) : NULL;
  while (each) {
    loan *next = each->next_returned;
    if (each->memory->base.device != idle)
      wait_for_context(each->memory->base.device);
    idle = each->memory->base.device;
    each->memory->loans--;
    loans_are_out--;
    handle_drop(&each->memory->base);
    R_Free(each);
    each = next;
  }
}
