#include "array/program.h"

#define TOO_LARGE (-1)

// Its low 6 bits are the shift. They make it too large by under 2^-56 of itself, which no position
// is long enough to show.
int64_t inverse_of(int64_t divisor) {
  __extension__ typedef unsigned __int128 wide;
  int shift = divisor > 1 ? 64 - __builtin_clzll((uint64_t)divisor - 1) : 0;
  uint64_t inverse = (uint64_t)((((wide)1 << (63 + shift)) - 1) / (uint64_t)divisor);
  return (int64_t)((inverse | 63) + 1 + (uint64_t)shift);
}

bool needs_recycling(SEXP operand, int64_t length) {
  const node *self = node_of(operand);
  return value_of(operand)->length < length && !(self && self->kind == NODE_CONSTANT);
}

// Logical and integer are one type on a device, so they share their kernels.
static int add_step(program *self, step what, element_type type) {
  if (self->step_count > MAX_STEPS)
    return TOO_LARGE;
  what.type = (uint16_t)(type == TYPE_LOGICAL ? TYPE_INTEGER : type);
  self->steps[self->step_count] = what;
  return self->step_count++;
}

static int add_word(program *self, step what, element_type type, uint64_t word, SEXP source) {
  int added = add_step(self, what, type);
  if (added != TOO_LARGE) {
    self->words[self->word_count] = word;
    self->sources[self->word_count++] = source;
  }
  return added;
}

static int add_argument(program *self, uint64_t word, element_type type) {
  return add_word(self, (step){.kind = STEP_ARGUMENT}, type, word, NULL);
}

// A function of inst/kernels/expression.h, of a position and some numbers.
static int add_arithmetic(program *self, const char *function, int position, int count,
                          const int64_t *numbers) {
  step call = {Rf_install(function), STEP_CALL, 0, 1, {(uint8_t)position}};
  for (int i = 0; i < count; i++)
    call.operands[call.operand_count++] =
        (uint8_t)add_argument(self, (uint64_t)numbers[i], TYPE_INT64);
  return add_step(self, call, TYPE_INT64);
}

static const visit *find_visit(const program *self, visit wanted) {
  for (const visit *each = self->visits; each < self->visits + self->visit_count; each++)
    if (each->value == wanted.value && each->position == wanted.position &&
        each->length == wanted.length)
      return each;
  return NULL;
}

// The remainder, or else the quotient. Operands of one length share it.
static int add_division(program *self, int position, int64_t divisor, bool is_remainder) {
  visit wanted = {NULL, is_remainder ? divisor : -divisor, position, 0};
  const visit *found = find_visit(self, wanted);
  if (found)
    return found->result;
  if (position == TOO_LARGE || self->visit_count == MAX_STEPS)
    return TOO_LARGE;
  const int64_t numbers[] = {divisor, inverse_of(divisor)};
  wanted.result = is_remainder ? add_arithmetic(self, "recycle", position, 2, numbers)
                               : add_arithmetic(self, "quotient", position, 1, numbers + 1);
  self->visits[self->visit_count++] = wanted;
  return wanted.result;
}

static int add_lattice(program *self, lattice places, int position) {
  if (!places.rows)
    return add_arithmetic(self, "line", position, 2, (int64_t[]){places.start, places.step});
  int64_t leap = places.pitch - places.rows * places.step;
  return add_arithmetic(self, "strided", position, 4,
                        (int64_t[]){places.start, places.step, leap, inverse_of(places.rows)});
}

static int add_along(program *self, const node *places, int position) {
  int64_t stride = places->along.stride, extent = places->along.extent;
  int place = stride > 1 ? add_division(self, position, stride, false) : position;
  return (places->base.length - 1) / stride < extent ? place
                                                     : add_division(self, place, extent, true);
}

static int add_value(program *self, SEXP x, int position);

static int add_call(program *self, SEXP x, int position) {
  step call = {.function = node_of(x)->function, .kind = STEP_CALL};
  for (SEXP rest = value_contents(x); rest != R_NilValue; rest = CDR(rest)) {
    SEXP each = CAR(rest);
    int at = needs_recycling(each, value_of(x)->length)
                 ? add_division(self, position, value_of(each)->length, true)
                 : position;
    int operand = add_value(self, each, at);
    if (operand == TOO_LARGE)
      return TOO_LARGE;
    call.operands[call.operand_count++] = (uint8_t)operand;
  }
  return add_step(self, call, value_of(x)->type);
}

