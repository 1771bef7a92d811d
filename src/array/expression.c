#include "array/expression.h"

#include "array/array.h"
#include "array/evaluate.h"
#include "array/program.h"
#include "array/recording.h"

// An operand that is repeated this often in a result of this length is computed first.
#define MANY_REPEATS 8
#define LONG_RESULT 65536
// From this length, the exact program costs little beside the work, and replaces the estimates.
#define COSTLY_LENGTH (1 << 20)

static int size_of(SEXP x) {
  return node_of(x) ? node_of(x)->size : 1;
}

static double held_bytes_of(SEXP x) {
  return node_of(x) ? node_of(x)->held_bytes : (double)value_bytes(x);
}

// Counts shared parts as often as they appear, which is quick and errs on the high side.
static void estimate(node *self, SEXP operands) {
  bool takes_numbers = self->kind == NODE_LATTICE || self->kind == NODE_ALONG;
  self->size = takes_numbers || self->kind == NODE_SEARCH ? 5 : 1;
  self->held_bytes = 0;
  for (; operands != R_NilValue; operands = CDR(operands)) {
    SEXP each = CAR(operands);
    bool is_recycled = self->kind == NODE_CALL && needs_recycling(each, self->base.length);
    self->size += size_of(each) + (is_recycled ? 3 : 0);
    self->held_bytes += held_bytes_of(each);
  }
}

// A loop that adds up fresh arrays must not keep them all, nor a few elements their whole source.
static bool holds_too_much(const node *self) {
  double own = 8 * (double)self->base.length;
  if (self->held_bytes <= 2 * own)
    return false;
  double total = (double)memory_limit(self->base.device);
  return self->held_bytes > total / (self->held_bytes > 8 * own ? 16 : 2);
}

static SEXP largest_operand(SEXP operands) {
  SEXP largest = CAR(operands);
  for (; operands != R_NilValue; operands = CDR(operands))
    largest = size_of(CAR(operands)) > size_of(largest) ? CAR(operands) : largest;
  return largest;
}

static void keep_bounded(SEXP x) {
  node *self = node_of(x);
  estimate(self, value_contents(x));
  if (self->size <= MAX_STEPS && self->base.length < COSTLY_LENGTH && !holds_too_much(self))
    return;
  program exact;
  while (!program_build(&exact, x))
    value_buffer(largest_operand(value_contents(x)));
  self->size = program_size(&exact);
  self->held_bytes = program_held_bytes(&exact);
  if (holds_too_much(self))
    value_buffer(x);
}

bool expression_reads_memory(SEXP x) {
  program exact;
  return !program_build(&exact, x) || program_held_bytes(&exact) > 0;
}

// A kernel's argument holds only half of one, so it is a call of two constants.
static bool is_complex_constant(SEXP x) {
  return value_of(x)->type == TYPE_COMPLEX && node_of(x)->size <= 3 && node_of(x)->held_bytes == 0;
}

// Arithmetic on positions is cheaper than a load.
static void store_repeated(SEXP operands, int64_t length) {
  for (; length >= LONG_RESULT && operands != R_NilValue; operands = CDR(operands)) {
    const value *each = value_of(CAR(operands));
    if (is_computed(CAR(operands)) && each->type != TYPE_INT64 &&
        each->length <= length / MANY_REPEATS && !is_complex_constant(CAR(operands)))
      value_store_if_room(CAR(operands));
  }
}

static SEXP node_new(node what, element_type type, int64_t length, device *dev, SEXP operands) {
  if (length == 0)
    return value_allocate(dev, type, 0);
  PROTECT(operands);
  backend_start(dev->backend);
  // A recording chooses for itself what to store.
  if (!is_recording) {
    collect_early(dev);
    store_repeated(operands, length);
  }
  what.recording = recording_number;
  what.base = (value){
      .kind = VALUE_PENDING, .type = type, .length = length, .device = dev, .fill = evaluate_into};
  SEXP x = PROTECT(value_new(what.base, sizeof what, operands));
  *node_of(x) = what;
  keep_bounded(x);
  UNPROTECT(2);
  return x;
}

SEXP expression_call(SEXP function, element_type type, int64_t length, device *dev, SEXP operands) {
  for (SEXP each = operands; length > 0 && each != R_NilValue; each = CDR(each))
    if (value_of(CAR(each))->length == 0)
      raise_argument("An argument of length zero cannot be recycled.");
  return node_new((node){.kind = NODE_CALL, .function = function}, type, length, dev, operands);
}

SEXP expression_recycled(SEXP x, int64_t length) {
  SEXP same = Rf_install("same"), operands = PROTECT(Rf_list1(x));
  SEXP result = expression_call(same, value_of(x)->type, length, value_device(x), operands);
  UNPROTECT(1);
  return result;
}

