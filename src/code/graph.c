// Builds a CUDA graph from captured steps, and replays it.
#include "code/arrays.h"
#include "code/capture.h"
#include "code/entries.h"
#include "code/output.h"
#include "core/entries.h"
#include "core/enum.h"
#include "core/queue.h"
#include "core/recording.h"

#include <string.h>

static buffer *buffer_of(SEXP array) {
  return handle_get(value_buffer(array_value(array)), &buffer_kind);
}

// `uses` is a pairlist with one cell for each array, tagged if a step writes to the array.
static SEXP note_use(SEXP uses, SEXP operand, bool written) {
  array_expose(operand, written, NULL);
  SEXP array = array_behind(operand).array, held = array_value(array), use = uses;
  while (use != R_NilValue && array_value(CAR(use)) != held)
    use = CDR(use);
  if (use == R_NilValue)
    use = uses = Rf_cons(array, uses);
  if (written)
    SET_TAG(use, R_DotsSymbol);
  return uses;
}

static void note_uses(SEXP x) {
  SEXP holder = R_ExternalPtrProtected(x);
  for (SEXP each = graph_steps(x); each != R_NilValue; each = CDR(each)) {
    SEXP writes = VECTOR_ELT(CAR(each), STEP_WRITES);
    for (int i = 0; i < LENGTH(writes); i++) {
      SEXP operand = VECTOR_ELT(CAR(each), STEP_OPERANDS + i);
      if (is_array(operand))
        SETCAR(holder, note_use(CAR(holder), operand, LOGICAL(writes)[i]));
    }
  }
}

static void note_addresses(graph *self, SEXP uses) {
  self->addresses = R_Calloc((size_t)Rf_length(uses) + 1, CUdeviceptr);
  for (int i = 0; uses != R_NilValue; uses = CDR(uses))
    self->addresses[i++] = buffer_of(CAR(uses))->address;
}

typedef struct {
  step_action action;
  void **operands;
  int count;
} bound_step;

static CUdeviceptr *address_of(SEXP operand) {
  CUdeviceptr *address = (CUdeviceptr *)R_alloc(1, sizeof *address);
  array_part part = array_behind(operand);
  *address = buffer_of(part.array)->address + part.offset;
  return address;
}

static bool is_work(const bound_step *self) {
  return self->action.plan.function || self->count == 2;
}

static bound_step bind_step(SEXP step) {
  int count = LENGTH(step) - STEP_OPERANDS;
  bound_step self = {.operands = (void **)R_alloc((size_t)count + 1, sizeof(void *)),
                     .count = count};
  memcpy(&self.action, RAW(VECTOR_ELT(step, STEP_ACTION)), sizeof self.action);
  for (int i = 0; i < count; i++) {
    SEXP operand = VECTOR_ELT(step, STEP_OPERANDS + i);
    self.operands[i] = is_array(operand) ? (void *)address_of(operand) : RAW(operand);
  }
  return self;
}

static int try_step(const bound_step *self, const stream *queue) {
  if (self->action.plan.function)
    return plan_try(&self->action.plan, queue, self->operands);
  CUdeviceptr to = *(CUdeviceptr *)self->operands[0], from = *(CUdeviceptr *)self->operands[1];
  if (!self->action.bytes || to == from)
    return CUDA_SUCCESS;
  return TRY_DRIVER(queue->base.device, cuMemcpyDtoDAsync,
                    (to, from, self->action.bytes, queue->id));
}

// Nothing can raise between the start and the end of the driver's capture.
static void instantiate(graph *self, const bound_step *steps, int count) {
  device *dev = self->base.device;
  DRIVER(dev, cuStreamBeginCapture, (dev->stream->id, CU_STREAM_CAPTURE_MODE_RELAXED));
  int status = CUDA_SUCCESS;
  const char *name = NULL;
  for (int i = 0; i < count && status == CUDA_SUCCESS; i++) {
    status = try_step(&steps[i], dev->stream);
    name = steps[i].action.plan.function ? "cuLaunchKernel" : "cuMemcpyDtoDAsync";
  }
  CUgraph captured = NULL;
  int ended = TRY_DRIVER(dev, cuStreamEndCapture, (dev->stream->id, &captured));
  int made = CUDA_SUCCESS;
  if (status == CUDA_SUCCESS && ended == CUDA_SUCCESS)
    made = TRY_DRIVER(dev, cuGraphInstantiateWithFlags, (&self->id, captured, 0));
  if (captured)
    TRY_DRIVER(dev, cuGraphDestroy, (captured));
  status_check(dev->backend, LIBRARY_DRIVER, name, status);
  status_check(dev->backend, LIBRARY_DRIVER, "cuStreamEndCapture", ended);
  status_check(dev->backend, LIBRARY_DRIVER, "cuGraphInstantiateWithFlags", made);
}

// Returns the number of steps.
SEXP r_graph_build(SEXP x) {
  graph *self = handle_get(x, &graph_kind);
  if (!self->base.device)
    self->base.device = device_current();
  note_uses(x);
  note_addresses(self, CAR(R_ExternalPtrProtected(x)));
  bound_step *steps = (bound_step *)R_alloc((size_t)Rf_length(graph_steps(x)) + 1, sizeof *steps);
  int count = 0;
  for (SEXP each = graph_steps(x); each != R_NilValue; each = CDR(each)) {
    steps[count] = bind_step(CAR(each));
    count += is_work(&steps[count]);
  }
  device_enter(self->base.device);
  instantiate(self, steps, count);
  return Rf_ScalarInteger(count);
}

typedef struct {
  const graph *graph;
  const stream *queue;
} replay;

static void enqueue(const void *data) {
  const replay *self = data;
  QUEUE(self->queue, cuGraphLaunch, (self->graph->id, self->queue->id));
}

SEXP r_graph_launch(SEXP x, SEXP on) {
  const graph *self = handle_get(x, &graph_kind);
  stop_any_recording("launches a cuda_graph");
  if (capture_is_open) {
    capture_graph(x);
    return enum_success();
  }
  device *dev = self->base.device;
  stream *queue = Rf_isNull(on) ? dev->stream : handle_get(on, &stream_kind);
  device_check_same(dev, queue->base.device);
  SEXP uses = CAR(R_ExternalPtrProtected(x));
  for (SEXP use = uses; use != R_NilValue; use = CDR(use))
    if (TAG(use) != R_NilValue)
      array_prepare_write(CAR(use));
  device_enter(dev);
  const CUdeviceptr *address = self->addresses;
  for (SEXP use = uses; use != R_NilValue; use = CDR(use))
    if (buffer_use(buffer_of(CAR(use)), queue) != *address++)
      raise_handle("R has copied one of this graph's arrays, as it may after structure() or "
                   "`attr<-`. Capture the graph again, with cuda_array(x) in the array's place.");
  if (self->prints)
    output_pass_on(queue, enqueue, &(replay){self, queue});
  else
    enqueue(&(replay){self, queue});
  return enum_success();
}

// This lets go of the arrays too.
SEXP r_graph_free(SEXP x) {
  SEXP status = r_handle_close(x);
  R_SetExternalPtrProtected(x, R_NilValue);
  return status;
}
