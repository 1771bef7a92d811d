#include "array/expression.h"

#include "array/array.h"
#include "array/entries.h"
#include "array/evaluate.h"
#include "array/program.h"

// An operand that is repeated this often in a result of this length is computed first.
#define MANY_REPEATS 8
#define LONG_RESULT 65536

static int size_of(SEXP x) {
  return node_of(x) ? node_of(x)->size : 1;
}

static double held_bytes_of(SEXP x) {
  return node_of(x) ? node_of(x)->held_bytes : (double)value_bytes(x);
}

// Counts shared parts as often as they appear, which is quick and errs on the high side.
static void estimate(node *self, SEXP operands) {
  self->size = 1;
  self->held_bytes = 0;
  for (; operands != R_NilValue; operands = CDR(operands)) {
    SEXP each = CAR(operands);
    bool is_recycled = self->kind == NODE_CALL && needs_recycling(each, self->base.length);
    self->size += size_of(each) + (is_recycled ? 2 : 0);
    self->held_bytes += held_bytes_of(each);
  }
}

// A loop that adds up fresh arrays must not keep them all, nor a few elements their whole source.
static bool holds_too_much(const node *self) {
  double own = 8 * (double)self->base.length, total = (double)self->base.device->total_bytes;
  return (self->held_bytes > total / 16 && self->held_bytes > 8 * own) ||
         (self->held_bytes > total / 2 && self->held_bytes > 2 * own);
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
  if (self->size <= MAX_PROGRAM_SIZE && !holds_too_much(self))
    return;
  program exact;
  while (!program_build(&exact, x))
    value_buffer(largest_operand(value_contents(x)));
  self->size = exact.visit_count;
  self->held_bytes = program_held_bytes(&exact);
  if (holds_too_much(self))
    value_buffer(x);
}

// Arithmetic on positions is cheaper than a load.
static void store_repeated(SEXP operands, int64_t length) {
  for (; length >= LONG_RESULT && operands != R_NilValue; operands = CDR(operands)) {
    const value *each = value_of(CAR(operands));
    if (is_computed(CAR(operands)) && each->type != TYPE_INT64 &&
        each->length <= length / MANY_REPEATS)
      value_store_if_room(CAR(operands));
  }
}