SEXP expression_converted(SEXP x, element_type type) {
  const value *self = value_of(x);
  if (type == TYPE_NONE || type == self->type ||
      (type == TYPE_INTEGER && self->type == TYPE_LOGICAL))
    return x;
  if ((self->type == TYPE_COMPLEX && type != TYPE_LOGICAL) || type == TYPE_RAW || type > TYPE_INT64)
    raise_argument(text("Cannot convert %s to %s here. Use cuda_array(x, type).",
                        element_name(self->type), element_name(type)));
  PROTECT(x);
  SEXP function = Rf_install(text("to_%s", element_name(type)));
  SEXP result = expression_call(function, type, self->length, self->device, Rf_list1(x));
  UNPROTECT(1);
  return result;
}

SEXP expression_constant(SEXP x, element_type type, device *dev) {
  node what = {.kind = NODE_CONSTANT};
  element_type host_type = element_type_of(x);
  type = type == TYPE_NONE ? host_type : type;
  if (host_type == TYPE_NONE || XLENGTH(x) != 1 || element_size(type) > sizeof what.bits ||
      elements_convert(&what.bits, type, vector_data(x), host_type, 1) >= 0)
    return R_NilValue;
  return node_new(what, type, 1, dev, R_NilValue);
}

static SEXP real_constant(double number, device *dev) {
  SEXP constant = expression_constant(PROTECT(Rf_ScalarReal(number)), TYPE_DOUBLE, dev);
  UNPROTECT(1);
  return constant;
}

static SEXP complex_constant(SEXP x, device *dev) {
  if (TYPEOF(x) != CPLXSXP)
    return expression_converted(expression_operand(x, TYPE_DOUBLE, dev), TYPE_COMPLEX);
  // One that a recording follows is uploaded, so that a replay can have another.
  if (is_recording && record_sample(x) != x)
    return value_upload(dev, x, TYPE_COMPLEX, "an operand");
  Rcomplex number = COMPLEX_ELT(x, 0);
  SEXP join = Rf_install("from_parts"), parts = PROTECT(Rf_list1(real_constant(number.r, dev)));
  SETCDR(parts, Rf_list1(real_constant(number.i, dev)));
  SEXP result = expression_call(join, TYPE_COMPLEX, 1, dev, parts);
  UNPROTECT(1);
  return result;
}

SEXP expression_operand(SEXP x, element_type type, device *dev) {
  SEXP held = array_value_or_null(x);
  if (held) {
    device_check_same(dev, value_device(held));
    SEXP operand = expression_converted(PROTECT(value_share(held)), type);
    UNPROTECT(1);
    return operand;
  }
  if ((type == TYPE_NONE ? element_type_of(x) : type) == TYPE_COMPLEX && Rf_xlength(x) == 1)
    return complex_constant(x, dev);
  SEXP single = is_recording ? record_operand(x, type, dev) : NULL;
  single = single ? single : expression_constant(x, type, dev);
  return single != R_NilValue
             ? single
             : expression_converted(value_upload(dev, x, TYPE_NONE, "an operand"), type);
}

SEXP expression_positions(device *dev, int64_t length) {
  return node_new((node){.kind = NODE_POSITION}, TYPE_INT64, length, dev, R_NilValue);
}

SEXP expression_lattice(device *dev, int64_t length, lattice places) {
  node what = {.kind = NODE_LATTICE, .lattice = places};
  return node_new(what, TYPE_INT64, length, dev, R_NilValue);
}

SEXP expression_along(device *dev, int64_t length, int64_t stride, int64_t extent) {
  node what = {.kind = NODE_ALONG, .along = {stride, extent}};
  return node_new(what, TYPE_INT64, length, dev, R_NilValue);
}

SEXP expression_gather(SEXP x, SEXP at) {
  const value *source = value_of(x);
  SEXP result = PROTECT(node_new((node){.kind = NODE_GATHER, .source_rows = 0}, source->type,
                                 value_of(at)->length, value_device(at), Rf_list2(x, at)));
  value_of(result)->bound = source->bound;
  // If it were left pending, the next assignment would make it cost a copy of the whole source.
  if (source->may_give_buffer && value_of(result)->length <= source->length / MANY_REPEATS)
    value_buffer(result);
  UNPROTECT(1);
  return result;
}

SEXP expression_search(SEXP function, SEXP table, SEXP x) {
  value_buffer(table);
  return node_new((node){.kind = NODE_SEARCH, .function = function}, TYPE_INTEGER,
                  value_of(x)->length, value_device(x), Rf_list2(table, x));
}
