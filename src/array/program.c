#include "array/program.h"

#define TOO_LARGE (-1)

bool needs_recycling(SEXP operand, int64_t length) {
  const node *self = node_of(operand);
  return value_of(operand)->length < length && !(self && self->kind == NODE_CONSTANT);
}

// Logical and integer are one type on a device, so they share their kernels.
static int add_step(program *self, step what, element_type type) {
  what.type = (uint16_t)(type == TYPE_LOGICAL ? TYPE_INTEGER : type);
  self->steps[self->step_count] = what;
  return self->step_count++;
}

static void add_word(program *self, uint64_t word, SEXP source) {
  self->words[self->word_count] = word;
  self->sources[self->word_count++] = source;
}

static int add_argument(program *self, uint64_t word, element_type type) {
  add_word(self, word, NULL);
  return add_step(self, (step){.kind = STEP_ARGUMENT}, type);
}

static const visit *find_visit(const program *self, visit wanted) {
  for (const visit *each = self->visits; each < self->visits + self->visit_count; each++)
    if (each->value == wanted.value && each->position == wanted.position &&
        each->length == wanted.length)
      return each;
  return NULL;
}

static int add_recycling(program *self, int position, int64_t length) {
  visit wanted = {NULL, length, position, 0};
  const visit *found = find_visit(self, wanted);
  if (found)
    return found->result;
  if (self->visit_count + 2 > MAX_PROGRAM_SIZE)
    return TOO_LARGE;
  int modulus = add_argument(self, (uint64_t)length, TYPE_INT64);
  step call = {Rf_install("recycle"), STEP_CALL, 0, 2, {(uint8_t)position, (uint8_t)modulus}};
  wanted.result = add_step(self, call, TYPE_INT64);
  // One for each step.
  self->visits[self->visit_count++] = wanted;
  self->visits[self->visit_count++] = wanted;
  return wanted.result;
}

static int add_value(program *self, SEXP x, int position);

static int add_call(program *self, SEXP x, int position) {
  step call = {.function = node_of(x)->function, .kind = STEP_CALL};
  for (SEXP rest = value_contents(x); rest != R_NilValue; rest = CDR(rest)) {
    SEXP each = CAR(rest);
    int at = needs_recycling(each, value_of(x)->length)
                 ? add_recycling(self, position, value_of(each)->length)
                 : position;
    int operand = add_value(self, each, at);
    if (operand == TOO_LARGE)
      return TOO_LARGE;
    call.operands[call.operand_count++] = (uint8_t)operand;
  }
  return add_step(self, call, value_of(x)->type);
}

static int add_new_value(program *self, SEXP x, int position) {
  const node *pending = node_of(x);
  if (!pending) {
    add_word(self, 0, x);
    return add_step(self, (step){NULL, STEP_LOAD, 0, 1, {(uint8_t)position}}, value_of(x)->type);
  }
  SEXP operands = value_contents(x);
  switch (pending->kind) {
  case NODE_CONSTANT:
    return add_argument(self, pending->bits, pending->base.type);
  case NODE_POSITION:
    return position;
  case NODE_GATHER:
    return add_value(self, CAR(operands), add_value(self, CADR(operands), position));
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
  if (self->visit_count == MAX_PROGRAM_SIZE)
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