static int add_search(program *self, SEXP x, int position) {
  SEXP table = CAR(value_contents(x));
  int address = add_word(self, (step){.kind = STEP_ARGUMENT}, TYPE_INT64, 0, table);
  int length = add_argument(self, (uint64_t)value_of(table)->length, TYPE_INT64);
  int sought = add_value(self, CADR(value_contents(x)), position);
  if (address == TOO_LARGE || length == TOO_LARGE || sought == TOO_LARGE)
    return TOO_LARGE;
  step call = {
      node_of(x)->function, STEP_CALL, 0, 3, {(uint8_t)address, (uint8_t)length, (uint8_t)sought}};
  return add_step(self, call, TYPE_INTEGER);
}

static int add_new_value(program *self, SEXP x, int position) {
  const node *pending = node_of(x);
  if (!pending)
    return add_word(self, (step){NULL, STEP_LOAD, 0, 1, {(uint8_t)position}}, value_of(x)->type, 0,
                    x);
  SEXP operands = value_contents(x);
  switch (pending->kind) {
  case NODE_CONSTANT:
    return add_argument(self, pending->bits, pending->base.type);
  case NODE_POSITION:
    return position;
  case NODE_LATTICE:
    return add_lattice(self, pending->lattice, position);
  case NODE_ALONG:
    return add_along(self, pending, position);
  case NODE_GATHER:
    return add_value(self, CAR(operands), add_value(self, CADR(operands), position));
  case NODE_SEARCH:
    return add_search(self, x, position);
  default:
    return add_call(self, x, position);
  }
}

static int add_value(program *self, SEXP x, int position) {
  if (position == TOO_LARGE)
    return TOO_LARGE;
  visit wanted = {x, 0, position, 0};
  const visit *found = find_visit(self, wanted);
  if (found)
    return found->result;
  if (self->visit_count == MAX_STEPS)
    return TOO_LARGE;
  visit *own = &self->visits[self->visit_count++];
  *own = wanted;
  own->result = add_new_value(self, x, position);
  return own->result;
}

bool program_build(program *self, SEXP x) {
  self->step_count = self->visit_count = self->word_count = 0;
  self->result = add_value(self, x, add_step(self, (step){.kind = STEP_POSITION}, TYPE_INT64));
  return self->result != TOO_LARGE;
}

int program_size(const program *self) {
  return self->visit_count >= self->step_count ? self->visit_count : self->step_count - 1;
}

double program_held_bytes(const program *self) {
  double bytes = 0;
  for (int i = 0; i < self->word_count; i++) {
    int first = 0;
    while (self->sources[first] != self->sources[i])
      first++;
    bytes += self->sources[i] && first == i ? (double)value_bytes(self->sources[i]) : 0;
  }
  return bytes;
}

void program_bind(program *self) {
  for (int i = 0; i < self->word_count; i++)
    if (self->sources[i])
      self->words[i] = value_address(self->sources[i]);
}

static SEXP add_column(SEXP list, int column, SEXPTYPE type, R_xlen_t length) {
  return SET_VECTOR_ELT(list, column, Rf_allocVector(type, length));
}

SEXP program_to_r(const program *self) {
  const char *names[] = {"kind", "type", "op", "operands", "result", ""};
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, names));
  int count = self->step_count;
  SEXP kinds = add_column(list, 0, INTSXP, count), types = add_column(list, 1, STRSXP, count);
  SEXP ops = add_column(list, 2, STRSXP, count), operands = add_column(list, 3, VECSXP, count);
  SET_VECTOR_ELT(list, 4, Rf_ScalarInteger(self->result + 1));
  for (int i = 0; i < count; i++) {
    const step *each = &self->steps[i];
    INTEGER(kinds)[i] = each->kind + 1;
    SET_STRING_ELT(types, i, Rf_mkChar(element_name((element_type)each->type)));
    SET_STRING_ELT(ops, i, each->function ? PRINTNAME(each->function) : R_BlankString);
    int *numbers = INTEGER(add_column(operands, i, INTSXP, each->operand_count));
    for (uint32_t k = 0; k < each->operand_count; k++)
      numbers[k] = each->operands[k] + 1;
  }
  UNPROTECT(1);
  return list;
}
