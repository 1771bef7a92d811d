// cuBLAS. R has checked the shapes, and that no extent is zero.
#include "linalg/entries.h"
#include "linalg/library.h"

static const double zero = 0, one = 1;

static cublasOperation_t as_operation(SEXP transposed) {
  return Rf_asLogical(transposed) ? CUBLAS_OP_T : CUBLAS_OP_N;
}

SEXP r_blas_multiply(SEXP out, SEXP x, SEXP y, SEXP x_transposed) {
  matrix a = matrix_read(x), b = matrix_read(y), c = matrix_write(out);
  device_check_same(a.device, b.device);
  cublasHandle_t library = blas_handle(c.device);
  CUBLAS(c.device, cublasDgemm,
         (library, as_operation(x_transposed), CUBLAS_OP_N, c.rows, c.columns, b.rows, &one, a.data,
          a.rows, b.data, b.rows, &zero, c.data, c.rows));
  return out;
}

// Overwrites `x` with the solution.
SEXP r_blas_solve_triangular(SEXP r, SEXP x, SEXP upper, SEXP transposed) {
  matrix b = matrix_write(x), a = matrix_read(r);
  device_check_same(a.device, b.device);
  cublasHandle_t library = blas_handle(a.device);
  cublasFillMode_t triangle = Rf_asLogical(upper) ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
  CUBLAS(a.device, cublasDtrsm,
         (library, CUBLAS_SIDE_LEFT, triangle, as_operation(transposed), CUBLAS_DIAG_NON_UNIT,
          b.rows, b.columns, &one, a.data, a.rows, b.data, b.rows));
  return x;
}
