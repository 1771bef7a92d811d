#include "array/view.h"

#include "array/array.h"
#include "array/entries.h"
#include "array/mirror.h"
#include "core/queue.h"
#include "core/recording.h"

typedef struct {
  value base;
  size_t offset;
  // When the snapshot was taken.
  uint64_t changes;
  unsigned recording;
} view;

uint64_t watched_changes;

void watched_note_change(SEXP held) {
  const buffer *memory = value_memory(held);
  watched_changes += memory && memory->is_watched;
}

SEXP view_array(SEXP window) {
  return CAR(value_contents(window));
}

size_t view_offset(SEXP window) {
  return ((const view *)value_of(window))->offset;
}

SEXP view_snapshot(SEXP window) {
  view *self = (view *)value_of(window);
  SEXP source = array_value(view_array(window)), contents = value_contents(window);
  if (is_recording)
    record_refuse("uses a view");
  bool is_current = self->changes == watched_changes && self->recording == recording_number;
  if (is_current && CDR(contents) != R_NilValue)
    return CDR(contents);
  buffer *memory = handle_get(value_buffer(source), &buffer_kind);
  // An assignment must not take it either, and leave the array one that nothing watches.
  memory->is_watched = memory->is_exposed = true;
  device *dev = self->base.device;
  SEXP copy = PROTECT(value_allocate(dev, self->base.type, self->base.length));
  CUdeviceptr from = value_address(source) + self->offset, to = value_address(copy);
  queue_copy(dev->stream, to, from, value_bytes(copy));
  SETCDR(contents, value_share(copy));
  self->changes = watched_changes;
  self->recording = recording_number;
  UNPROTECT(1);
  return copy;
}

// With NULL for both, it has all the elements and their shape.
SEXP r_view_new(SEXP x, SEXP from, SEXP length) {
  array_part part = array_behind(x);
  SEXP outline = array_outline(x);
  value what = {.kind = VALUE_WINDOW, .type = value_of(outline)->type};
  what.device = value_device(outline);
  int64_t whole = value_of(outline)->length;
  int64_t first = Rf_isNull(from) ? 0 : as_whole(from, "from", 1, MAX_LENGTH) - 1;
  what.length = Rf_isNull(length) ? whole - first : as_whole(length, "length", 0, MAX_LENGTH);
  long long last = first + (what.length > 0 ? what.length : 1);
  if (first > whole || first + what.length > whole)
    raise_failure(
        (failure){.group = "cuda_argument_error",
                  .r_class = "subscriptOutOfBoundsError",
                  .message = text("The view would reach element %lld, and the array has %lld.",
                                  last, (long long)whole)});
  SEXP window = PROTECT(value_new(what, sizeof(view), Rf_cons(part.array, R_NilValue)));
  ((view *)value_of(window))->offset = part.offset + (size_t)first * element_size(what.type);
  bool is_whole = Rf_isNull(from) && Rf_isNull(length);
  SEXP result = PROTECT(array_new(window, is_whole ? r_array_shape(x) : shape_none()));
  mirror_watch(result);
  UNPROTECT(2);
  return result;
}

SEXP r_is_view(SEXP x) {
  return Rf_ScalarLogical(array_is_view(x));
}

overlap array_overlap(SEXP x, SEXP y) {
  array_part first = array_behind(x), second = array_behind(y);
  size_t first_end = first.offset + value_bytes(array_outline(x));
  size_t second_end = second.offset + value_bytes(array_outline(y));
  if (array_value(first.array) != array_value(second.array) || first_end <= second.offset ||
      second_end <= first.offset)
    return OVERLAP_NONE;
  return first.offset == second.offset && first_end == second_end ? OVERLAP_WHOLE : OVERLAP_PART;
}

SEXP r_array_overlap(SEXP x, SEXP y) {
  return Rf_mkString((const char *[]){"none", "part", "whole"}[array_overlap(x, y)]);
}
