// Addresses for other libraries, and the wait for what they have written.
#include "array/array.h"
#include "array/view.h"
#include "core/recording.h"
#include "foreign/dlpack.h"
#include "foreign/entries.h"

static bool has_foreign_writers[MAX_DEVICES];

void foreign_admit(void) {
  refuse_in_capture("hand an array to another library");
  stop_any_recording("hands an array to another library");
}

void foreign_note(const device *dev) {
  has_foreign_writers[dev->index] = true;
}

// Addresses have fewer than 53 bits, so a double holds one.
SEXP r_foreign_address(SEXP x) {
  foreign_admit();
  CUdeviceptr address = array_expose(x, true, NULL);
  device *dev = array_watch(x)->base.device;
  foreign_note(dev);
  stream_wait(dev->stream);
  return Rf_ScalarReal((double)address);
}

SEXP r_foreign_stream(void) {
  foreign_admit();
  device_enter(device_current());
  return Rf_ScalarReal((double)(uintptr_t)device_current()->stream->id);
}

// For the device of an array, or with NULL the current one.
SEXP r_foreign_wait(SEXP x) {
  device *dev = Rf_isNull(x) ? device_current() : value_device(array_outline(x));
  if (has_foreign_writers[dev->index]) {
    device_enter(dev);
    // The driver would wait for ours too, but deaf to Ctrl-C.
    streams_wait(dev);
    DRIVER(dev, cuCtxSynchronize, ());
    watched_changes++;
  }
  return R_NilValue;
}
