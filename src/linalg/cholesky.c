#include "linalg/entries.h"
#include "linalg/library.h"

// Factors the lower triangle in place. Returns the order of the first minor that is not positive
// definite, or 0.
SEXP r_cholesky_lower(SEXP x) {
  matrix a = matrix_write(x);
  device *device = a.device;
  cusolverDnHandle_t handle = solver_handle(device);
  cusolverDnParams_t params = solver_params(device);
  size_t device_bytes = 0, host_bytes = 0;
  CUSOLVER(device, cusolverDnXpotrf_bufferSize,
           (handle, params, CUBLAS_FILL_MODE_LOWER, a.rows, CUDA_R_64F, a.data, a.rows, CUDA_R_64F,
            &device_bytes, &host_bytes));
  SEXP work = PROTECT(buffer_new(device, device_bytes));
  SEXP info = PROTECT(value_allocate(device, TYPE_INTEGER, 1));
  CUSOLVER(device, cusolverDnXpotrf,
           (handle, params, CUBLAS_FILL_MODE_LOWER, a.rows, CUDA_R_64F, a.data, a.rows, CUDA_R_64F,
            (void *)buffer_address(work), device_bytes, R_alloc(host_bytes + 1, 1), host_bytes,
            (int *)value_address(info)));
  handle_close(work);
  SEXP result = value_download(info, TYPE_INTEGER, 0, 1);
  UNPROTECT(2);
  return result;
}
