#include "code/capture.h"

#include "code/arrays.h"
#include "code/entries.h"
#include "core/recording.h"

#include <string.h>

// The graph that is being captured, and the last cell of its steps.
static SEXP open_graph, last_step;

static void release_graph(handle *base, bool usable) {
  graph *self = (graph *)base;
  if (usable && self->id)
    TRY_DRIVER(base->device, cuGraphExecDestroy, (self->id));
  for (int i = 0; i < self->kept_count; i++)
    handle_drop(self->kept[i]);
  R_Free(self->kept);
  R_Free(self->addresses);
}

const handle_kind graph_kind = {"graph", release_graph};

// The first cell of the handle's list is for the built graph's own use.
SEXP graph_steps(SEXP x) {
  return CDR(R_ExternalPtrProtected(x));
}

// A graph is on the device of its first step.
static graph *graph_on(device *dev) {
  graph *self = handle_get(open_graph, &graph_kind);
  if (!self->base.device)
    self->base.device = dev;
  device_check_same(self->base.device, dev);
  return self;
}

static void keep(handle *resource) {
  graph *self = graph_on(resource->device);
  for (int i = self->kept_count - 1; i >= 0; i--)
    if (self->kept[i] == resource)
      return;
  self->kept = R_Realloc(self->kept, (size_t)self->kept_count + 1, handle *);
  self->kept[self->kept_count++] = resource;
  handle_retain(resource);
}

static SEXP raw_copy(const void *bytes, size_t size) {
  SEXP x = Rf_allocVector(RAWSXP, (R_xlen_t)size);
  memcpy(RAW(x), bytes, size);
  return x;
}

static SEXP step_new(step_action action, int operands) {
  SEXP step = PROTECT(Rf_allocVector(VECSXP, STEP_OPERANDS + operands));
  SET_VECTOR_ELT(step, STEP_ACTION, raw_copy(&action, sizeof action));
  SET_VECTOR_ELT(step, STEP_WRITES, Rf_allocVector(LGLSXP, operands));
  UNPROTECT(1);
  return step;
}

static void step_set(SEXP step, int i, SEXP operand, bool written) {
  SET_VECTOR_ELT(step, STEP_OPERANDS + i, operand);
  LOGICAL(VECTOR_ELT(step, STEP_WRITES))[i] = written;
  if (!is_array(operand))
    return;
  SEXP held = array_value(array_behind(operand).array);
  if (value_of(value_source(held))->kind == VALUE_PENDING)
    refuse_in_capture("evaluate a pending array");
  graph_on(value_device(held));
}

static void step_add(SEXP step) {
  last_step = SETCDR(last_step, Rf_list1(step));
}

void capture_launch(const launch_plan *plan, const argument *arguments) {
  const kernel *function = plan->function;
  plan_check(plan);
  SEXP step = PROTECT(step_new((step_action){*plan, 0}, function->count));
  for (int i = 0; i < function->count; i++) {
    const argument *each = &arguments[i];
    const void *bytes = each->is_struct ? (const void *)RAW(each->given) : each->bytes;
    SEXP operand = each->is_array ? each->given : raw_copy(bytes, function->parameters[i].size);
    step_set(step, i, operand, each->is_output);
  }
  keep((handle *)function);
  graph_on(function->base.device)->prints |= function->prints;
  step_add(step);
  UNPROTECT(1);
}

void capture_copy(SEXP from, SEXP to) {
  size_t bytes = value_bytes(array_outline(from));
  if (is_array(to) && array_overlap(from, to) == OVERLAP_PART)
    raise_argument("A graph cannot copy between views that overlap. Copy by way of another array.");
  SEXP step = PROTECT(step_new((step_action){.bytes = bytes}, 2));
  step_set(step, 0, to, true);
  step_set(step, 1, from, false);
  step_add(step);
  UNPROTECT(1);
}

void capture_copy_to_address(SEXP from, CUdeviceptr to, handle *owner) {
  keep(owner);
  capture_copy(from, PROTECT(raw_copy(&to, sizeof to)));
  UNPROTECT(1);
}

typedef struct {
  SEXP array;
  bool is_written;
  CUdeviceptr address;
} exposure;

static SEXP expose(void *data) {
  exposure *self = data;
  self->address = array_expose(self->array, self->is_written, NULL);
  return R_NilValue;
}

static void reopen(void *data) {
  (void)data;
  capture_is_open = true;
}

CUdeviceptr capture_address(SEXP x, bool is_written) {
  SEXP step = PROTECT(step_new((step_action){0}, 1));
  step_set(step, 0, x, is_written);
  // Building the graph would do the same, and it changes no element.
  capture_is_open = false;
  exposure wanted = {x, is_written, 0};
  R_ExecWithCleanup(expose, &wanted, reopen, NULL);
  step_add(step);
  UNPROTECT(1);
  return wanted.address;
}

void capture_graph(SEXP x) {
  graph *inner = handle_get(x, &graph_kind);
  keep(&inner->base);
  graph_on(inner->base.device)->prints |= inner->prints;
  for (SEXP each = graph_steps(x); each != R_NilValue; each = CDR(each))
    step_add(CAR(each));
}

SEXP r_capture_begin(void) {
  refuse_in_capture("start another graph");
  stop_any_recording("captures a graph");
  SEXP x = PROTECT(handle_new(&graph_kind, sizeof(graph), NULL));
  last_step = Rf_list1(R_NilValue);
  R_SetExternalPtrProtected(x, last_step);
  R_PreserveObject(x);
  open_graph = x;
  capture_is_open = true;
  UNPROTECT(1);
  return x;
}

SEXP r_capture_end(void) {
  if (capture_is_open)
    R_ReleaseObject(open_graph);
  capture_is_open = false;
  return R_NilValue;
}

SEXP r_capture_is_open(void) {
  return Rf_ScalarLogical(capture_is_open);
}
