#include "linalg/entries.h"
#include "linalg/library.h"

// Factors the lower triangle in place. Returns the order of the first minor that is not positive
// definite, or 0.
SEXP r_cholesky_lower(SEXP x) {
  matrix a = matrix_write(x);
  device *dev = a.device;
  cusolverDnHandle_t library = solver_handle(dev);
  cusolverDnParams_t params = solver_params(dev);
  size_t device_bytes = 0, host_bytes = 0;
  CUSOLVER(dev, cusolverDnXpotrf_bufferSize,
           (library, params, CUBLAS_FILL_MODE_LOWER, a.rows, CUDA_R_64F, a.data, a.rows, CUDA_R_64F,
            &device_bytes, &host_bytes));
  SEXP work = PROTECT(buffer_new(dev, device_bytes));
  SEXP info = PROTECT(value_allocate(dev, TYPE_INTEGER, 1));
  CUSOLVER(dev, cusolverDnXpotrf,
           (library, params, CUBLAS_FILL_MODE_LOWER, a.rows, CUDA_R_64F, a.data, a.rows, CUDA_R_64F,
            (void *)buffer_address(work), device_bytes, R_alloc(host_bytes + 1, 1), host_bytes,
            (int *)value_address(info)));
  handle_close(work);
  SEXP result = value_download(info, TYPE_INTEGER, 0, 1);
  UNPROTECT(2);
  return result;
}
