// The cuSOLVER functions that we call.
#pragma once

#include "api/driver.h"

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;

// A generic routine and the query of its workspace begin with the same parameters. `T` is `void`
// for the routine and `const void` for the query.
// clang-format off
#define SOLVER_PAIR cusolverDnHandle_t handle, cusolverDnParams_t params
#define SOLVER_VECTOR(T, name) cudaDataType name##_type, T *name
#define SOLVER_MATRIX(T, name) SOLVER_VECTOR(T, name), int64_t ld##name
#define SOLVER_SIZES cudaDataType compute, size_t *device_bytes, size_t *host_bytes
#define SOLVER_WORK \
  cudaDataType compute, void *device_work, size_t device_bytes, void *host_work, \
  size_t host_bytes, int *info

#define POTRF_PARAMETERS(T) SOLVER_PAIR, cublasFillMode_t triangle, int64_t n, SOLVER_MATRIX(T, a)
#define GETRF_PARAMETERS(T) SOLVER_PAIR, int64_t m, int64_t n, SOLVER_MATRIX(T, a)
#define GEQRF_PARAMETERS(T) GETRF_PARAMETERS(T), SOLVER_VECTOR(T, tau)
#define SYEVD_PARAMETERS(T) \
  SOLVER_PAIR, cusolverEigMode_t job, cublasFillMode_t triangle, int64_t n, SOLVER_MATRIX(T, a), \
  SOLVER_VECTOR(T, w)
#define SYEVDX_PARAMETERS(T) \
  SOLVER_PAIR, cusolverEigMode_t job, cusolverEigRange_t range, cublasFillMode_t triangle, \
  int64_t n, SOLVER_MATRIX(T, a), void *low, void *high, int64_t first, int64_t last, \
  int64_t *host_found, SOLVER_VECTOR(T, w)
#define GEEV_PARAMETERS(T) \
  SOLVER_PAIR, cusolverEigMode_t job_left, cusolverEigMode_t job_right, int64_t n, \
  SOLVER_MATRIX(T, a), SOLVER_VECTOR(T, w), SOLVER_MATRIX(T, vl), SOLVER_MATRIX(T, vr)
#define SVD_OPERANDS(T) \
  SOLVER_MATRIX(T, a), SOLVER_VECTOR(T, s), SOLVER_MATRIX(T, u), SOLVER_MATRIX(T, v)
#define GESVD_PARAMETERS(T) \
  SOLVER_PAIR, signed char job_u, signed char job_v, int64_t m, int64_t n, SVD_OPERANDS(T)
#define GESVDP_PARAMETERS(T) \
  SOLVER_PAIR, cusolverEigMode_t job, int economy, int64_t m, int64_t n, SVD_OPERANDS(T)

#define GETRS_PARAMETERS \
  (SOLVER_PAIR, cublasOperation_t op, int64_t n, int64_t columns, SOLVER_MATRIX(const void, a), \
   const int64_t *pivots, SOLVER_MATRIX(void, b), int *info)
#define POTRF_BATCH_PARAMETERS(T) \
  (cusolverDnHandle_t handle, cublasFillMode_t triangle, int n, T **a, int lda, int *info, \
   int count)

#define CUSOLVER_FUNCTIONS(X) \
  X(cusolverGetProperty, , (libraryPropertyType property, int *value)) \
  X(cusolverDnCreate, , (cusolverDnHandle_t *handle)) \
  X(cusolverDnDestroy, , (cusolverDnHandle_t handle)) \
  X(cusolverDnSetStream, , (cusolverDnHandle_t handle, CUstream stream)) \
  X(cusolverDnSetDeterministicMode, , (cusolverDnHandle_t handle, \
                                       cusolverDeterministicMode_t mode)) \
  X(cusolverDnGetDeterministicMode, , (cusolverDnHandle_t handle, \
                                       cusolverDeterministicMode_t *mode)) \
  X(cusolverDnCreateParams, , (cusolverDnParams_t *params)) \
  X(cusolverDnDestroyParams, , (cusolverDnParams_t params)) \
  X(cusolverDnSetAdvOptions, , (cusolverDnParams_t params, cusolverDnFunction_t function, \
                                cusolverAlgMode_t algorithm)) \
  X(cusolverDnXpotrf_bufferSize, , (POTRF_PARAMETERS(const void), SOLVER_SIZES)) \
  X(cusolverDnXpotrf, , (POTRF_PARAMETERS(void), SOLVER_WORK)) \
  X(cusolverDnDpotrfBatched, , POTRF_BATCH_PARAMETERS(double)) \
  X(cusolverDnSpotrfBatched, , POTRF_BATCH_PARAMETERS(float)) \
  X(cusolverDnXgetrf_bufferSize, , (GETRF_PARAMETERS(const void), SOLVER_SIZES)) \
  X(cusolverDnXgetrf, , (GETRF_PARAMETERS(void), int64_t *pivots, SOLVER_WORK)) \
  X(cusolverDnXgetrs, , GETRS_PARAMETERS) \
  X(cusolverDnXgeqrf_bufferSize, , (GEQRF_PARAMETERS(const void), SOLVER_SIZES)) \
  X(cusolverDnXgeqrf, , (GEQRF_PARAMETERS(void), SOLVER_WORK)) \
  X(cusolverDnXsyevd_bufferSize, , (SYEVD_PARAMETERS(const void), SOLVER_SIZES)) \
  X(cusolverDnXsyevd, , (SYEVD_PARAMETERS(void), SOLVER_WORK)) \
  X(cusolverDnXsyevdx_bufferSize, , (SYEVDX_PARAMETERS(const void), SOLVER_SIZES)) \
  X(cusolverDnXsyevdx, , (SYEVDX_PARAMETERS(void), SOLVER_WORK)) \
  X(cusolverDnXsyevBatched_bufferSize, , (SYEVD_PARAMETERS(const void), SOLVER_SIZES, \
                                          int64_t count)) \
  X(cusolverDnXsyevBatched, , (SYEVD_PARAMETERS(void), SOLVER_WORK, int64_t count)) \
  X(cusolverDnXgeev_bufferSize, , (GEEV_PARAMETERS(const void), SOLVER_SIZES)) \
  X(cusolverDnXgeev, , (GEEV_PARAMETERS(void), SOLVER_WORK)) \
  X(cusolverDnXgesvd_bufferSize, , (GESVD_PARAMETERS(const void), SOLVER_SIZES)) \
  X(cusolverDnXgesvd, , (GESVD_PARAMETERS(void), SOLVER_WORK)) \
  X(cusolverDnXgesvdp_bufferSize, , (GESVDP_PARAMETERS(const void), SOLVER_SIZES)) \
  X(cusolverDnXgesvdp, , (GESVDP_PARAMETERS(void), SOLVER_WORK, double *host_perturbation))
// clang-format on
