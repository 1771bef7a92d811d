// A full reduction: one kernel, which writes its answers straight into the host's memory.
#include "api/system.h"
#include "array/array.h"
#include "array/consume.h"
#include "array/entries.h"
#include "array/operator.h"

#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

// The grid depends on the length alone, so that a sum has the same bits on every device.
#define MAX_BLOCKS 4096
// The same as in inst/kernels/reducers.h.
#define ANSWERS 3
#define REDUCER_BYTES 24
// A kernel whose wait was interrupted answers later, so the next ones use other slots.
#define SLOTS 256

// Watching the slot is a few microseconds quicker than asking the driver, and is done this long.
#define WATCH_SECONDS 1e-4

// The same as in inst/kernels/consumers/reduce.h.
typedef struct {
  double answers[ANSWERS];
  atomic_int is_filled;
} slot;

static slot *next_slot(device *dev) {
  static slot *slots[MAX_DEVICES];
  static size_t turn;
  if (!slots[dev->index]) {
    void *memory = NULL;
    DRIVER(dev, cuMemHostAlloc, (&memory, sizeof(slot) * SLOTS, CU_MEMHOSTALLOC_DEVICEMAP));
    slots[dev->index] = memory;
  }
  slot *next = &slots[dev->index][turn++ % SLOTS];
  next->is_filled = 0;
  return next;
}

static void wait_for(const slot *self, stream *queue) {
  double end = system_seconds() + WATCH_SECONDS;
  while (!self->is_filled && system_seconds() < end)
    ;
  if (!self->is_filled)
    stream_wait(queue);
}

// A count of finished blocks, then each block's reducer.
static SEXP scratch_new(device *dev, int64_t blocks) {
  SEXP scratch = PROTECT(buffer_new(dev, 8 + (size_t)blocks * REDUCER_BYTES));
  DRIVER(dev, cuMemsetD8Async, (buffer_address(scratch), 0, 8, dev->stream->id));
  UNPROTECT(1);
  return scratch;
}

static const double *reduce(SEXP array, const char *consumer, bool skip_missing) {
  SEXP x = PROTECT(value_source(array_value(array)));
  device *dev = value_device(x);
  device_enter(dev);
  int64_t length = value_of(x)->length;
  int64_t blocks = divide_up(length + 1, (int64_t)THREADS * ELEMENTS_PER_THREAD * 4);
  blocks = blocks < MAX_BLOCKS ? blocks : MAX_BLOCKS;
  SEXP scratch = PROTECT(blocks > 1 ? scratch_new(dev, blocks) : R_NilValue);
  slot *result = next_slot(dev);
  consumption job = {.consumer = Rf_install(consumer),
                     .layout = {{blocks, 1, 1}, {length > THREADS ? THREADS : 32, 1, 1}},
                     .expressions = {x},
                     .count = 1,
                     .words = {(uint64_t)length, skip_missing,
                               blocks > 1 ? buffer_address(scratch) : 0, (uintptr_t)result}};
  consume(&job);
  if (blocks > 1)
    handle_close(scratch);
  wait_for(result, dev->stream);
  UNPROTECT(2);
  return result->answers;
}

SEXP r_reduce(SEXP x, SEXP consumer, SEXP na_rm) {
  SEXP answers = PROTECT(Rf_allocVector(REALSXP, ANSWERS));
  memcpy(REAL(answers), reduce(x, as_string(consumer, "consumer"), as_flag(na_rm, "na.rm")),
         sizeof(double) * ANSWERS);
  UNPROTECT(1);
  return answers;
}

// As in base R, a sum of integers is an integer if it fits in one.
SEXP r_reduce_sum(SEXP x, SEXP na_rm) {
  if (!is_array(x))
    no_kernel("The values are not on a device.");
  bool is_whole = number_type(x) >= TYPE_INTEGER;
  double sum = reduce(x, "reduce<total>", as_flag(na_rm, "na.rm"))[0];
  if (!is_whole || fabs(sum) > INT_MAX)
    return Rf_ScalarReal(sum);
  return Rf_ScalarInteger(isnan(sum) ? NA_INTEGER : (int)sum);
}
