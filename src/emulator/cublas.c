// cuBLAS on R's BLAS.
#define USE_FC_LEN_T
#include "emulator/emulator.h"

#include <R_ext/BLAS.h>

static cublasStatus_t create(cublasHandle_t *handle) {
  static char the_handle;
  *handle = (cublasHandle_t)&the_handle;
  return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t set_stream(cublasHandle_t handle, CUstream stream) {
  return CUBLAS_STATUS_SUCCESS;
}

#define INT(x) (&(int){(int)(x)})
#define OP(op) ((op) == CUBLAS_OP_N ? "N" : "T")

static cublasStatus_t gemm GEMM_PARAMETERS(double) {
  F77_CALL(dgemm)
  (OP(op_a), OP(op_b), INT(m), INT(n), INT(k), alpha, a, INT(lda), b, INT(ldb), beta, c,
   INT(ldc) FCONE FCONE);
  return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t trsm TRSM_PARAMETERS(double) {
  F77_CALL(dtrsm)
  (side == CUBLAS_SIDE_LEFT ? "L" : "R", triangle == CUBLAS_FILL_MODE_LOWER ? "L" : "U", OP(op),
   diagonal == CUBLAS_DIAG_UNIT ? "U" : "N", INT(m), INT(n), alpha, a, INT(lda), b,
   INT(ldb) FCONE FCONE FCONE FCONE);
  return CUBLAS_STATUS_SUCCESS;
}

void emulator_fill_cublas(cublas_table *table) {
  table->cublasCreate = create;
  table->cublasSetStream = set_stream;
  table->cublasDgemm = gemm;
  table->cublasDtrsm = trsm;
}
