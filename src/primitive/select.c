// The elements at given ranks in each segment.
#include "array/array.h"
#include "array/consume.h"
#include "array/expression.h"
#include "primitive/entries.h"
#include "primitive/segments.h"

// `ranks` count from 0. It has a column for each segment, all of one length.
SEXP r_select(SEXP array, SEXP parts, SEXP ranks) {
  SEXP x = PROTECT(value_source(array_value(array)));
  device *dev = value_device(x);
  SEXP wanted = PROTECT(expression_operand(ranks, TYPE_INT64, dev));
  int64_t length = value_of(wanted)->length;
  SEXP out = PROTECT(value_allocate(dev, value_of(x)->type, length));
  select_fields fields = {value_address(out), as_segments(parts, x), value_address(wanted), 0};
  if (length > 0) {
    fields.ranks_per_segment = length / fields.parts.count;
    consume(dev, (consumption){"select", FIELDS(fields), {x}, .blocks = fields.parts.count});
  }
  UNPROTECT(3);
  return array_new(out, shape_none());
}
