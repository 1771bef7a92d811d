// One launch of a translated function.
#include "api/system.h"
#include "array/consume.h"
#include "code/geometry.h"
#include "core/profile.h"
#include "translate/run.h"

#include <string.h>

// The kernel's parameters before those of the function's inputs.
#define OWN_PARAMETERS 3

// A copy to the device could not stop a kernel, since the driver may queue it behind that kernel.
run_signals *signals_of(device *dev) {
  static run_signals *signals[MAX_DEVICES];
  if (!signals[dev->index]) {
    void *memory = NULL;
    DRIVER(dev, cuMemHostAlloc, (&memory, sizeof(run_signals), CU_MEMHOSTALLOC_DEVICEMAP));
    signals[dev->index] = memset(memory, 0, sizeof(run_signals));
  }
  return signals[dev->index];
}

static void allocate_part(SEXP x, int part, element_type type, double length) {
  if (length > (double)MAX_LENGTH)
    raise_argument(
        text("An array has at most 2^52 elements, and the results would be %g.", length));
  if (Rf_isNull(VECTOR_ELT(x, part)))
    SET_VECTOR_ELT(x, part, value_allocate(run_of(x)->device, type, (int64_t)length));
}

static CUdeviceptr part_address(SEXP x, int part) {
  return Rf_isNull(VECTOR_ELT(x, part)) ? 0 : value_address(VECTOR_ELT(x, part));
}

void batch_launch(SEXP x) {
  run *self = run_of(x);
  batch_fields *batch = &self->batch;
  int64_t threads = divide_up((int64_t)batch->count * batch->lanes, 32) * 32;
  allocate_part(x, RUN_OUT, self->type, (double)self->count * batch->width);
  if (self->has_names)
    allocate_part(x, RUN_NAMES, TYPE_INTEGER, (double)self->count * (batch->width + 1.0));
  int64_t owners = threads / batch->lanes;
  allocate_part(x, RUN_SCRATCH, TYPE_DOUBLE, (double)owners * (double)batch->cells);
  SET_VECTOR_ELT(x, RUN_REPORT, value_zeros(self->device, TYPE_RAW, sizeof(element_report)));

  const kernel *function = handle_get(VECTOR_ELT(x, RUN_KERNEL), &kernel_kind);
  R_xlen_t bytes = function->count * (R_xlen_t)(sizeof(void *) + sizeof(uint64_t));
  void **parameters =
      (void **)RAW(SET_VECTOR_ELT(x, RUN_PARAMETERS, Rf_allocVector(RAWSXP, bytes)));
  uint64_t *words = (uint64_t *)(parameters + function->count);
  for (int i = 0; i < function->count; i++)
    parameters[i] = i == 0 ? (void *)batch : &words[i];
  for (int i = OWN_PARAMETERS; i < function->count; i++) {
    SEXP given = VECTOR_ELT(VECTOR_ELT(x, RUN_ARGUMENTS), i - OWN_PARAMETERS);
    if (function->parameters[i].passing != PASS_VALUE)
      words[i] = value_address(given);
    else if (function->parameters[i].type == TYPE_DOUBLE)
      memcpy(&words[i], &(double){Rf_asReal(given)}, sizeof(double));
    else
      memcpy(&words[i], &(int){Rf_asInteger(given)}, sizeof(int));
  }
  words[1] = part_address(x, RUN_OUT);
  words[2] = part_address(x, RUN_NAMES);
  batch->scratch = part_address(x, RUN_SCRATCH);
  batch->report = part_address(x, RUN_REPORT);
  signals_of(self->device)->reached = 0;
  // Small blocks spread few threads over all the multiprocessors.
  bool are_few = threads < 4 * (int64_t)ELEMENT_THREADS * self->device->multiprocessors;
  int64_t block = are_few ? 32 : ELEMENT_THREADS;
  geometry layout = {{divide_up(threads, block), 1, 1}, {block, 1, 1}, 0};
  if (self->device->backend->defer)
    self->device->backend->defer(function->id);
  geometry_launch(&layout, function, self->device->stream, parameters);
}

bool batch_wait_for(SEXP x, double seconds) {
  device *dev = run_of(x)->device;
  if (!dev->backend->resume)
    return stream_wait_for(dev->stream, seconds);
  double end = system_seconds() + seconds;
  do {
    int status = dev->backend->resume((void **)RAW(VECTOR_ELT(x, RUN_PARAMETERS)));
    if (is_profiling && status != STATUS_LOST)
      profile_prolong(((kernel *)handle_get(VECTOR_ELT(x, RUN_KERNEL), &kernel_kind))->label);
    if (status == STATUS_LOST) {
      // It gets as long again, or else one that is disturbed at each turn would never end.
      end += system_seconds() - run_of(x)->began;
      batch_launch(x);
    } else if (query_is_done(dev, "cuLaunchKernel", status)) {
      return true;
    }
    R_CheckUserInterrupt();
  } while (system_seconds() < end);
  return false;
}

element_report batch_finish(SEXP x) {
  element_report report;
  value_read(VECTOR_ELT(x, RUN_REPORT), 0, sizeof report, TYPE_RAW, &report);
  for (int part = RUN_REPORT; part <= RUN_SCRATCH; part++) {
    value_release(VECTOR_ELT(x, part));
    SET_VECTOR_ELT(x, part, R_NilValue);
  }
  return report;
}
