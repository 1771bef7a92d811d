// Copies between R's memory and a device, converting elements on the way.
#pragma once

#include "core/element.h"
#include "core/stream.h"

typedef struct {
  stream *stream;
  CUdeviceptr address;
  element_type type;
  element_type host_type;
  int64_t count;
} transfer;

// Both return the index of the first element that did not convert exactly, or -1. An upload has
// read all of `from` when it returns, though the device may still be receiving it.
int64_t transfer_up(transfer what, const void *from);
int64_t transfer_down(transfer what, void *to);
