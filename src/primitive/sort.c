// A stable sort of each of some equal segments, whose elements are neighbours.
#include "array/answers.h"
#include "array/array.h"
#include "array/consume.h"
#include "array/expression.h"
#include "array/types.h"
#include "primitive/entries.h"
#include "primitive/segments.h"

#include <limits.h>

#define MAX_DIGITS 8
#define SUMMARY_WORDS ((int64_t)(sizeof(struct sort_summary) / sizeof(uint64_t)))
// From this length on, it pays to wait for the counts of the digits, and leave out passes.
#define PLANNED_LENGTH 65536
// The lower digits are left to `settle` if an element would share the rest with this many others.
#define EXPECTED_RUN 4

// Elements, and their positions or R's NULL.
typedef struct {
  SEXP values, positions;
} batch;

typedef struct {
  device *device;
  sort_fields fields;
  const char *position_type;
  // The state so far, and the two places that passes write to by turns.
  batch now, rooms[2];
  int turn;
  // Whether the caller wants `missing`.
  bool counts_missing;
  double missing;
} sorting;

static CUdeviceptr address_or_none(SEXP x) {
  return Rf_isNull(x) ? 0 : value_address(x);
}

static void move_by(sorting *self, const char *consumer, int64_t blocks) {
  batch next = self->rooms[self->turn];
  self->fields.out = value_address(next.values);
  self->fields.from = address_or_none(self->now.positions);
  self->fields.to = address_or_none(next.positions);
  consume(self->device, (consumption){text("%s<%s>", consumer, self->position_type),
                                      FIELDS(self->fields),
                                      {self->now.values},
                                      .blocks = blocks});
  self->now = next;
  self->turn = !self->turn;
}

static void sort_short(sorting *self) {
  sort_fields *fields = &self->fields;
  fields->padded_bits = bits_for(fields->length);
  int64_t per_block = at_most(SHORT_SORT_TILE >> fields->padded_bits, fields->count);
  fields->tile_size = (int)per_block << fields->padded_bits;
  answer_slot *result = self->counts_missing ? answers_expect(self->device) : NULL;
  fields->result = (uintptr_t)result;
  move_by(self, "short_sort", divide_up(fields->count, per_block));
  self->missing = result ? answers_await(result, self->device)[0] : 0;
}

// A pass for each digit from `lowest` up that is not the same in all elements.
static void pass_over(sorting *self, const double *agreements, int lowest) {
  sort_fields *fields = &self->fields;
  fields->blocks_per_segment = (int)divide_up(fields->length, SORT_TILE);
  for (fields->digit = lowest; fields->digit < MAX_DIGITS; fields->digit++) {
    if (agreements[fields->digit] < 1) {
      move_by(self, "radix::move_by_digit", fields->count * fields->blocks_per_segment);
      fields->pass++;
    }
  }
}

// For each digit, about the chance that two elements agree in it. It is 1 only if all do.
static void read_counts(sorting *self, SEXP scratch, int digits, double *agreements) {
  int64_t words[SUMMARY_WORDS + (int64_t)MAX_DIGITS * SORT_DIGITS];
  value_read(scratch, 0, SUMMARY_WORDS + (int64_t)digits * SORT_DIGITS, TYPE_INT64, words);
  self->missing = (double)words[0];
  const int64_t *count = words + SUMMARY_WORDS;
  for (int digit = 0; digit < digits; digit++) {
    int present = 0;
    agreements[digit] = 0;
    for (int k = 0; k < SORT_DIGITS; k++, count++) {
      double share = (double)*count / (double)self->fields.length;
      agreements[digit] += 0.999 * share * share;
      present += *count > 0;
    }
    agreements[digit] = present == 1 ? 1 : agreements[digit];
  }
}

// The lowest digit that needs a pass, if `settle` is to do the rest. It is 0 if that saves little.
static int lowest_digit(const double *agreements, int64_t length) {
  int lowest = MAX_DIGITS, saved = 0;
  for (double run = (double)length; lowest > 0 && run > EXPECTED_RUN;)
    run *= agreements[--lowest];
  for (int digit = 0; digit < lowest; digit++)
    saved += agreements[digit] < 1;
  return saved > 1 ? lowest : 0;
}

static bool settle(sorting *self, SEXP scratch, int lowest) {
  self->fields.digit = lowest;
  move_by(self, "settle", divide_up(self->fields.length, SETTLE_TILE));
  int64_t is_unsettled = 0;
  value_read(scratch, 1, 1, TYPE_INT64, &is_unsettled);
  return !is_unsettled;
}

