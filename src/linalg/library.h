// Each device's cuBLAS and cuSOLVER handles, and matrices as those libraries take them.
#pragma once

#include "core/array.h"

#define CUBLAS(device, name, arguments) \
  CALL((device)->backend, LIBRARY_CUBLAS, cublas, name, arguments)
#define CUSOLVER(device, name, arguments) \
  CALL((device)->backend, LIBRARY_CUSOLVER, cusolver, name, arguments)

// These are set to the device's current stream.
cublasHandle_t blas_handle(device *dev);
cusolverDnHandle_t solver_handle(device *dev);
cusolverDnParams_t solver_params(device *dev);

typedef struct {
  device *device;
  double *data;
  int64_t rows, columns;
} matrix;

// R has checked that `x` is a double matrix.
matrix matrix_read(SEXP x);
matrix matrix_write(SEXP x);
