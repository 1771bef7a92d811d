// A term is a recording's own copy of a node, or a leaf that reads a variable. Equal ones are one
// object, so repeated work is done once. program.c takes terms as it takes any values.
#pragma once

#include "trace/tape.h"

// The kernels that a term remembers being a part of.
#define MAX_DEMANDS 6

typedef struct {
  // For a leaf, or a term that a plan has stored, `base.variable` has the elements.
  node base;
  SEXP self, next;
  // Operands have lower numbers.
  int id;
  bool is_leaf;
  // The last operation that wrote what it reads, or -1.
  int ready;

  // Of the plan that is being made.
  unsigned reached_in;
  bool is_chosen, is_emitted;
  variable *home;
  double cost;
  int demand_count;
  struct {
    const void *kernel;
    double elements;
  } demands[MAX_DEMANDS];
} term;

static inline term *term_of(SEXP x) {
  return (term *)value_of(x);
}

// A term for any value, as it is now.
SEXP term_for(tape *self, SEXP x);
// Programs then load it from this variable or, for NULL, compute it again.
void term_set_stored(term *self, variable *where);

// A new mark, for terms and variables.
unsigned new_mark(void);
// Adds the terms under `root` that lack the mark, short of those that are emitted, and marks them.
void terms_reach(tape *self, list *found, SEXP root, unsigned mark);
void terms_sort(list *terms);
