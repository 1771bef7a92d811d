// The cuRAND functions that we call.
#pragma once

#include "api/driver.h"

typedef struct curandGenerator_st *curandGenerator_t;

// clang-format off
#define CURAND_FUNCTIONS(X) \
  X(curandGetProperty, , (libraryPropertyType property, int *value)) \
  X(curandCreateGenerator, , (curandGenerator_t *generator, curandRngType type)) \
  X(curandCreateGeneratorHost, , (curandGenerator_t *generator, curandRngType type)) \
  X(curandDestroyGenerator, , (curandGenerator_t generator)) \
  X(curandSetStream, , (curandGenerator_t generator, CUstream stream)) \
  X(curandSetPseudoRandomGeneratorSeed, , (curandGenerator_t generator, unsigned long long seed)) \
  X(curandGenerateNormalDouble, , (curandGenerator_t generator, double *out, size_t count, \
                                   double mean, double sd))
// clang-format on
