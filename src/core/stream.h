// Streams, and the waits that answer Ctrl-C.
#pragma once

#include "core/pool.h"

struct stream {
  handle base;
  CUstream id;
  stream *next;
  spare_blocks spare;
};

extern const handle_kind stream_kind;

// True while cuda_graph() runs its code. Launches and copies are then noted instead of queued, and
// other work on a device is refused.
extern bool capture_is_open;
// `action` completes "Cannot ... inside cuda_graph()".
void refuse_in_capture(const char *action);

// Every stream that is not yet released, on any device, follows by `next`.
const stream *streams_first(void);
void stream_create_default(device *dev);
// Later work on `self` waits for the work now queued on `other`. The host does not wait.
void stream_follow(stream *self, const stream *other);
void stream_follow_all(stream *self);

// Whether a query's status means done. "Not ready" is an answer; any other failure is raised.
bool query_is_done(device *dev, const char *routine, int status);
bool stream_is_done(const stream *self);
void stream_wait(stream *self);
// False if the stream is still at work after this long.
bool stream_wait_for(stream *self, double seconds);
// Also lets the driver print kernels' output and return released memory, which polling does not.
void stream_synchronize(stream *self);
void streams_wait(device *dev);
void event_wait(device *dev, CUevent event);
