// A consumer is what a kernel does with its expressions' elements: store, reduce, scan or scatter.
#pragma once

#include "array/compiled.h"
#include "code/geometry.h"

// The same as in inst/kernels/expression.h.
#define THREADS 256
#define ELEMENTS_PER_THREAD 4
#define MAX_CONSUMER_WORDS 16

typedef struct {
  SEXP consumer;
  geometry layout;
  // The caller protects them.
  SEXP expressions[MAX_EXPRESSIONS];
  int count;
  // Whether the consumer stores the first expression, which then is not stored as a reused one.
  bool stores;
  // The fields of the consumer's struct.
  uint64_t words[MAX_CONSUMER_WORDS];
} consumption;

// Queues the kernel on the current stream.
void consume(consumption *self);

static inline int64_t divide_up(int64_t count, int64_t size) {
  return (count + size - 1) / size;
}
