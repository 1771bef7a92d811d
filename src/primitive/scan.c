// Running reductions, in double.
#include "array/array.h"
#include "array/consume.h"
#include "primitive/entries.h"
#include "primitive/segments.h"

// This many blocks keep a device busy.
#define ENOUGH_BLOCKS 1024
#define LONGEST_SPAN ((int64_t)8 * SCAN_TILE)

// 0 if the segments are too few or too uneven for each block to take whole ones.
static int64_t span_for(segments parts, int64_t length) {
  if (length <= SCAN_TILE)
    return SCAN_TILE;
  if (parts.starts || (parts.length > SCAN_TILE && parts.count < ENOUGH_BLOCKS))
    return 0;
  int64_t wanted = at_most(at_least(length / ENOUGH_BLOCKS / 4, SCAN_TILE), LONGEST_SPAN);
  return at_least(wanted / parts.length, 1) * parts.length;
}

// The elements of each segment are neighbours. `answer` picks one of the reducer's, from 0.
SEXP r_scan(SEXP array, SEXP parts, SEXP reducer, SEXP answer) {
  SEXP x = PROTECT(value_source(array_value(array)));
  device *dev = value_device(x);
  int64_t length = value_of(x)->length, tiles = divide_up(length, SCAN_TILE);
  int64_t runs = divide_up(tiles, SCAN_FAN), posts = tiles + runs + divide_up(runs, SCAN_FAN);
  SEXP out = PROTECT(value_allocate(dev, TYPE_DOUBLE, length));
  scan_fields fields = {value_address(out), length, as_segments(parts, x),
                        .answer = Rf_asInteger(answer)};
  fields.span = span_for(fields.parts, length);
  SEXP scratch = PROTECT(value_zeros(dev, TYPE_RAW, fields.span ? 0 : 8 + posts * SCAN_POST_BYTES));
  fields.started = value_address(scratch);
  fields.tiles = fields.started + 8;
  fields.runs = fields.tiles + (uint64_t)tiles * SCAN_POST_BYTES;
  fields.stages = fields.runs + (uint64_t)runs * SCAN_POST_BYTES;
  const char *consumer = text("scan<%s>", as_string(reducer, "reducer"));
  int64_t blocks = fields.span ? divide_up(length, fields.span) : tiles;
  consume(dev, (consumption){consumer, FIELDS(fields), {x}, .blocks = blocks});
  value_release(scratch);
  UNPROTECT(3);
  return array_new(out, shape_none());
}
