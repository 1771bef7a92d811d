#include "trace/term.h"

#include <string.h>

#define BUCKETS (sizeof the_tape->terms / sizeof(SEXP))

static size_t bucket_of(const term *wanted, SEXP operands) {
  uint64_t hash = wanted->base.bits ^ (uintptr_t)wanted->base.variable;
  for (; operands != R_NilValue; operands = CDR(operands))
    hash = (hash ^ (hash >> 29)) * 31 + (uint64_t)term_of(CAR(operands))->id;
  return (hash * 0x9e3779b97f4a7c15u >> 32) % BUCKETS;
}

static bool are_equal(const term *known, const term *wanted, SEXP operands) {
  const node *a = &known->base, *b = &wanted->base;
  if (known->is_leaf != wanted->is_leaf || known->ready != wanted->ready || a->kind != b->kind ||
      a->base.type != b->base.type || a->base.length != b->base.length ||
      a->variable != b->variable || memcmp(&a->lattice, &b->lattice, sizeof a->lattice) != 0)
    return false;
  SEXP own = value_contents(known->self);
  for (; own != R_NilValue && operands != R_NilValue; own = CDR(own), operands = CDR(operands))
    if (CAR(own) != CAR(operands))
      return false;
  return own == operands;
}

static SEXP interned(tape *self, term wanted, SEXP operands) {
  for (SEXP each = operands; each != R_NilValue; each = CDR(each))
    wanted.ready = (int)at_least(wanted.ready, term_of(CAR(each))->ready);
  SEXP *bucket = &self->terms[bucket_of(&wanted, operands)];
  for (SEXP each = *bucket; each; each = term_of(each)->next)
    if (are_equal(term_of(each), &wanted, operands))
      return each;
  SEXP x =
      tape_keep(self, value_new(wanted.base.base, sizeof wanted, operands), KEPT_WHILE_RECORDING);
  wanted.self = x;
  wanted.next = *bucket;
  wanted.id = self->term_count++;
  *term_of(x) = wanted;
  return *bucket = x;
}

static variable *variable_behind(tape *self, SEXP x) {
  return variable_of(self, handle_get(value_buffer(x), &buffer_kind));
}

static SEXP leaf_for(tape *self, SEXP x) {
  variable *own = variable_original(self, variable_behind(self, x));
  own->was_read = true;
  const value *given = value_of(x);
  value what = {VALUE_STORED, given->type, given->length, .device = given->device};
  term wanted = {{what, .variable = own}, .is_leaf = true, .ready = own->last_write};
  return interned(self, wanted, R_NilValue);
}

static SEXP term_for_node(tape *self, SEXP x) {
  node given = *node_of(x);
  if (given.recording != recording_number)
    tape_refuse_stray(self);
  SEXP operands = PROTECT(Rf_shallow_duplicate(value_contents(x)));
  for (SEXP each = operands; each != R_NilValue; each = CDR(each)) {
    bool is_table = given.kind == NODE_SEARCH && each == operands;
    SETCAR(each, is_table ? leaf_for(self, CAR(each)) : term_for(self, CAR(each)));
  }
  value what = {VALUE_PENDING, given.base.type, given.base.length, .device = given.base.device};
  term wanted = {{what, given.kind, .lattice = given.lattice}, .ready = -1};
  wanted.base.variable = given.recording == recording_number ? given.variable : NULL;
  SEXP result = interned(self, wanted, operands);
  UNPROTECT(1);
  return result;
}

SEXP term_for(tape *self, SEXP x) {
  x = value_source(x);
  node *pending = node_of(x);
  if (!pending) {
    // A stored value is still its expression to a plan, which may do without the store.
    const variable *own = variable_behind(self, x);
    return own->term && own->epoch == self->epoch ? own->term : leaf_for(self, x);
  }
  if (pending->epoch != self->epoch) {
    pending->term = term_for_node(self, x);
    pending->epoch = self->epoch;
  }
  return pending->term;
}

void term_set_stored(term *self, variable *where) {
  self->base.base.kind = where ? VALUE_STORED : VALUE_PENDING;
  self->base.variable = where;
}

unsigned new_mark(void) {
  static unsigned marks;
  return ++marks;
}

static void reach_one(tape *self, list *found, SEXP x, unsigned mark) {
  term *own = term_of(x);
  if (own->reached_in != mark && !own->is_emitted)
    append(self, found, own);
  own->reached_in = mark;
}

// A chain of terms may be far too long for the C stack.
void terms_reach(tape *self, list *found, SEXP root, unsigned mark) {
  int next = found->count;
  reach_one(self, found, root, mark);
  while (next < found->count) {
    const term *own = found->items[next++];
    for (SEXP each = value_contents(own->self); each != R_NilValue; each = CDR(each))
      reach_one(self, found, CAR(each), mark);
  }
}

static int compare_terms(const void *a, const void *b) {
  return (*(term *const *)a)->id - (*(term *const *)b)->id;
}

void terms_sort(list *terms) {
  sort_list(terms, compare_terms);
}
