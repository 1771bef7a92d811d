// Checks a launch's arguments against the kernel's parameters, and converts them.
#pragma once

#include "code/module.h"
#include "core/value.h"

// The arguments that are the launch's own, and not the kernel's.
typedef enum {
  OPTION_N,
  OPTION_GRID,
  OPTION_BLOCK,
  OPTION_SHARED,
  OPTION_STREAM,
  OPTION_COOPERATIVE,
  OPTION_CLUSTER,
  OPTION_COUNT
} option;

extern const char *const option_names[OPTION_COUNT];

typedef struct {
  SEXP given;
  // The name that the caller gave it, or NULL.
  const char *name;
  // The value behind a pointer, or NULL, and the bytes of it that come before a view.
  SEXP value;
  size_t offset;
  // If R has put `given` together: what it said of that. See R/code-argument.R.
  SEXP packing;
  bool is_array;
  bool is_output;
  bool is_struct;
  // Whether it is one number, and the type that it was given.
  bool is_number;
  element_type number_type;
  // The parameter itself, unless it is a struct.
  uint64_t bytes[2];
} argument;

// Such as "argument 2 of f() (int n)".
const char *position_text(SEXP kernel_handle, int index);
// Raises unless an array, which may be a view, starts at a multiple of this many bytes.
void check_alignment(SEXP x, int alignment, const char *what);

// Converts one number for a parameter. Gives NULL, or else what is wrong.
const char *number_to_parameter(SEXP given, element_type type, uint64_t bytes[2]);
// Puts the arguments in the parameters' order, by name and then by position.
void arguments_match(SEXP kernel_handle, argument *arguments, int count, int wanted);
// Has R pack those that C cannot convert: lists, strings and the like. `frame` is that of the
// launcher's call. Returns what to protect.
SEXP arguments_pack(SEXP kernel_handle, argument *arguments, SEXP frame);
// Converts scalars and uploads vectors. Returns what to protect while the arguments are in use.
SEXP arguments_convert(SEXP kernel_handle, argument *arguments);
// Evaluates the arrays, and readies those that are written.
void arguments_prepare(argument *arguments, int count);
// Readies the arrays inside structs and lists, for a launch on this stream.
void arguments_bind_inner(const argument *arguments, int count, stream *queue);
// Fills in the addresses, and the list of parameters that cuLaunchKernel() takes.
void arguments_bind(const kernel *function, argument *arguments, stream *queue, void **parameters);

// Raises unless `from`, an array or an R vector, can fill `length` elements of this type.
void check_fills(SEXP from, element_type type, int64_t length, const char *from_name,
                 const char *to_name);
