// An expression as the straight-line steps of one kernel. The steps hold no number and no length,
// so they identify the kernel whatever its arguments are.
#pragma once

#include "array/node.h"

// In the order of `step_kinds` in R/array-generate.R.
typedef enum { STEP_POSITION, STEP_ARGUMENT, STEP_LOAD, STEP_CALL } step_kind;

// It has no padding, since steps are compared as bytes.
typedef struct {
  SEXP function;
  uint16_t kind, type;
  uint32_t operand_count;
  uint8_t operands[MAX_OPERANDS];
} step;

// The step that gives `value` at the position that step `position` gives. With no value, the step
// that recycles that position to `length`, or divides it by minus that.
typedef struct {
  SEXP value;
  int64_t length;
  int position, result;
} visit;

typedef struct {
  int step_count, visit_count, word_count, result;
  step steps[MAX_STEPS + 1];
  // A node comes before its operands.
  visit visits[MAX_STEPS];
  // The kernel's arguments: a word for each argument and load. One with a source is its address.
  uint64_t words[MAX_STEPS];
  SEXP sources[MAX_STEPS];
} program;

// What a kernel's quotient() takes for a divisor of at least 1.
int64_t inverse_of(int64_t divisor);
bool needs_recycling(SEXP operand, int64_t length);
// False if the expression is too large. It allocates nothing.
bool program_build(program *self, SEXP x);
// What must not pass MAX_STEPS.
int program_size(const program *self);
double program_held_bytes(const program *self);
// Fills in the addresses, for a launch on the current stream.
void program_bind(program *self);
// list(kind, type, function, operands, result), with steps numbered from 1.
SEXP program_to_r(const program *self);