static void sort_long(sorting *self) {
  sort_fields *fields = &self->fields;
  int digits = (int)element_size(value_of(self->now.values)->type);
  int64_t counts = fields->count * digits * SORT_DIGITS;
  int64_t posts = fields->count * divide_up(fields->length, SORT_TILE) * SORT_DIGITS;
  SEXP scratch = PROTECT(value_zeros(self->device, TYPE_INT64, SUMMARY_WORDS + counts + posts));
  fields->summary = value_address(scratch);
  fields->digit_counts = fields->summary + sizeof(struct sort_summary);
  fields->posts = fields->digit_counts + (uint64_t)counts * sizeof(uint64_t);
  fields->blocks_per_segment =
      (int)at_most(divide_up(fields->length, SORT_TILE), divide_up(2048, fields->count));
  consume(self->device, (consumption){"radix::count_digits",
                                      FIELDS(*fields),
                                      {self->now.values},
                                      .blocks = fields->count * fields->blocks_per_segment});

  double agreements[MAX_DIGITS];
  for (int digit = 0; digit < MAX_DIGITS; digit++)
    agreements[digit] = digit >= digits;
  int lowest = 0;
  if (self->counts_missing || (fields->count == 1 && fields->length >= PLANNED_LENGTH)) {
    read_counts(self, scratch, digits, agreements);
    lowest = lowest_digit(agreements, fields->length);
  }
  pass_over(self, agreements, lowest);
  if (lowest > 0 && !settle(self, scratch, lowest))
    pass_over(self, agreements, 0);
  // Equal elements are in order already, but the result needs its own memory and its positions.
  if (fields->pass == 0)
    pass_over(self, (const double[MAX_DIGITS]){0, 1, 1, 1, 1, 1, 1, 1}, 0);
  value_release(scratch);
  UNPROTECT(1);
}

// `keeper` is a list that protects it.
static batch batch_like(SEXP x, element_type position_type, SEXP keeper, int place) {
  device *dev = value_device(x);
  batch made = {value_allocate(dev, value_of(x)->type, value_of(x)->length), R_NilValue};
  SET_VECTOR_ELT(keeper, place, made.values);
  if (position_type != TYPE_NONE)
    made.positions = value_allocate(dev, position_type, value_of(x)->length);
  SET_VECTOR_ELT(keeper, place + 1, made.positions);
  return made;
}

static SEXP sorting_to_r(const sorting *self) {
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"values", "positions", "missing", ""}));
  SET_VECTOR_ELT(list, 0, array_new(self->now.values, shape_none()));
  if (!Rf_isNull(self->now.positions))
    SET_VECTOR_ELT(list, 1, array_new(self->now.positions, shape_none()));
  if (self->counts_missing)
    SET_VECTOR_ELT(list, 2, Rf_ScalarReal(self->missing));
  UNPROTECT(1);
  return list;
}

// list(values, positions, missing). `carried` is FALSE for no positions, TRUE for the elements'
// own, or an array of them. Counting the missing elements, of one segment only, waits for the
// device.
SEXP r_sort(SEXP array, SEXP parts, SEXP decreasing, SEXP missing_last, SEXP carried,
            SEXP counts_missing) {
  number_type(array);
  SEXP x = PROTECT(value_source(array_value(array)));
  segments each = as_segments(parts, x);
  key_order order = {as_flag(decreasing, "decreasing"), as_flag(missing_last, "na.last")};
  sorting self = {value_device(x),
                  {.count = each.count, .length = each.length, .order = order},
                  .now = {x, R_NilValue},
                  .counts_missing = Rf_asLogical(counts_missing)};
  element_type position_type = value_of(x)->length > INT_MAX ? TYPE_INT64 : TYPE_INTEGER;
  self.position_type = position_type == TYPE_INT64 ? "index_t" : "int";
  if (is_array(carried))
    self.now.positions = expression_operand(carried, position_type, self.device);
  else if (!Rf_asLogical(carried))
    position_type = TYPE_NONE;
  PROTECT(self.now.positions);
  // Each kernel is then compiled once for each type.
  value_buffer(x);

  SEXP keeper = PROTECT(Rf_allocVector(VECSXP, 4));
  self.rooms[0] = batch_like(x, position_type, keeper, 0);
  if (value_of(x)->length == 0) {
    self.now = self.rooms[0];
  } else if (each.length <= SHORT_SORT_TILE) {
    sort_short(&self);
  } else {
    self.rooms[1] = batch_like(x, position_type, keeper, 2);
    sort_long(&self);
    value_release(self.rooms[self.turn].values);
    if (position_type != TYPE_NONE)
      value_release(self.rooms[self.turn].positions);
  }
  SEXP result = sorting_to_r(&self);
  UNPROTECT(3);
  return result;
}
