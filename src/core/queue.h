// The one way onto a stream. Launches, copies, transfers, graphs and the libraries' routines all
// pass queue_admit(), so whatever must see all work need watch nothing else.
#pragma once

#include "core/stream.h"

// Comes right before the routine of this name puts work on the stream.
void queue_admit(const stream *queue, const char *name);

#define QUEUE(queue, name, arguments) \
  (queue_admit(queue, #name), DRIVER((queue)->base.device, name, arguments))

// Neither does anything for no bytes.
void queue_copy(const stream *queue, CUdeviceptr to, CUdeviceptr from, size_t bytes);
void queue_zeros(const stream *queue, CUdeviceptr to, size_t bytes);
