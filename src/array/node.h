// A pending value is a node of an expression, which gives an element for any position. Its contents
// are the list of its operands.
#pragma once

#include "core/value.h"
#include "kernels/fields.h"

typedef enum {
  // One number at every position.
  NODE_CONSTANT,
  // The position itself, from 0.
  NODE_POSITION,
  // Positions that are evenly spaced, down and across a matrix.
  NODE_LATTICE,
  // The position's place along one dimension of an array.
  NODE_ALONG,
  // A device function of its operands, which are recycled.
  NODE_CALL,
  // The first operand, at the positions that the second gives.
  NODE_GATHER,
  // A device function of the first operand's address and length, and of the second's elements.
  NODE_SEARCH
} node_kind;

// With no `rows`, it is one column.
typedef struct {
  int64_t start, step, rows, pitch;
} lattice;

typedef struct {
  value base;
  node_kind kind;
  union {
    // A constant's bytes.
    uint64_t bits;
    lattice lattice;
    struct {
      int64_t stride, extent;
    } along;
    // A call's or a search's device function, as a symbol.
    SEXP function;
    // If a gather is a transpose, the number of rows of its source.
    int64_t source_rows;
  };
  // An upper bound on its program's size.
  int size;
  // An estimate of the memory that it keeps alive. It misses operands that were stored later.
  double held_bytes;
  // How many kernels have computed it.
  int uses;
  // The number of the recording that made it. A constant may stand for one of its variables.
  unsigned recording;
  struct variable *variable;
  // Its term in a recording, while that is at this epoch.
  unsigned epoch;
  SEXP term;
} node;

// NULL unless the value is pending.
static inline node *node_of(SEXP x) {
  return value_of(x)->kind == VALUE_PENDING ? (node *)value_of(x) : NULL;
}

// Whether there is any work in computing the value.
static inline bool is_computed(SEXP x) {
  return node_of(x) && node_of(x)->kind >= NODE_CALL;
}

// For a pending transpose, the rows of its source. Otherwise 0.
static inline int64_t transposed_rows(SEXP x) {
  return node_of(x) && node_of(x)->kind == NODE_GATHER ? node_of(x)->source_rows : 0;
}
