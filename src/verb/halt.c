// Ends a translated function's kernel from the host. Each run has a ticket, and its loops watch a
// word of the host's memory for that ticket or a later one. A copy to the device could not do this:
// the driver may queue it behind the very kernel that it is to stop.
#include "core/collector.h"
#include "core/stream.h"
#include "verb/entries.h"

static volatile uint64_t *words[MAX_DEVICES];

// The word's address, a new ticket, the bytes that arrays may take, and the multiprocessors.
SEXP r_halt_prepare(SEXP where) {
  static double tickets;
  device *dev = as_device(where);
  device_enter(dev);
  if (!words[dev->index]) {
    void *memory = NULL;
    DRIVER(dev, cuMemHostAlloc, (&memory, sizeof(uint64_t), CU_MEMHOSTALLOC_DEVICEMAP));
    words[dev->index] = memory;
    *words[dev->index] = 0;
  }
  double limit = (double)memory_limit(dev);
  SEXP result = Rf_allocVector(REALSXP, 4);
  REAL(result)[0] = (double)(uintptr_t)words[dev->index];
  REAL(result)[1] = ++tickets;
  REAL(result)[2] = limit;
  REAL(result)[3] = dev->multiprocessors;
  return result;
}

SEXP r_halt(SEXP where, SEXP ticket) {
  volatile uint64_t *word = words[as_device(where)->index];
  uint64_t number = (uint64_t)as_whole(ticket, "ticket", 0, MAX_LENGTH);
  if (word && number > *word)
    *word = number;
  return R_NilValue;
}

// Whether the device's current stream is done within so many seconds.
SEXP r_is_done_within(SEXP where, SEXP seconds) {
  device *dev = as_device(where);
  device_enter(dev);
  return Rf_ScalarLogical(stream_wait_for(dev->stream, Rf_asReal(seconds)));
}
