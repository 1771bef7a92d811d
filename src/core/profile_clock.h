// Times pieces of work on their devices, each between two events that are then used again.
#pragma once

#include "core/profile.h"

typedef struct {
  work_description what;
  // NULL for a compile. The stream may be gone, and its address only tells it from others.
  device *device;
  uintptr_t stream;
  // R's number for the call behind it.
  int call;
  // By system_seconds(). Both are NaN until the device has done the work.
  double start, seconds;
} piece;

// One piece is timed at once, on an entered device. Starting may fill in earlier ones of `all`.
void clock_start(const stream *queue, piece *all);
// It was the piece of this index. Gives the driver's status, and touches no R.
int clock_stop(size_t index);
// Moves the end of the piece that was stopped last to now, if its stream is still current.
void clock_prolong(void);
// Fills in the pieces whose work is done, on every device.
void clock_settle(piece *all);
// Releases the events. It touches no R.
void clock_close(void);
