#include "linalg/library.h"

// Made on first use, and kept for the life of the process.
static struct {
  cublasHandle_t blas;
  cusolverDnHandle_t solver;
  cusolverDnParams_t params;
} handles[MAX_DEVICES];

cublasHandle_t blas_handle(device *dev) {
  cublasHandle_t *library = &handles[dev->index].blas;
  if (!*library)
    CUBLAS(dev, cublasCreate, (library));
  CUBLAS(dev, cublasSetStream, (*library, dev->stream->id));
  return *library;
}

cusolverDnHandle_t solver_handle(device *dev) {
  cusolverDnHandle_t *library = &handles[dev->index].solver;
  if (!*library)
    CUSOLVER(dev, cusolverDnCreate, (library));
  CUSOLVER(dev, cusolverDnSetStream, (*library, dev->stream->id));
  return *library;
}

cusolverDnParams_t solver_params(device *dev) {
  cusolverDnParams_t *params = &handles[dev->index].params;
  if (!*params)
    CUSOLVER(dev, cusolverDnCreateParams, (params));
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
