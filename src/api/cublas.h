// The cuBLAS functions that we call.
#pragma once

#include "api/driver.h"

typedef struct cublasContext *cublasHandle_t;

// clang-format off
#define GEMM_PARAMETERS(T) \
  (cublasHandle_t handle, cublasOperation_t op_a, cublasOperation_t op_b, int64_t m, int64_t n, \
   int64_t k, const T *alpha, const T *a, int64_t lda, const T *b, int64_t ldb, const T *beta, \
   T *c, int64_t ldc)
#define TRSM_PARAMETERS(T) \
  (cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t triangle, cublasOperation_t op, \
   cublasDiagType_t diagonal, int64_t m, int64_t n, const T *alpha, const T *a, int64_t lda, T *b, \
   int64_t ldb)

#define CUBLAS_FUNCTIONS(X) \
  X(cublasGetProperty, , (libraryPropertyType property, int *value)) \
  X(cublasCreate, _v2, (cublasHandle_t *handle)) \
  X(cublasSetStream, _v2, (cublasHandle_t handle, CUstream stream)) \
  X(cublasDgemm, _v2_64, GEMM_PARAMETERS(double)) \
  X(cublasDtrsm, _v2_64, TRSM_PARAMETERS(double))
// clang-format on
