// Arrays as NVIDIA's libraries take them. R has checked the shapes, and that no extent is zero.
#pragma once

#include "array/array.h"
#include "core/queue.h"

#define CUBLAS(device, name, arguments) \
  CALL((device)->backend, LIBRARY_CUBLAS, cublas, name, arguments)
#define CUSOLVER(device, name, arguments) \
  CALL((device)->backend, LIBRARY_CUSOLVER, cusolver, name, arguments)
#define CUSPARSE(device, name, arguments) \
  CALL((device)->backend, LIBRARY_CUSPARSE, cusparse, name, arguments)
// For the routines that queue work.
#define QUEUE_CUSOLVER(device, name, arguments) \
  QUEUE_LIBRARY(device, LIBRARY_CUSOLVER, cusolver, name, arguments)
#define QUEUE_CUSPARSE(device, name, arguments) \
  QUEUE_LIBRARY(device, LIBRARY_CUSPARSE, cusparse, name, arguments)

// A vector is one column, and a matrix is a stack of one slice.
typedef struct {
  device *device;
  cudaDataType type;
  void *data;
  int64_t rows, columns, slices;
  // For the routine that writes it, in the place of cuBLAS's own. A graph needs one.
  void *workspace;
} matrix;

// Whether `x` is a double or float array of two dimensions.
bool matrix_is_real(SEXP x);
cudaDataType matrix_type(element_type type);
// Take the matrices to write first: that may move what others read.
matrix matrix_write(SEXP x);
// The same for a routine that can be recorded.
matrix matrix_result(SEXP x);
matrix matrix_read(SEXP x);
// Raises unless `x` has the device and the type of `first`.
matrix matrix_read_like(SEXP x, matrix first);
// An uninitialized array with the device and the type of `like`.
SEXP matrix_new(matrix like, int64_t rows, int64_t columns);
void *matrix_element(matrix self, int64_t position);
void *matrix_slice(matrix self, int64_t index);
// -1, 0 or 1 in the type of `like`, on the host.
const void *matrix_scalar(matrix like, int number);

// The routines for stacks count in 32 bits, so they get at most this many slices in a call.
int64_t stack_step(matrix self);
// A buffer with the address of each slice.
SEXP stack_addresses(matrix self);

static inline int64_t smaller(int64_t a, int64_t b) {
  return a < b ? a : b;
}

// An integer array of zeros, for routines to report in.
SEXP info_new(device *dev, int64_t count);
// Waits for the routine, and gives its report as an R number.
SEXP info_read(SEXP info);
