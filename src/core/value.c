#include "core/value.h"

#include "core/entries.h"
#include "core/host.h"
#include "core/loan.h"
#include "core/queue.h"
#include "core/recording.h"
#include "core/transfer.h"

#include <string.h>

SEXP value_new(value what, size_t size, SEXP contents) {
  if (what.kind == VALUE_PENDING)
    refuse_in_capture("compute with an array");
  PROTECT(contents);
  SEXP storage = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size));
  memset(RAW(storage), 0, size);
  memcpy(RAW(storage), &what, sizeof what);
  SEXP x = R_MakeExternalPtr(RAW(storage), storage, contents);
  UNPROTECT(2);
  return x;
}

SEXP value_from_buffer(SEXP x, element_type type, int64_t length) {
  const buffer *memory = handle_get(x, &buffer_kind);
  value what = {.kind = VALUE_STORED, .type = type, .length = length};
  what.device = memory->base.device;
  return value_new(what, sizeof what, x);
}

SEXP value_allocate(device *dev, element_type type, int64_t length) {
  device_enter(dev);
  return value_from_buffer(buffer_new(dev, (size_t)length * element_size(type)), type, length);
}

SEXP value_zeros(device *dev, element_type type, int64_t length) {
  SEXP x = PROTECT(value_allocate(dev, type, length));
  queue_zeros(dev->stream, buffer_address(value_contents(x)), value_bytes(x));
  UNPROTECT(1);
  return x;
}

void value_release(SEXP x) {
  handle_close(value_contents(x));
}

size_t value_bytes(SEXP x) {
  return (size_t)value_of(x)->length * element_size(value_of(x)->type);
}

_Noreturn void raise_lossy(SEXP vector, int64_t index, element_type type, const char *what) {
  element_type host_type = element_type_of(vector);
  SEXP element = PROTECT(vector_new(host_type, 1));
  size_t size = element_size(host_type);
  memcpy(vector_writable_data(element), (const char *)vector_data(vector) + (size_t)index * size,
         size);
  raise_argument(text("Element %lld of %s is %s, which the type %s cannot hold.",
                      (long long)index + 1, what, text_describe(element), element_name(type)));
}

SEXP value_upload(device *dev, SEXP vector, element_type type, const char *what) {
  element_type host_type = element_type_of(vector);
  if (host_type == TYPE_NONE)
    raise_argument(text("Cannot upload %s: it must be a numeric, logical, raw or complex vector, "
                        "not %s.",
                        what, text_describe(vector)));
  type = type == TYPE_NONE ? host_type : type;
  // An array may be the source, and is read while any recording can still see that.
  const void *data = vector_data(is_recording ? record_sample(vector) : vector);
  bool was_recording = record_suspend();
  SEXP x = PROTECT(value_allocate(dev, type, XLENGTH(vector)));
  CUdeviceptr address = value_address(x);
  int64_t lost =
      transfer_up((transfer){dev->stream, address, type, host_type, XLENGTH(vector)}, data);
  record_resume(was_recording);
  if (lost >= 0)
    raise_lossy(vector, lost, type, what);
  x = was_recording ? record_upload(x, vector) : x;
  UNPROTECT(1);
  return x;
}

SEXP value_freed(element_type type, int64_t length) {
  value what = {.kind = VALUE_FREED, .type = type, .length = length};
  return value_new(what, sizeof what, R_NilValue);
}

// The transfer lacks its stream and its address.
static int64_t read_stored(SEXP x, size_t offset, transfer what, void *to) {
  value_buffer(x);
  if (is_recording)
    record_look();
  bool was_recording = record_suspend();
  what.address = value_address(x) + offset;
  what.stream = value_device(x)->stream;
  int64_t lost = transfer_down(what, to);
  record_resume(was_recording);
  return lost;
}

void value_read(SEXP x, int64_t first, int64_t count, element_type host_type, void *to) {
  x = PROTECT(value_source(x));
  const value *self = value_of(x);
  size_t offset = (size_t)first * element_size(self->type);
  int64_t lost = -1;
  if (self->kind != VALUE_RESTORED) {
    lost = read_stored(x, offset, (transfer){NULL, 0, self->type, host_type, count}, to);
  } else if (count > 0) {
    lost = elements_convert(to, host_type, RAW(value_contents(x)) + offset, self->type, count);
  }
  if (lost >= 0)
    package_eval(Rf_lang1(Rf_install("warn_rounded")));
  UNPROTECT(1);
}

static int64_t longest_download;

// For tests: the length of the longest vector downloaded since the last call, quietly or not.
SEXP r_longest_download(void) {
  SEXP length = Rf_ScalarReal((double)longest_download);
  longest_download = 0;
  return length;
}

SEXP value_download(SEXP x, element_type host_type, int64_t first, int64_t count) {
  longest_download = count > longest_download ? count : longest_download;
  if (is_recording && value_of(x)->type <= TYPE_LOGICAL)
    return record_download(x, host_type, first, count);
  PROTECT(x);
  SEXP vector = PROTECT(host_vector(host_type, count));
  value_read(x, first, count, host_type, vector_writable_data(vector));
  UNPROTECT(2);
  return vector;
}

