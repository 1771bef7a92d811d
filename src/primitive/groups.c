// Counts and sums by group.
#include "array/array.h"
#include "array/consume.h"
#include "array/expression.h"
#include "primitive/entries.h"

#define MAX_BLOCKS 1024
// A block's own totals repay their merging if each takes this many elements.
#define ROWS_PER_TOTAL 4
#define MOST_COPIES 32

// How many elements are 1, 2, ... `bins`, as int64.
SEXP r_tabulate(SEXP array, SEXP bins) {
  device *dev = value_device(array_value(array));
  SEXP x = PROTECT(expression_operand(array, TYPE_INTEGER, dev));
  SEXP out = PROTECT(value_zeros(dev, TYPE_INT64, as_whole(bins, "nbins", 0, MAX_LENGTH)));
  tabulate_fields fields = {value_address(out), value_of(x)->length, value_of(out)->length};
  int64_t blocks = at_most(divide_up(fields.length, (int64_t)16 * STORE_TILE), MAX_BLOCKS);
  consume(dev, (consumption){"tabulate", FIELDS(fields), {x}, .blocks = blocks});
  UNPROTECT(2);
  return array_new(out, shape_none());
}

// Threads that add to one total take turns, so a few groups get several copies.
static int copies_for(const group_fields *fields) {
  int64_t room = at_most(LOCAL_GROUPS, fields->chunk / ROWS_PER_TOTAL) / fields->groups;
  int copies = MOST_COPIES;
  while (copies > room)
    copies /= 2;
  return copies;
}

// `codes` gives each row of `array` a group, from 0 to below `count`. The sums are doubles, with a
// row for each group.
SEXP r_group_sums(SEXP array, SEXP codes, SEXP count, SEXP na_rm) {
  SEXP x = PROTECT(value_source(array_value(array)));
  device *dev = value_device(x);
  SEXP group = PROTECT(expression_operand(codes, TYPE_NONE, dev));
  group_fields fields = {.rows = value_of(group)->length,
                         .groups = as_whole(count, "count", 0, MAX_LENGTH),
                         .skips_missing = as_flag(na_rm, "na.rm")};
  fields.columns = fields.rows ? value_of(x)->length / fields.rows : 0;
  int64_t cells = fields.groups * fields.columns;
  SEXP out = PROTECT(value_allocate(dev, TYPE_DOUBLE, cells));
  SEXP totals = PROTECT(value_zeros(dev, TYPE_RAW, cells * (int64_t)sizeof(group_total)));
  if (cells > 0) {
    fields.out = value_address(out);
    fields.totals = value_address(totals);
    fields.chunk = at_least(divide_up(fields.rows, divide_up(MAX_BLOCKS, fields.columns)), 8192);
    fields.chunk = at_most(fields.chunk, fields.rows);
    fields.copies = copies_for(&fields);
    // Of 128 bits, the sign takes one, an element 53, and the carries as many as count the rows.
    fields.guard_bits = (int)at_most(73 - bits_for(fields.rows), 63);
    int64_t blocks = divide_up(fields.rows, fields.chunk) * fields.columns;
    consume(dev, (consumption){"groups::exponents", FIELDS(fields), {group, x}, .blocks = blocks});
    consume(dev, (consumption){"groups::sums", FIELDS(fields), {group, x}, .blocks = blocks});
    consume(dev, (consumption){"groups::round", FIELDS(fields),
                               .blocks = divide_up(cells, BLOCK_THREADS)});
  }
  value_release(totals);
  UNPROTECT(4);
  return array_new(out, shape_none());
}
