// The one way onto a stream. Launches, copies, transfers, graphs and the libraries' routines all
// pass queue_admit(), so whatever must see all work need watch nothing else.
#pragma once

#include "core/profile.h"

// True while the driver captures a stream. What is queued then does not run, and is not timed.
extern bool queue_is_captured;

// Comes right before this routine puts the work on the stream. In a profile it runs R code.
void queue_admit(const stream *queue, const char *routine, work_description what);

// Comes right after, with the routine's status, which it gives back.
static inline int queue_end(int status) {
  if (work_is_observed && !queue_is_captured)
    profile_end(status);
  return status;
}

#define QUEUE_CALL(what, queue, library, table, name, arguments) \
  (queue_admit(queue, #name, what), \
   status_check((queue)->base.device->backend, library, #name, \
                queue_end(TRY((queue)->base.device->backend, table, name, arguments))))

// For the driver's routines. The first has the work's description, and the second guesses it.
#define QUEUE_AS(what, queue, name, arguments) \
  QUEUE_CALL(what, queue, LIBRARY_DRIVER, driver, name, arguments)
#define QUEUE(queue, name, arguments) QUEUE_AS(driver_work(#name), queue, name, arguments)

// For another library's, on the device's current stream.
#define QUEUE_LIBRARY(device, library, table, name, arguments) \
  (backend_open((device)->backend, library), \
   QUEUE_CALL(((work_description){WORK_LIBRARY, #name, 0}), (device)->stream, library, table, \
              name, arguments))

work_description driver_work(const char *routine);
// An address on the host is 0.
work_description copy_work(const char *name, CUdeviceptr to, CUdeviceptr from, size_t bytes);

// Neither does anything for no bytes.
void queue_copy(const stream *queue, CUdeviceptr to, CUdeviceptr from, size_t bytes);
void queue_zeros(const stream *queue, CUdeviceptr to, size_t bytes);
