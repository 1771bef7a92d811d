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
  X(curandSetGeneratorOffset, , (curandGenerator_t generator, unsigned long long offset)) \
  X(curandSetGeneratorOrdering, , (curandGenerator_t generator, curandOrdering ordering)) \
  X(curandSetQuasiRandomGeneratorDimensions, , (curandGenerator_t generator, unsigned count)) \
  X(curandGenerate, , (curandGenerator_t generator, unsigned *out, size_t count)) \
  X(curandGenerateLongLong, , (curandGenerator_t generator, unsigned long long *out, \
                               size_t count)) \
  X(curandGenerateUniform, , (curandGenerator_t generator, float *out, size_t count)) \
  X(curandGenerateUniformDouble, , (curandGenerator_t generator, double *out, size_t count)) \
  X(curandGenerateNormal, , (curandGenerator_t generator, float *out, size_t count, float mean, \
                             float sd)) \
  X(curandGenerateNormalDouble, , (curandGenerator_t generator, double *out, size_t count, \
                                   double mean, double sd)) \
  X(curandGenerateLogNormal, , (curandGenerator_t generator, float *out, size_t count, \
                                float mean, float sd)) \
  X(curandGenerateLogNormalDouble, , (curandGenerator_t generator, double *out, size_t count, \
                                      double mean, double sd)) \
  X(curandGeneratePoisson, , (curandGenerator_t generator, unsigned *out, size_t count, \
                              double lambda))
// clang-format on
