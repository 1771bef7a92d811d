// The driver copies ordinary memory slowly, on one thread. So each of our threads moves chunks
// through a pinned slot of its own, and converts them while the bus serves the others.
#include "core/transfer.h"

#include "api/system.h"
#include "core/entries.h"
#include "core/queue.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define SLOT_BYTES ((size_t)4 << 20)
#define MAX_THREADS 16
// Up to this size the driver takes a copy at once, without waiting for the stream.
#define DIRECT_BYTES ((size_t)32 << 10)

typedef struct {
  void *memory;
  // Each follows the last copy through one half of the slot, or for a download through all of it.
  CUevent done[2];
} slot;

typedef struct job job;

typedef struct {
  job *job;
  slot *slot;
  pthread_t thread;
  bool has_thread;
  int half, status;
  const char *routine;
  int64_t first_lost;
} worker;

struct job {
  transfer what;
  device *device;
  const char *from;
  char *to;
  atomic_llong next;
  atomic_bool stopped;
  int worker_count;
  worker workers[MAX_THREADS];
};

static slot slots[MAX_DEVICES][MAX_THREADS];
static bool slots_are_busy;

static int thread_limit(void) {
  int limit = system_cpus();
  SEXP option = Rf_GetOption1(Rf_install("cudar.threads"));
  int wanted = Rf_isNull(option) ? MAX_THREADS : (int)as_whole(option, "cudar.threads", 1, 1 << 20);
  if (getenv("_R_CHECK_PACKAGE_NAME_") || getenv("_R_CHECK_LIMIT_CORES_"))
    limit = limit < 2 ? limit : 2;
  limit = limit < wanted ? limit : wanted;
  return limit < MAX_THREADS ? limit : MAX_THREADS;
}

SEXP r_transfer_threads(void) {
  return Rf_ScalarInteger(thread_limit());
}

static bool record(worker *self, const char *routine, int status) {
  if (status != CUDA_SUCCESS) {
    self->status = status;
    self->routine = routine;
    self->job->stopped = true;
  }
  return status == CUDA_SUCCESS;
}

#define STEP(name, arguments) record(self, #name, TRY_DRIVER(self->job->device, name, arguments))

// Returns false when there is nothing more to move.
static bool move_chunk(worker *self) {
  job *task = self->job;
  const transfer *what = &task->what;
  size_t size = element_size(what->type);
  // An upload fills one half while the bus empties the other.
  size_t room = task->from ? SLOT_BYTES / 2 : SLOT_BYTES;
  int64_t count = (int64_t)(room / size), first = atomic_fetch_add(&task->next, count);
  if (first >= what->count || task->stopped)
    return false;
  count = count < what->count - first ? count : what->count - first;

  size_t host_offset = (size_t)first * element_size(what->host_type), bytes = (size_t)count * size;
  CUdeviceptr address = what->address + (size_t)first * size;
  void *memory = (char *)self->slot->memory + (size_t)self->half * room;
  CUevent done = self->slot->done[self->half];
  CUstream queue = what->stream->id;
  int64_t lost = -1;
  if (!STEP(cuEventSynchronize, (done)))
    return false;
  if (task->from) {
    lost = elements_convert(memory, what->type, task->from + host_offset, what->host_type, count);
    if (STEP(cuMemcpyHtoDAsync, (address, memory, bytes, queue)))
      STEP(cuEventRecord, (done, queue));
    self->half = !self->half;
  } else if (STEP(cuMemcpyDtoHAsync, (memory, address, bytes, queue)) &&
             STEP(cuEventRecord, (done, queue)) && STEP(cuEventSynchronize, (done))) {
    lost = elements_convert(task->to + host_offset, what->host_type, memory, what->type, count);
  }
  if (lost >= 0 && self->first_lost < 0)
    self->first_lost = first + lost;
  return true;
}

static void *work_on_thread(void *data) {
  worker *self = data;
  if (STEP(cuCtxSetCurrent, (self->job->device->context)))
    while (move_chunk(self))
      ;
  return NULL;
}