device *value_device(SEXP x) {
  value *self = value_of(x);
  if (!self->device)
    self->device = self->kind == VALUE_VIEW ? value_device(value_contents(x)) : device_current();
  return self->device;
}

// The other library does not know our streams, so the copy must be done before it can write.
static SEXP copy_of_lent(SEXP x) {
  SEXP copy = PROTECT(value_copy(x));
  if (!is_recording)
    stream_wait(value_device(x)->stream);
  UNPROTECT(1);
  return copy;
}

SEXP value_share(SEXP x) {
  x = value_source(x);
  if (loans_are_out && value_memory(x) && value_memory(x)->loans > 0)
    x = copy_of_lent(x);
  value_of(x)->shared = true;
  return x;
}

SEXP value_view(SEXP x) {
  SEXP snapshot = value_share(x);
  const value *source = value_of(snapshot);
  value view = {.kind = VALUE_VIEW, .type = source->type, .length = source->length};
  view.device = source->device;
  return value_new(view, sizeof view, snapshot);
}

SEXP value_save(SEXP x) {
  x = value_source(x);
  if (value_of(x)->kind == VALUE_RESTORED)
    return value_contents(x);
  int64_t count = (int64_t)value_bytes(x);
  SEXP bytes = PROTECT(host_vector(TYPE_RAW, count));
  read_stored(x, 0, (transfer){NULL, 0, TYPE_RAW, TYPE_RAW, count}, RAW(bytes));
  UNPROTECT(1);
  return bytes;
}

SEXP value_restore(element_type type, SEXP bytes) {
  value what = {.kind = VALUE_RESTORED, .type = type};
  what.length = XLENGTH(bytes) / (int64_t)element_size(type);
  return value_new(what, sizeof what, bytes);
}

static SEXP upload_restored(SEXP x) {
  const value *self = value_of(x);
  bool was_recording = record_suspend();
  SEXP result = PROTECT(value_allocate(value_device(x), self->type, self->length));
  CUdeviceptr address = value_address(result);
  transfer_up(
      (transfer){self->device->stream, address, TYPE_RAW, TYPE_RAW, (int64_t)value_bytes(x)},
      RAW(value_contents(x)));
  record_resume(was_recording);
  UNPROTECT(1);
  return value_contents(result);
}

void value_set_buffer(SEXP x, SEXP memory) {
  R_SetExternalPtrProtected(x, memory);
  value_of(x)->kind = VALUE_STORED;
}

static SEXP filled(SEXP memory, SEXP x) {
  value_of(x)->fill(x, PROTECT(memory));
  UNPROTECT(1);
  return memory;
}

static SEXP evaluate(SEXP x) {
  device *dev = value_of(x)->device;
  device_enter(dev);
  return filled(buffer_new(dev, value_bytes(x)), x);
}

static bool store_in(SEXP memory, SEXP x) {
  if (Rf_isNull(memory))
    return false;
  value_set_buffer(x, filled(memory, x));
  return true;
}

static bool try_to_store(SEXP x) {
  return store_in(buffer_try_new(value_of(x)->device, value_bytes(x)), x);
}

bool value_store_if_possible(SEXP x) {
  device *dev = value_of(x)->device;
  device_enter(dev);
  return store_in(buffer_if_possible(dev, value_bytes(x)), x);
}

bool value_store_if_room(SEXP x) {
  device *dev = value_of(x)->device;
  if (value_bytes(x) > memory_limit(dev) / 4)
    return false;
  collect_on_pressure(dev, value_bytes(x));
  return try_to_store(x);
}

bool value_store_if_spare(SEXP x) {
  device *dev = value_of(x)->device;
  device_enter(dev);
  return pool_taken(dev) + value_bytes(x) <= memory_limit(dev) / 2 && try_to_store(x);
}

SEXP value_buffer(SEXP x) {
  x = value_source(x);
  const value *self = value_of(x);
  if (self->kind != VALUE_STORED) {
    PROTECT(x);
    value_set_buffer(x, self->kind == VALUE_RESTORED ? upload_restored(x) : evaluate(x));
    UNPROTECT(1);
  }
  return value_contents(x);
}

CUdeviceptr value_address(SEXP x) {
  SEXP memory = value_buffer(x);
  device_enter(value_device(x));
  return buffer_address(memory);
}

SEXP value_copy(SEXP x) {
  PROTECT(x);
  device *dev = value_device(x);
  value_buffer(x);
  SEXP copy = PROTECT(value_allocate(dev, value_of(x)->type, value_of(x)->length));
  CUdeviceptr from = value_address(x), to = value_address(copy);
  queue_copy(dev->stream, to, from, value_bytes(x));
  UNPROTECT(2);
  return copy;
}
