#include "primitive/scatter.h"

#include "array/array.h"
#include "array/consume.h"
#include "array/expression.h"
#include "array/program.h"
#include "primitive/entries.h"

// Above this, a launch costs less than the piece does.
#define SHORT_PIECE 65536

void scatter(CUdeviceptr target, SEXP at, SEXP values) {
  store_fields fields = {target, value_of(at)->length};
  if (needs_recycling(values, fields.length))
    values = expression_recycled(values, fields.length);
  PROTECT(values);
  int64_t blocks = divide_up(fields.length, BLOCK_THREADS);
  consume(value_device(at),
          (consumption){"scatter", FIELDS(fields), {at, values}, .blocks = blocks});
  UNPROTECT(1);
}

void assembly_end(assembly *self) {
  placement_fields *fields = &self->waiting;
  int64_t longest = 0;
  for (int k = 0; k < fields->count; k++)
    longest = at_least(fields->pieces[k].length, longest);
  fields->out = value_address(self->target);
  fields->element_words = (int)(element_size(value_of(self->target)->type) / sizeof(unsigned));
  consume(value_device(self->target),
          (consumption){"placements", FIELDS(*fields), .blocks = divide_up(longest, BLOCK_THREADS),
                        .blocks_along_y = fields->count});
  *fields = (placement_fields){0};
}

void assembly_add(assembly *self, SEXP values, int64_t length, lattice places) {
  const value *own = value_of(values);
  if (own->kind != VALUE_STORED || own->length != length || length > SHORT_PIECE ||
      own->type == TYPE_RAW) {
    SEXP at = PROTECT(expression_lattice(value_device(self->target), length, places));
    scatter(value_address(self->target), at, values);
    UNPROTECT(1);
    return;
  }
  self->waiting.pieces[self->waiting.count++] =
      (placement){value_address(values), places.start, places.pitch, (unsigned)length,
                  (unsigned)(places.rows ? places.rows : length)};
  if (self->waiting.count == MAX_PLACEMENTS)
    assembly_end(self);
}

// Changes `target` in place, so it must be an array that the caller has just made.
SEXP r_scatter(SEXP target, SEXP at, SEXP values) {
  SEXP held = array_value(target);
  device *dev = value_device(held);
  SEXP positions = PROTECT(expression_operand(at, TYPE_INT64, dev));
  SEXP written = PROTECT(expression_operand(values, value_of(held)->type, dev));
  scatter(value_address(held), positions, written);
  UNPROTECT(2);
  return target;
}

// For each position below `extent`, the last element of `at` that names it, or else 0.
SEXP r_last_mentions(SEXP at, SEXP extent) {
  device *dev = value_device(array_value(at));
  SEXP positions = PROTECT(expression_operand(at, TYPE_INT64, dev));
  SEXP out = PROTECT(value_zeros(dev, TYPE_INT64, as_whole(extent, "extent", 0, MAX_LENGTH)));
  store_fields fields = {value_address(out), value_of(positions)->length};
  int64_t blocks = divide_up(fields.length, BLOCK_THREADS);
  consume(dev, (consumption){"last_mention", FIELDS(fields), {positions}, .blocks = blocks});
  UNPROTECT(2);
  return array_new(out, shape_none());
}
