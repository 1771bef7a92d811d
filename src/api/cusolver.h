// The cuSOLVER functions that we call.
#pragma once

#include "api/driver.h"

typedef struct cusolverDnContext *cusolverDnHandle_t;
typedef struct cusolverDnParams *cusolverDnParams_t;

// clang-format off
#define CUSOLVER_FUNCTIONS(X) \
  X(cusolverGetProperty, , (libraryPropertyType property, int *value)) \
  X(cusolverDnCreate, , (cusolverDnHandle_t *handle)) \
  X(cusolverDnSetStream, , (cusolverDnHandle_t handle, CUstream stream)) \
  X(cusolverDnCreateParams, , (cusolverDnParams_t *params)) \
  X(cusolverDnXpotrf_bufferSize, , (cusolverDnHandle_t handle, cusolverDnParams_t params, \
    cublasFillMode_t triangle, int64_t n, cudaDataType type, const void *a, int64_t lda, \
    cudaDataType compute, size_t *device_bytes, size_t *host_bytes)) \
  X(cusolverDnXpotrf, , (cusolverDnHandle_t handle, cusolverDnParams_t params, \
    cublasFillMode_t triangle, int64_t n, cudaDataType type, void *a, int64_t lda, \
    cudaDataType compute, void *device_work, size_t device_bytes, void *host_work, \
    size_t host_bytes, int *info))
// clang-format on
