// From a tape to a plan, in the order of the steps that are declared here.
#pragma once

#include "trace/term.h"

typedef struct {
  tape *tape;
  // A final plan is for replays. Any other runs once, and has only the device's work that is noted.
  bool is_final;
  unsigned mark;
  // The operations that matter, and the terms that they need, in the order of their numbers.
  list live, terms;
  plan made;
} planner;

// Finds what matters from this operation on, and puts it in order. The device's work comes in
// levels, between which the host waits for it.
void plan_schedule(planner *self, int first);
// Has reductions over the same extents join the first of them, as its `members`.
void plan_merge_reductions(planner *self);
// Marks the terms that are to be stored as `is_chosen`.
void plan_choose_stores(planner *self);
// Makes the launches, and compiles their kernels.
void plan_emit(planner *self);
// Gives each variable its place, and the arena its size.
void plan_place(planner *self);

// For a recording that cannot be replayed: the steps that tell whether a call is of its kind.
plan plan_of_checks(tape *self);

// The variable of a store of a term, or NULL if the operation is none.
variable *stored_variable(const operation *self);
// Whether R may still read a temporary.
static inline bool is_visible(const variable *self) {
  return self->memory && self->memory->base.references > (self->is_held ? 1 : 0);
}
