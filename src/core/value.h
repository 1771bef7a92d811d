// A value is what an array holds at one time: a type, a length and elements. Other arrays and
// pending expressions may share it as a snapshot. It lives on R's heap and has no finalizer.
#pragma once

#include "core/element.h"
#include "core/memory.h"

// The kind says what the value's contents are.
typedef enum {
  // A buffer handle.
  VALUE_STORED,
  // Another value, whose elements this one borrows.
  VALUE_VIEW,
  // A raw vector read from a file, not yet on any device.
  VALUE_RESTORED,
  // Whatever `fill` needs.
  VALUE_PENDING,
  // What `fill` needs to undo an assignment, which took this value's buffer for its result.
  VALUE_PATCHED,
  // What `fill` needs for a library's work, which waits until the elements are read.
  VALUE_DEFERRED,
  // The array that a cuda_view() looks into, and a copy of the part that it sees.
  VALUE_WINDOW,
  // Nothing. The type and the length remain, since R may still ask for them.
  VALUE_FREED
} value_kind;

typedef struct {
  value_kind kind;
  element_type type;
  int64_t length;
  // NULL until a restored value is used.
  device *device;
  // Whether anything but its own array may hold it.
  bool shared;
  // If not 0, every element is known to be a whole number from 1 to this.
  int64_t bound;
  // Whether an assignment made it, and the next is likely to take its buffer.
  bool may_give_buffer;
  // The cost of the patches that may lead here.
  double patched_bytes;
  // Queues the work that writes a pending, patched or deferred value's elements to a buffer.
  void (*fill)(SEXP value, SEXP buffer);
} value;

// `size` is that of a struct whose first member is a value.
SEXP value_new(value what, size_t size, SEXP contents);
SEXP value_from_buffer(SEXP buffer, element_type type, int64_t length);
// Uninitialized.
SEXP value_allocate(device *dev, element_type type, int64_t length);
SEXP value_zeros(device *dev, element_type type, int64_t length);
// Frees a stored value that was only scratch, and that nothing else holds.
void value_release(SEXP x);
// Converts an R vector, and raises if that would change an element. `what` names it in the message.
SEXP value_upload(device *dev, SEXP vector, element_type type, const char *what);
SEXP value_freed(element_type type, int64_t length);
// Raises for the element of an R vector, counted from 0, that the type cannot hold.
_Noreturn void raise_lossy(SEXP vector, int64_t index, element_type type, const char *what);
// Warns if 64-bit integers were rounded.
SEXP value_download(SEXP x, element_type host_type, int64_t first, int64_t count);
// The same into memory that exists.
void value_read(SEXP x, int64_t first, int64_t count, element_type host_type, void *to);
// To and from a raw vector of the elements' bytes. Restoring touches no device.
SEXP value_save(SEXP x);
SEXP value_restore(element_type type, SEXP bytes);

static inline value *value_of(SEXP x) {
  return R_ExternalPtrAddr(x);
}

static inline SEXP value_contents(SEXP x) {
  return R_ExternalPtrProtected(x);
}

// The value that a view borrows from, or else `x` itself.
static inline SEXP value_source(SEXP x) {
  return value_of(x)->kind == VALUE_VIEW ? value_contents(x) : x;
}

// The buffer that a value has or borrows now, or NULL.
static inline buffer *value_memory(SEXP x) {
  return handle_peek(value_contents(value_source(x)), &buffer_kind);
}

static inline bool value_is_writable(SEXP x) {
  return value_of(x)->kind == VALUE_STORED && !value_of(x)->shared;
}

size_t value_bytes(SEXP x);
// A restored value goes to the current device.
device *value_device(SEXP x);
// The value to keep as a snapshot of `x`. It is a new one if another library can write to `x`.
SEXP value_share(SEXP x);
// A value for another array, with the same elements.
SEXP value_view(SEXP x);
void value_set_buffer(SEXP x, SEXP buffer);
// Evaluates or uploads if need be, and returns the buffer's handle.
SEXP value_buffer(SEXP x);
// For a pending value. False if it does not fit, even after a collection.
bool value_store_if_possible(SEXP x);
// For one that is merely worth storing. False if it would take much of the memory.
bool value_store_if_room(SEXP x);
// The same with no collection. False if arrays would then fill over half of the memory.
bool value_store_if_spare(SEXP x);
// Enters the device, and gives the address for reading on its current stream.
CUdeviceptr value_address(SEXP x);
SEXP value_copy(SEXP x);
