// A module's __device__ and __constant__ variables. No stream is remembered for them, so a read or
// a write comes after the work on every stream.
#include "code/arrays.h"
#include "code/capture.h"
#include "code/entries.h"
#include "core/enum.h"
#include "core/queue.h"
#include "core/recording.h"

typedef struct {
  module *owner;
  CUdeviceptr address;
  size_t bytes;
  element_type type;
  int64_t length;
} variable;

// The address is 0 if the module has no such variable.
static variable find_variable(SEXP x, SEXP symbol, SEXP type) {
  variable self = {.owner = module_enter(x), .type = as_parameter_type(type)};
  device *dev = self.owner->base.device;
  const char *name = as_string(symbol, "name");
  int status =
      TRY_DRIVER(dev, cuModuleGetGlobal, (&self.address, &self.bytes, self.owner->id, name));
  if (status == CUDA_ERROR_NOT_FOUND || !*name)
    return (variable){.owner = self.owner};
  status_check(dev->backend, LIBRARY_DRIVER, "cuModuleGetGlobal", status);
  if (self.bytes % element_size(self.type) != 0)
    raise_argument(text("The variable has %zu bytes, which is no whole number of the type %s.",
                        self.bytes, element_name(self.type)));
  self.length = (int64_t)(self.bytes / element_size(self.type));
  return self;
}

static void copy_in_order(device *dev, CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  stream_follow_all(dev->stream);
  queue_copy(dev->stream, to, from, bytes);
}

// NULL if there is no such variable.
SEXP r_variable_length(SEXP x, SEXP symbol, SEXP type) {
  variable self = find_variable(x, symbol, type);
  return self.address ? scalar_length(self.length) : R_NilValue;
}

// With `bits`, 64-bit integers come as an integer64.
SEXP r_variable_read(SEXP x, SEXP symbol, SEXP type, SEXP bits) {
  refuse_in_capture("read a variable");
  stop_any_recording("reads a module's variable");
  variable self = find_variable(x, symbol, type);
  device *dev = self.owner->base.device;
  SEXP copy = PROTECT(value_allocate(dev, self.type, self.length));
  copy_in_order(dev, value_address(copy), self.address, self.bytes);
  element_type host_type = element_host_type(self.type, Rf_asLogical(bits));
  SEXP result = value_download(copy, host_type, 0, self.length);
  handle_close(value_contents(copy));
  UNPROTECT(1);
  return result;
}

SEXP r_variable_write(SEXP x, SEXP symbol, SEXP type, SEXP from) {
  stop_any_recording("sets a module's variable");
  variable self = find_variable(x, symbol, type);
  device *dev = self.owner->base.device;
  check_fills(from, self.type, self.length, "`value`", "the variable");
  if (capture_is_open && is_array(from)) {
    capture_copy_to_address(from, self.address, &self.owner->base);
    return enum_success();
  }
  SEXP source =
      PROTECT(is_array(from) ? array_value(from) : value_upload(dev, from, self.type, "`value`"));
  device_check_same(dev, value_device(source));
  copy_in_order(dev, self.address, value_address(source), self.bytes);
  if (!is_array(from))
    handle_close(value_contents(source));
  // So that later work on any stream sees the value.
  stream_wait(dev->stream);
  UNPROTECT(1);
  return enum_success();
}
