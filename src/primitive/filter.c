// Keeps the elements where a mask is TRUE. The marks of one mask can serve several values.
#include "array/answers.h"
#include "array/array.h"
#include "array/consume.h"
#include "array/expression.h"
#include "core/queue.h"
#include "primitive/entries.h"

// A count of finished blocks, an offset for each tile, and a bit for each element.
static filter_fields fields_in(SEXP scratch, int64_t length) {
  CUdeviceptr start = value_address(scratch);
  uint64_t tiles = (uint64_t)divide_up(length, FILTER_TILE);
  return (filter_fields){
      .length = length, .finished = start, .offsets = start + 8, .marks = start + 8 + 8 * tiles};
}

// list(count, has_na, bits)
SEXP r_mark(SEXP array) {
  device *dev = value_device(array_value(array));
  SEXP mask = PROTECT(expression_operand(array, TYPE_LOGICAL, dev));
  int64_t length = value_of(mask)->length, tiles = divide_up(length, FILTER_TILE);
  SEXP scratch = PROTECT(value_allocate(dev, TYPE_RAW, 8 + tiles * (8 + FILTER_TILE / 8)));
  filter_fields fields = fields_in(scratch, length);
  answer_slot *result = answers_expect(dev);
  fields.result = (uintptr_t)result;
  queue_zeros(dev->stream, fields.finished, tiles > 1 ? 8 : 0);
  consume(dev, (consumption){"filter::mark", FIELDS(fields), {mask}, .blocks = tiles});
  const double *answers = length ? answers_await(result, dev) : (const double[]){0, 0};
  double count = answers[0];
  bool has_missing = answers[1] != 0;

  SEXP marks = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"count", "has_na", "bits", ""}));
  SET_VECTOR_ELT(marks, 0, Rf_ScalarReal(count));
  SET_VECTOR_ELT(marks, 1, Rf_ScalarLogical(has_missing));
  SET_VECTOR_ELT(marks, 2, array_new(scratch, shape_none()));
  UNPROTECT(3);
  return marks;
}

// `array` is as long as the mask was.
SEXP r_keep(SEXP array, SEXP marks) {
  SEXP x = PROTECT(value_source(array_value(array))), scratch = array_value(VECTOR_ELT(marks, 2));
  device *dev = value_device(x);
  device_check_same(dev, value_device(scratch));
  int64_t count = (int64_t)Rf_asReal(VECTOR_ELT(marks, 0));
  SEXP out = PROTECT(value_allocate(dev, value_of(x)->type, count));
  filter_fields fields = fields_in(scratch, value_of(x)->length);
  fields.out = value_address(out);
  int64_t tiles = count ? divide_up(fields.length, FILTER_TILE) : 0;
  consume(dev, (consumption){"filter::keep", FIELDS(fields), {x}, .blocks = tiles});
  value_of(out)->bound = value_of(x)->bound;
  UNPROTECT(2);
  return array_new(out, shape_none());
}