// R's thread is the first worker. If another cannot start, the rest do its share.
static SEXP work_on_r_thread(void *data) {
  job *self = data;
  for (worker *each = self->workers + 1; each < self->workers + self->worker_count; each++)
    each->has_thread = system_start_thread(&each->thread, work_on_thread, each);
  while (move_chunk(self->workers) && self->next < self->what.count)
    R_CheckUserInterrupt();
  return R_NilValue;
}

static void join_threads(void *data, Rboolean interrupted) {
  job *self = data;
  if (interrupted)
    self->stopped = true;
  for (int i = 0; i < self->worker_count; i++)
    if (self->workers[i].has_thread)
      pthread_join(self->workers[i].thread, NULL);
  slots_are_busy = false;
  queue_end(self->stopped);
}

// Does every wait that could be long here, where Ctrl-C is heard.
static void prepare(job *self) {
  device *dev = self->device;
  size_t bytes = (size_t)self->what.count * element_size(self->what.type);
  int wanted = bytes < 2 * SLOT_BYTES ? 1 : thread_limit();
  self->worker_count = bytes / SLOT_BYTES < (size_t)wanted ? (int)(bytes / SLOT_BYTES) : wanted;
  self->worker_count = self->worker_count > 1 ? self->worker_count : 1;
  if (self->to || bytes > SLOT_BYTES)
    stream_wait(self->what.stream);
  for (int i = 0; i < self->worker_count; i++) {
    slot *staging = &slots[dev->index][i];
    if (!staging->memory)
      DRIVER(dev, cuMemHostAlloc, (&staging->memory, SLOT_BYTES, 0));
    for (CUevent *done = staging->done; done < staging->done + 2; done++) {
      if (!*done)
        DRIVER(dev, cuEventCreate, (done, CU_EVENT_DISABLE_TIMING));
      event_wait(dev, *done);
    }
    self->workers[i] = (worker){.job = self, .slot = staging, .first_lost = -1};
  }
}

static work_description work_of(transfer what, bool goes_up) {
  size_t bytes = (size_t)what.count * element_size(what.type);
  return copy_work(goes_up ? "upload" : "download", what.address, 0, bytes);
}

static int64_t run(transfer what, const void *from, void *to) {
  job self = {.what = what, .device = what.stream->base.device, .from = from, .to = to};
  if (slots_are_busy)
    raise_argument("An event handler cannot start a transfer while another is running.");
  prepare(&self);
  SEXP continuation = PROTECT(R_MakeUnwindCont());
  queue_admit(what.stream, from ? "cuMemcpyHtoDAsync" : "cuMemcpyDtoHAsync", work_of(what, from));
  slots_are_busy = true;
  R_UnwindProtect(work_on_r_thread, &self, join_threads, &self, continuation);
  UNPROTECT(1);

  int64_t first_lost = -1;
  for (const worker *each = self.workers; each < self.workers + self.worker_count; each++) {
    status_check(self.device->backend, LIBRARY_DRIVER, each->routine, each->status);
    if (each->first_lost >= 0 && (first_lost < 0 || each->first_lost < first_lost))
      first_lost = each->first_lost;
  }
  return first_lost;
}

int64_t transfer_up(transfer what, const void *from) {
  size_t bytes = (size_t)what.count * element_size(what.type);
  if (bytes == 0)
    return -1;
  if (bytes > DIRECT_BYTES)
    return run(what, from, NULL);
  double converted[DIRECT_BYTES / sizeof(double)];
  int64_t lost = elements_convert(converted, what.type, from, what.host_type, what.count);
  QUEUE_AS(work_of(what, true), what.stream, cuMemcpyHtoDAsync,
           (what.address, converted, bytes, what.stream->id));
  return lost;
}

int64_t transfer_down(transfer what, void *to) {
  size_t host_bytes = (size_t)what.count * element_size(what.host_type);
  if (host_bytes == 0)
    return -1;
  // Most of the cost of filling a new vector is its page faults.
  if (host_bytes > SLOT_BYTES)
    system_prefer_huge_pages(to, host_bytes);
  return run(what, NULL, to);
}
