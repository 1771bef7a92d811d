#include "array/copy.h"

#include "array/array.h"
#include "array/entries.h"
#include "code/capture.h"
#include "core/transfer.h"

// An event belongs to one device, but a stream of any device can wait for it.
static void device_follow(device *follower, device *leader) {
  device_enter(leader);
  DRIVER(leader, cuEventRecord, (leader->fence, leader->stream->id));
  device_enter(follower);
  DRIVER(follower, cuStreamWaitEvent, (follower->stream->id, leader->fence, 0));
}

// `to` is stored, and has the same size. Both values are protected.
static void copy_value(SEXP from, SEXP to) {
  device *source = value_device(from), *target = value_device(to);
  size_t bytes = value_bytes(from);
  if (source->backend != target->backend) {
    SEXP saved = PROTECT(value_save(from));
    CUdeviceptr address = value_address(to);
    transfer_up((transfer){target->stream, address, TYPE_RAW, TYPE_RAW, (int64_t)bytes},
                RAW(saved));
    UNPROTECT(1);
    return;
  }
  CUdeviceptr first = value_address(from), address = value_address(to);
  if (bytes == 0 || first == address)
    return;
  if (source == target) {
    DRIVER(target, cuMemcpyDtoDAsync, (address, first, bytes, target->stream->id));
    return;
  }
  device_follow(target, source);
  DRIVER(target, cuMemcpyPeerAsync,
         (address, target->context, first, source->context, bytes, target->stream->id));
  // Or the source could be overwritten or released while the copy reads it.
  device_follow(source, target);
}

SEXP copy_to_device(SEXP x, device *dev) {
  PROTECT(x);
  SEXP copy = PROTECT(value_allocate(dev, value_of(x)->type, value_of(x)->length));
  copy_value(x, copy);
  UNPROTECT(2);
  return copy;
}

void copy_check(SEXP from, element_type type, int64_t length, const char *from_name,
                const char *to_name) {
  const value *held = is_array(from) ? value_of(array_value(from)) : NULL;
  if (!held && element_type_of(from) == TYPE_NONE)
    raise_argument(text("%s must be a cuda_array or a vector of numbers, not %s.", from_name,
                        text_describe(from)));
  if (held && held->type != type)
    raise_argument(text("%s has the type %s, and %s has %s. Convert it with cuda_array(x, type).",
                        from_name, element_name(held->type), to_name, element_name(type)));
  int64_t given = held ? held->length : XLENGTH(from);
  if (given != length)
    raise_argument(text("%s has length %lld, and %s has length %lld.", from_name, (long long)given,
                        to_name, (long long)length));
}

static void copy_from_host(SEXP from, SEXP to) {
  const value *held = value_of(array_value(to));
  device *dev = value_device(array_value(to));
  element_type type = held->type;
  if (element_type_of(from) == type) {
    refuse_in_capture("upload a vector");
    const void *data = vector_data(from);
    CUdeviceptr address = array_write(to);
    transfer_up((transfer){dev->stream, address, type, type, XLENGTH(from)}, data);
    return;
  }
  // A conversion may fail halfway, and `to` must then be as it was.
  SEXP converted = PROTECT(value_upload(dev, from, type, "`from`"));
  array_prepare_write(to);
  copy_value(converted, array_value(to));
  handle_close(value_contents(converted));
  UNPROTECT(1);
}

SEXP r_copy_into(SEXP from, SEXP to) {
  const value *held = value_of(array_value(to));
  copy_check(from, held->type, held->length, "`from`", "`to`");
  if (!is_array(from)) {
    copy_from_host(from, to);
  } else if (capture_is_open) {
    capture_copy(from, to);
  } else {
    array_prepare_write(to);
    copy_value(array_value(from), array_value(to));
  }
  return to;
}

element_type as_parameter_type(SEXP x) {
  element_type type = element_find(as_string(x, "type"));
  return type == TYPE_NONE ? as_element_type(x) : type == TYPE_PAIR ? TYPE_DOUBLE : type;
}

// The first elements of the same memory as another type. A write to either changes both, so the
// result must not reach code that expects a value.
SEXP r_copy_alias(SEXP x, SEXP type, SEXP length) {
  element_type element = as_parameter_type(type);
  int64_t most = (int64_t)(value_bytes(array_value(x)) / element_size(element));
  int64_t count = Rf_isNull(length) ? most : as_whole(length, "nels", 0, most);
  if (!capture_is_open)
    array_prepare_write(x);
  SEXP alias = PROTECT(value_from_buffer(value_buffer(array_value(x)), element, count));
  SEXP result = array_new(alias, shape_none());
  UNPROTECT(1);
  return result;
}
