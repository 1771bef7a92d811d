#include "core/profile_clock.h"

#include "api/system.h"

// Finished pairs are collected when this many are in use, or twice as many as were left last time.
// Nothing waits for the device, so a profile does not change what overlaps.
#define FEW_PAIRS 256

typedef struct {
  CUevent start, end;
  size_t piece;
} event_pair;

typedef struct {
  device *device;
  // An event whose time on the host's clock is known.
  CUevent origin;
  double origin_seconds;
  // Those in use come first.
  event_pair *pairs;
  size_t used, room, collect_at;
} device_clock;

static device_clock clocks[MAX_DEVICES];
// Of the piece that was started last.
static device_clock *latest;
static CUstream latest_stream;

// On a stream of its own, where it waits for no work.
static void set_origin(device_clock *self) {
  device *dev = self->device;
  if (!self->origin)
    DRIVER(dev, cuEventCreate, (&self->origin, 0));
  CUstream idle = NULL;
  DRIVER(dev, cuStreamCreateWithPriority, (&idle, CU_STREAM_NON_BLOCKING, 0));
  int status = TRY_DRIVER(dev, cuEventRecord, (self->origin, idle));
  int waited = TRY_DRIVER(dev, cuEventSynchronize, (self->origin));
  double now = system_seconds();
  TRY_DRIVER(dev, cuStreamDestroy, (idle));
  status_check(dev->backend, LIBRARY_DRIVER, "cuEventRecord", status);
  status_check(dev->backend, LIBRARY_DRIVER, "cuEventSynchronize", waited);
  self->origin_seconds = now;
}

static double seconds_between(device *dev, CUevent start, CUevent end) {
  float milliseconds = 0;
  DRIVER(dev, cuEventElapsedTime, (&milliseconds, start, end));
  return milliseconds / 1000.0;
}

static void collect_finished(device_clock *self, piece *all) {
  device *dev = self->device;
  for (size_t i = self->used; i-- > 0;) {
    event_pair pair = self->pairs[i];
    if (!query_is_done(dev, "cuEventQuery", TRY_DRIVER(dev, cuEventQuery, (pair.end))))
      continue;
    all[pair.piece].start = self->origin_seconds + seconds_between(dev, self->origin, pair.start);
    all[pair.piece].seconds = seconds_between(dev, pair.start, pair.end);
    self->pairs[i] = self->pairs[--self->used];
    self->pairs[self->used] = pair;
  }
  self->collect_at = 2 * self->used;
}

static event_pair *spare_pair(device_clock *self) {
  if (self->used == self->room) {
    self->pairs = R_Realloc(self->pairs, self->room + FEW_PAIRS, event_pair);
    for (int i = 0; i < FEW_PAIRS; i++)
      self->pairs[self->room++] = (event_pair){0};
  }
  event_pair *pair = &self->pairs[self->used];
  if (!pair->start)
    DRIVER(self->device, cuEventCreate, (&pair->start, 0));
  if (!pair->end)
    DRIVER(self->device, cuEventCreate, (&pair->end, 0));
  return pair;
}

void clock_start(const stream *queue, piece *all) {
  device_clock *self = &clocks[queue->base.device->index];
  self->device = queue->base.device;
  latest = NULL;
  if (self->origin_seconds == 0)
    set_origin(self);
  if (self->used >= FEW_PAIRS && self->used >= self->collect_at)
    collect_finished(self, all);
  const event_pair *pair = spare_pair(self);
  DRIVER(self->device, cuEventRecord, (pair->start, queue->id));
  latest = self;
  latest_stream = queue->id;
}

int clock_stop(size_t index) {
  event_pair *pair = &latest->pairs[latest->used];
  int status = TRY_DRIVER(latest->device, cuEventRecord, (pair->end, latest_stream));
  pair->piece = index;
  latest->used += status == CUDA_SUCCESS;
  return status;
}

void clock_prolong(void) {
  if (latest && latest->used && latest->device->stream->id == latest_stream)
    DRIVER(latest->device, cuEventRecord, (latest->pairs[latest->used - 1].end, latest_stream));
}

void clock_settle(piece *all) {
  latest = NULL;
  for (device_clock *self = clocks; self < clocks + MAX_DEVICES; self++) {
    if (self->used) {
      device_enter(self->device);
      collect_finished(self, all);
    }
  }
}

static void destroy(const device *dev, CUevent event) {
  if (event)
    TRY_DRIVER(dev, cuEventDestroy, (event));
}

void clock_close(void) {
  for (device_clock *self = clocks; self < clocks + MAX_DEVICES; self++) {
    if (self->device && device_enter_quietly(self->device)) {
      destroy(self->device, self->origin);
      for (size_t i = 0; i < self->room; i++) {
        destroy(self->device, self->pairs[i].start);
        destroy(self->device, self->pairs[i].end);
      }
    }
    R_Free(self->pairs);
    *self = (device_clock){0};
  }
  latest = NULL;
}
