#include "linalg/library.h"

// Made on first use, and kept for the life of the process.
static struct {
  cublasHandle_t blas;
  cusolverDnHandle_t solver;
  cusolverDnParams_t params;
} handles[MAX_DEVICES];

cublasHandle_t blas_handle(device *device) {
  cublasHandle_t *handle = &handles[device->index].blas;
  if (!*handle)
    CUBLAS(device, cublasCreate, (handle));
  CUBLAS(device, cublasSetStream, (*handle, device->stream->id));
  return *handle;
}

cusolverDnHandle_t solver_handle(device *device) {
  cusolverDnHandle_t *handle = &handles[device->index].solver;
  if (!*handle)
    CUSOLVER(device, cusolverDnCreate, (handle));
  CUSOLVER(device, cusolverDnSetStream, (*handle, device->stream->id));
  return *handle;
}

cusolverDnParams_t solver_params(device *device) {
  cusolverDnParams_t *params = &handles[device->index].params;
  if (!*params)
    CUSOLVER(device, cusolverDnCreateParams, (params));
  return *params;
}

matrix matrix_read(SEXP x) {
  double *data = (double *)array_read(x);
  const int *dim = INTEGER(list_get(array_shape(x), "dim"));
  return (matrix){value_device(array_value(x)), data, dim[0], dim[1]};
}

matrix matrix_write(SEXP x) {
  array_prepare_write(x);
  return matrix_read(x);
}
