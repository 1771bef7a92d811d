// Loaded images, and the kernels in them.
#pragma once

#include "core/element.h"
#include "core/stream.h"

typedef struct {
  handle base;
  CUmodule id;
} module;

// From a handle. This enters the module's device.
module *module_enter(SEXP x);

// In the order of `passings` in R/code-signature.R.
typedef enum {
  PASS_VALUE,
  PASS_CONST_POINTER,
  PASS_POINTER,
  // A struct or an enum by value: only its size is known.
  PASS_BYTES,
  // From a precompiled image: the argument decides.
  PASS_UNKNOWN,
  // The same, but PTX has shown it to be a pointer or a 64-bit integer.
  PASS_NOT_DOUBLE
} passing;

typedef struct {
  passing passing;
  // TYPE_NONE if any will do.
  element_type type;
  size_t size;
  // Of what a pointer points to: whether it is a struct, an enum or a pointer; the numbers in it,
  // if they have one type; and its alignment.
  bool is_composite;
  int width, alignment;
} parameter;

typedef struct {
  handle base;
  handle *module;
  CUfunction id;
  // Its name in a profile.
  const char *label;
  bool prints;
  // The dynamic shared memory that launches may use so far.
  int shared_limit;
  // The blocks along x that __cluster_dims__ asks for, or 0.
  int cluster_width;
  // The last answer of the occupancy calculator.
  struct {
    int shared, grid, block;
  } best;
  int count;
  parameter parameters[];
} kernel;

extern const handle_kind kernel_kind;

// For messages: the kernel's name, and a parameter's C type and name ("" if unknown).
const char *kernel_name(SEXP x);
const char *kernel_parameter_type(SEXP x, int index);
const char *kernel_parameter_name(SEXP x, int index);
