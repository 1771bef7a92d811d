// A full reduction: one kernel, which writes its answers straight into the host's memory.
#include "array/consume.h"
#include "array/entries.h"
#include "core/array.h"

#include <string.h>

// The grid depends on the length alone, so that a sum has the same bits on every device.
#define MAX_BLOCKS 4096
// The same as in inst/kernels/reducers.h.
#define ANSWERS 3
#define REDUCER_BYTES 24
// A kernel whose wait was interrupted answers later, so the next ones use other slots.
#define SLOTS 256

static double *next_slot(device *dev) {
  static double *slots[MAX_DEVICES];
  static size_t turn;
  if (!slots[dev->index]) {
    void *memory = NULL;
    DRIVER(dev, cuMemHostAlloc,
           (&memory, sizeof(double) * ANSWERS * SLOTS, CU_MEMHOSTALLOC_DEVICEMAP));
    slots[dev->index] = memory;
  }
  return slots[dev->index] + ANSWERS * (turn++ % SLOTS);
}

// A count of finished blocks, then each block's reducer.
static SEXP scratch_new(device *dev, int64_t blocks) {
  SEXP scratch = PROTECT(buffer_new(dev, 8 + (size_t)blocks * REDUCER_BYTES));
  DRIVER(dev, cuMemsetD8Async, (buffer_address(scratch), 0, 8, dev->stream->id));
  UNPROTECT(1);
  return scratch;
}

SEXP r_reduce(SEXP array, SEXP consumer, SEXP skip_missing) {
  SEXP x = PROTECT(value_source(array_value(array)));
  device *dev = value_device(x);
  device_enter(dev);
  int64_t length = value_of(x)->length;
  int64_t blocks = divide_up(length + 1, (int64_t)THREADS * ELEMENTS_PER_THREAD * 4);
  blocks = blocks < MAX_BLOCKS ? blocks : MAX_BLOCKS;
  SEXP scratch = PROTECT(blocks > 1 ? scratch_new(dev, blocks) : R_NilValue);
  const double *slot = next_slot(dev);
  consumption job = {.consumer = Rf_install(as_string(consumer, "consumer")),
                     .layout = {{blocks, 1, 1}, {length > THREADS ? THREADS : 32, 1, 1}},
                     .expressions = {x},
                     .count = 1,
                     .words = {(uint64_t)length, Rf_asLogical(skip_missing) == TRUE,
                               blocks > 1 ? buffer_address(scratch) : 0, (uintptr_t)slot}};
  consume(&job);
  if (blocks > 1)
    handle_close(scratch);
  SEXP answers = PROTECT(Rf_allocVector(REALSXP, ANSWERS));
  stream_wait(dev->stream);
  memcpy(REAL(answers), slot, sizeof(double) * ANSWERS);
  UNPROTECT(3);
  return answers;
}
