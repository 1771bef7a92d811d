// cuSOLVER on R's LAPACK.
#define USE_FC_LEN_T
#include "emulator/emulator.h"

#include <R_ext/Lapack.h>

static char the_handle;

static cusolverStatus_t create(cusolverDnHandle_t *handle) {
  *handle = (cusolverDnHandle_t)&the_handle;
  return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t create_params(cusolverDnParams_t *params) {
  *params = (cusolverDnParams_t)&the_handle;
  return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t set_stream(cusolverDnHandle_t handle, CUstream stream) {
  return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t potrf_size(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                   cublasFillMode_t triangle, int64_t n, cudaDataType type,
                                   const void *a, int64_t lda, cudaDataType compute,
                                   size_t *device_bytes, size_t *host_bytes) {
  *device_bytes = *host_bytes = 0;
  return CUSOLVER_STATUS_SUCCESS;
}

static cusolverStatus_t potrf(cusolverDnHandle_t handle, cusolverDnParams_t params,
                              cublasFillMode_t triangle, int64_t n, cudaDataType type, void *a,
                              int64_t lda, cudaDataType compute, void *device_work,
                              size_t device_bytes, void *host_work, size_t host_bytes, int *info) {
  int order = (int)n, stride = (int)lda;
  F77_CALL(dpotrf)(triangle == CUBLAS_FILL_MODE_LOWER ? "L" : "U", &order, a, &stride, info FCONE);
  return CUSOLVER_STATUS_SUCCESS;
}

void emulator_fill_cusolver(cusolver_table *table) {
  table->cusolverDnCreate = create;
  table->cusolverDnCreateParams = create_params;
  table->cusolverDnSetStream = set_stream;
  table->cusolverDnXpotrf_bufferSize = potrf_size;
  table->cusolverDnXpotrf = potrf;
}
