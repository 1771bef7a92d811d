// Making an array, bringing it back, and asking about it.
#include "array/array.h"
#include "array/entries.h"
#include "array/vector.h"
#include "core/enum.h"
#include "core/recording.h"

// Another class stays behind, with the attributes that only it understands.
SEXP r_array_upload(SEXP x, SEXP type, SEXP where) {
  element_type wanted = Rf_isNull(type) ? TYPE_NONE : as_element_type(type);
  SEXP held = PROTECT(value_upload(as_device(where), x, wanted, "`x`"));
  SEXP result = array_new(held, has_other_class(x) ? shape_of_vector(x) : x);
  UNPROTECT(1);
  return result;
}

// With `zeroed` false, the elements are uninitialized.
SEXP r_array_allocate(SEXP length, SEXP type, SEXP shape, SEXP where, SEXP zeroed) {
  int64_t count = as_whole(length, "length", 0, MAX_LENGTH);
  element_type element = as_element_type(type);
  device *dev = as_device(where);
  return array_new((Rf_asLogical(zeroed) ? value_zeros : value_allocate)(dev, element, count),
                   shape);
}

// Takes the place of `x`'s own class, which may be none.
static SEXP with_host_class(SEXP x, SEXP class) {
  Rf_setAttrib(x, R_ClassSymbol, class);
  return Rf_asS4(x, FALSE, 0);
}

// With `bits`, 64-bit integers come as an integer64.
SEXP r_array_download(SEXP x, SEXP bits) {
  const value *self = value_of(array_value(x));
  element_type host_type = element_host_type(self->type, Rf_asLogical(bits));
  SEXP vector = PROTECT(value_download(array_value(x), host_type, 0, self->length));
  SEXP class = PROTECT(Rf_getAttrib(vector, R_ClassSymbol));
  SHALLOW_DUPLICATE_ATTRIB(vector, PROTECT(array_upgraded(x)));
  vector = with_host_class(vector, class);
  UNPROTECT(3);
  return vector;
}

// For a vector in R's memory that has our class.
SEXP r_without_class(SEXP x) {
  // bit64's operators add their class to ours, and the bits mean nothing without it.
  SEXP class = PROTECT(Rf_inherits(x, "integer64") ? Rf_mkString("integer64") : R_NilValue);
  SEXP copy = with_host_class(PROTECT(Rf_shallow_duplicate(x)), class);
  UNPROTECT(2);
  return copy;
}

// Elements from a 0-based position on, with no shape.
SEXP r_array_download_range(SEXP x, SEXP from, SEXP length, SEXP bits) {
  const value *self = value_of(array_value(x));
  int64_t first = as_whole(from, "from", 0, self->length);
  int64_t count = as_whole(length, "length", 0, self->length - first);
  element_type host_type = element_host_type(self->type, Rf_asLogical(bits));
  return value_download(array_value(x), host_type, first, count);
}

// `model` gives the attributes other than the shape, unless it is NULL.
SEXP r_array_reshape(SEXP x, SEXP shape, SEXP model) {
  // A temporary hands its value over, so that cuda_free() of the result frees it at once.
  bool is_temporary = vector_inside(x) == x && !MAYBE_SHARED(x);
  SEXP held = array_value(x);
  SEXP result = PROTECT(array_new(is_temporary ? held : value_view(held), shape));
  if (!Rf_isNull(model))
    array_inherit(result, model);
  UNPROTECT(1);
  return result;
}

SEXP r_array_clone(SEXP x) {
  return array_new(value_copy(array_value(x)), x);
}

SEXP r_array_compute(SEXP x) {
  array_read(array_behind(x).array);
  return x;
}

static SEXP outline(SEXP x) {
  SEXP held = array_outline(x);
  return held ? held : array_value(x);
}

SEXP r_array_type(SEXP x) {
  return Rf_mkString(element_name(value_of(outline(x))->type));
}

SEXP r_array_length(SEXP x) {
  return scalar_length(is_array(x) ? value_of(outline(x))->length : Rf_xlength(x));
}

// Without `place`, NULL for an array that was read from a file and is on no device yet.
SEXP r_array_device(SEXP x, SEXP place) {
  SEXP held = outline(x);
  const device *dev = Rf_asLogical(place) ? value_device(held) : value_of(held)->device;
  return dev ? device_to_r(dev) : R_NilValue;
}

// NULL for an empty array.
static stream *last_stream(SEXP x) {
  stop_any_recording("waits for the device");
  const buffer *memory = handle_get(value_buffer(array_value(array_behind(x).array)), &buffer_kind);
  device_enter(memory->base.device);
  return memory->stream;
}

SEXP r_array_is_done(SEXP x) {
  const stream *queue = last_stream(x);
  return Rf_ScalarLogical(!queue || stream_is_done(queue));
}

SEXP r_array_wait(SEXP x) {
  stream *queue = last_stream(x);
  if (queue)
    stream_synchronize(queue);
  return enum_success();
}
