// A pending value is a node of an expression, which gives an element for any position. Its contents
// are the list of its operands.
#pragma once

#include "core/value.h"

#define MAX_OPERANDS 8

typedef enum {
  // One number at every position.
  NODE_CONSTANT,
  // The position itself, from 0.
  NODE_POSITION,
  // A device function of its operands, which are recycled.
  NODE_CALL,
  // The first operand, at the positions that the second gives.
  NODE_GATHER
} node_kind;

typedef struct {
  value base;
  node_kind kind;
  // A call's device function, as a symbol.
  SEXP function;
  // A constant's bytes.
  uint64_t bits;
  // If a gather is a transpose, the number of rows of its source.
  int64_t source_rows;
  // Upper bounds on its program's size, and on the memory that it keeps alive.
  int size;
  double held_bytes;
  // How many kernels have computed it.
  int uses;
} node;

// NULL unless the value is pending.
static inline node *node_of(SEXP x) {
  return value_of(x)->kind == VALUE_PENDING ? (node *)value_of(x) : NULL;
}

// Whether there is any work in computing the value.
static inline bool is_computed(SEXP x) {
  return node_of(x) && node_of(x)->kind >= NODE_CALL;
}