static SEXP node_new(node what, element_type type, int64_t length, device *dev, SEXP operands) {
  if (length == 0)
    return value_allocate(dev, type, 0);
  PROTECT(operands);
  device_enter(dev);
  store_repeated(operands, length);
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

static SEXP convert(SEXP x, element_type type) {
  const value *self = value_of(x);
  if (type == TYPE_NONE || type == self->type ||
      (type == TYPE_INTEGER && self->type == TYPE_LOGICAL))
    return x;
  if (self->type == TYPE_COMPLEX || type == TYPE_RAW || type > TYPE_INT64)
    raise_argument(text("Cannot convert %s to %s here. Use cuda_array(x, type).",
                        element_name(self->type), element_name(type)));
  PROTECT(x);
  SEXP function = Rf_install(text("to_%s", element_name(type)));
  SEXP result = expression_call(function, type, self->length, self->device, Rf_list1(x));
  UNPROTECT(1);
  return result;
}

// R's NULL unless `x` is one number that a kernel's argument of this type can hold.
static SEXP constant(SEXP x, element_type type, int64_t length, device *dev) {
  node what = {.kind = NODE_CONSTANT};
  element_type host_type = element_type_of(x);
  type = type == TYPE_NONE ? host_type : type;
  if (host_type == TYPE_NONE || XLENGTH(x) != 1 || element_size(type) > sizeof what.bits ||
      elements_convert(&what.bits, type, vector_data(x), host_type, 1) >= 0)
    return R_NilValue;
  return node_new(what, type, length, dev, R_NilValue);
}

SEXP expression_operand(SEXP x, element_type type, device *dev) {
  SEXP held = array_value_or_null(x);
  if (held) {
    SEXP snapshot = value_share(held);
    device_check_same(dev, value_device(snapshot));
    return convert(snapshot, type);
  }
  SEXP single = constant(x, type, 1, dev);
  return single != R_NilValue ? single
                              : convert(value_upload(dev, x, TYPE_NONE, "an operand"), type);
}

static device *device_among(SEXP operands, SEXP otherwise) {
  for (R_xlen_t i = 0; i < XLENGTH(operands); i++)
    if (is_array(VECTOR_ELT(operands, i)))
      return value_device(array_value(VECTOR_ELT(operands, i)));
  return as_device(otherwise);
}

// `as` is recycled over the operands, and NA in it keeps a type.
SEXP r_expression_call(SEXP function, SEXP type, SEXP given, SEXP as, SEXP length, SEXP shape,
                       SEXP where) {
  if (XLENGTH(given) > MAX_OPERANDS)
    raise_argument(text("A device function takes at most %d operands.", MAX_OPERANDS));
  device *dev = device_among(given, where);
  SEXP operands = PROTECT(Rf_allocList(LENGTH(given))), next = operands;
  int64_t longest = 0, shortest = MAX_LENGTH;
  for (R_xlen_t i = 0; i < XLENGTH(given); i++, next = CDR(next)) {
    element_type wanted = element_find(CHAR(STRING_ELT(as, i % XLENGTH(as))));
    SETCAR(next, expression_operand(VECTOR_ELT(given, i), wanted, dev));
    int64_t own = value_of(CAR(next))->length;
    longest = own > longest ? own : longest;
    shortest = own < shortest ? own : shortest;
  }
  int64_t count =
      Rf_isNull(length) ? (shortest ? longest : 0) : as_whole(length, "length", 0, MAX_LENGTH);
  SEXP symbol = Rf_install(as_string(function, "op"));
  SEXP x = array_new(expression_call(symbol, as_element_type(type), count, dev, operands), shape);
  UNPROTECT(1);
  return x;
}

SEXP r_expression_positions(SEXP length, SEXP where) {
  int64_t count = as_whole(length, "length", 0, MAX_LENGTH);
  SEXP x = node_new((node){.kind = NODE_POSITION}, TYPE_INT64, count, as_device(where), R_NilValue);
  return array_new(x, shape_none());
}

// The caller has made sure that each position is inside `x`.
SEXP r_expression_gather(SEXP x, SEXP at, SEXP shape, SEXP source_rows) {
  device *dev = value_device(array_value(at));
  SEXP source = PROTECT(expression_operand(x, TYPE_NONE, dev));
  SEXP positions = PROTECT(expression_operand(at, TYPE_INT64, dev));
  node what = {.kind = NODE_GATHER, .source_rows = as_whole(source_rows, "rows", 0, MAX_LENGTH)};
  SEXP result = node_new(what, value_of(source)->type, value_of(positions)->length, dev,
                         Rf_list2(source, positions));
  value_of(result)->bound = value_of(source)->bound;
  UNPROTECT(2);
  return array_new(result, shape);
}

SEXP r_expression_is_pending(SEXP x) {
  return Rf_ScalarLogical(node_of(value_source(array_value(x))) != NULL);
}

// The source of a pending transpose as a matrix, or NULL.
SEXP r_expression_transposed_source(SEXP x) {
  SEXP held = value_source(array_value(x));
  const node *self = node_of(held);
  if (!self || !self->source_rows)
    return R_NilValue;
  SEXP shape = PROTECT(shape_of_matrix(self->source_rows, self->base.length / self->source_rows));
  SEXP source = array_new(value_view(CAR(value_contents(held))), shape);
  UNPROTECT(1);
  return source;
}

// The source of a pending gather whose positions this device function gives, or NULL.
SEXP r_expression_gathered_source(SEXP x, SEXP function) {
  SEXP symbol = Rf_install(as_string(function, "op")), held = value_source(array_value(x));
  if (!node_of(held) || node_of(held)->kind != NODE_GATHER)
    return R_NilValue;
  const node *at = node_of(CADR(value_contents(held)));
  if (!at || at->function != symbol)
    return R_NilValue;
  return array_new(value_view(CAR(value_contents(held))), shape_none());
}

// Sets the bound unless `most` is NULL, and returns it.
SEXP r_expression_bound(SEXP x, SEXP most) {
  value *self = value_of(value_source(array_value(x)));
  if (!Rf_isNull(most))
    self->bound = as_whole(most, "most", 0, MAX_LENGTH);
  return Rf_ScalarReal((double)self->bound);
}
