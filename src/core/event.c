#include "core/entries.h"
#include "core/enum.h"
#include "core/recording.h"
#include "core/stream.h"

typedef struct {
  handle base;
  CUevent id;
  bool recorded;
} event;

static void release_event(handle *base, bool usable) {
  const event *self = (event *)base;
  if (usable && self->id)
    TRY_DRIVER(base->device, cuEventDestroy, (self->id));
}

static const handle_kind event_kind = {"CUDA event", release_event};

static event *enter_event(SEXP x) {
  event *self = handle_get(x, &event_kind);
  device_enter(self->base.device);
  return self;
}

// NULL means the current stream of the event's device.
static stream *stream_for(const event *self, SEXP x) {
  stream *result = Rf_isNull(x) ? self->base.device->stream : handle_get(x, &stream_kind);
  device_check_same(self->base.device, result->base.device);
  return result;
}

SEXP r_event_new(void) {
  device *dev = device_current();
  device_enter(dev);
  SEXP x = PROTECT(handle_new(&event_kind, sizeof(event), dev));
  event *self = handle_get(x, &event_kind);
  DRIVER(dev, cuEventCreate, (&self->id, 0));
  UNPROTECT(1);
  return x;
}

SEXP r_event_record(SEXP x, SEXP on) {
  refuse_in_capture("record an event");
  stop_any_recording("records an event");
  event *self = enter_event(x);
  DRIVER(self->base.device, cuEventRecord, (self->id, stream_for(self, on)->id));
  self->recorded = true;
  return enum_success();
}

// Records the point at which every stream of the device has done the work now queued.
SEXP r_event_record_all(SEXP x) {
  stream_follow_all(enter_event(x)->base.device->stream);
  return r_event_record(x, R_NilValue);
}

SEXP r_event_precede(SEXP x, SEXP follower) {
  const event *self = enter_event(x);
  DRIVER(self->base.device, cuStreamWaitEvent, (stream_for(self, follower)->id, self->id, 0));
  return enum_success();
}

SEXP r_event_is_done(SEXP x) {
  const event *self = enter_event(x);
  int status = TRY_DRIVER(self->base.device, cuEventQuery, (self->id));
  return Rf_ScalarLogical(query_is_done(self->base.device, "cuEventQuery", status));
}

SEXP r_event_wait(SEXP x) {
  const event *self = enter_event(x);
  event_wait(self->base.device, self->id);
  return enum_success();
}

SEXP r_event_elapsed(SEXP from, SEXP to) {
  const event *start = enter_event(from), *end = enter_event(to);
  device *dev = end->base.device;
  device_check_same(start->base.device, dev);
  if (!start->recorded || !end->recorded)
    raise_argument("Record both events with cuda_event_record() first.");
  event_wait(dev, start->id);
  event_wait(dev, end->id);
  float milliseconds = 0;
  DRIVER(dev, cuEventElapsedTime, (&milliseconds, start->id, end->id));
  return Rf_ScalarReal(milliseconds / 1000.0);
}
