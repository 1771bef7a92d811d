// The kernels that programs have been compiled to.
#pragma once

#include "array/program.h"
#include "code/module.h"

// A consumer takes this many expressions at most.
#define MAX_EXPRESSIONS 2

typedef struct {
  device *device;
  // The symbol of a struct in inst/kernels/consumers.
  SEXP consumer;
  int count;
  program programs[MAX_EXPRESSIONS];
} request;

uint64_t request_hash(const request *self);
// NULL if it has not been compiled.
const kernel *compiled_find(const request *wanted);
// Has R compile these side by side. They are for one device.
void compiled_together(const request *const *wanted, int count);
// R compiles it if need be.
const kernel *compiled_kernel(const request *wanted);
