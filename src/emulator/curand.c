// cuRAND's host generators stand in for its device ones. Without the library there is Philox alone.
#include "api/loader.h"
#include "emulator/emulator.h"

#include <math.h>
#include <stdlib.h>

// cuRAND takes four doubles, which is two of Philox's blocks, from each subsequence in turn.
#define SUBSEQUENCES 65536

struct curandGenerator_st {
  uint64_t seed;
  uint64_t blocks_used;
};

static void next_block(curandGenerator_t self, uint32_t x[4]) {
  uint64_t position = self->blocks_used / 2 / SUBSEQUENCES * 2 + self->blocks_used % 2;
  uint32_t key[2] = {(uint32_t)self->seed, (uint32_t)(self->seed >> 32)};
  x[0] = (uint32_t)position;
  x[1] = (uint32_t)(position >> 32);
  x[2] = self->blocks_used++ / 2 % SUBSEQUENCES;
  x[3] = 0;
  for (int round = 0; round < 10; round++) {
    uint64_t first = (uint64_t)0xd2511f53u * x[0], second = (uint64_t)0xcd9e8d57u * x[2];
    x[0] = (uint32_t)(second >> 32) ^ x[1] ^ key[0];
    x[1] = (uint32_t)second;
    x[2] = (uint32_t)(first >> 32) ^ x[3] ^ key[1];
    x[3] = (uint32_t)first;
    key[0] += 0x9e3779b9u;
    key[1] += 0xbb67ae85u;
  }
}

static double uniform(const uint32_t x[2]) {
  return (double)(x[0] ^ (uint64_t)x[1] << 21) * 0x1p-53 + 0x1p-54;
}

static curandStatus create(curandGenerator_t *generator, curandRngType type) {
  if (type != CURAND_RNG_PSEUDO_PHILOX4_32_10)
    return emulator_fail(CURAND_STATUS_TYPE_ERROR,
                         "Without the cuRAND library, the emulator has only the Philox generator.");
  *generator = calloc(1, sizeof **generator);
  return *generator ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

static curandStatus destroy(curandGenerator_t generator) {
  free(generator);
  return CURAND_STATUS_SUCCESS;
}

static curandStatus set_stream(curandGenerator_t generator, CUstream stream) {
  return CURAND_STATUS_SUCCESS;
}

static curandStatus set_seed(curandGenerator_t generator, unsigned long long seed) {
  *generator = (struct curandGenerator_st){.seed = seed};
  return CURAND_STATUS_SUCCESS;
}

static curandStatus normal(curandGenerator_t generator, double *out, size_t count, double mean,
                           double sd) {
  if (count % 2)
    return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
  for (size_t i = 0; i < count; i += 2) {
    uint32_t x[4];
    next_block(generator, x);
    double radius = sd * sqrt(-2 * log(uniform(x))), angle = 2 * M_PI * uniform(x + 2);
    out[i] = mean + radius * sin(angle);
    out[i + 1] = mean + radius * cos(angle);
  }
  return CURAND_STATUS_SUCCESS;
}

void emulator_fill_curand(curand_table *table) {
  api_tables real = {0};
  if (loader_open(&real, LIBRARY_CURAND) == NULL) {
    *table = real.curand;
    table->curandCreateGenerator = table->curandCreateGeneratorHost;
  } else {
    table->curandCreateGenerator = table->curandCreateGeneratorHost = create;
    table->curandDestroyGenerator = destroy;
    table->curandSetPseudoRandomGeneratorSeed = set_seed;
    table->curandGenerateNormalDouble = normal;
  }
  table->curandSetStream = set_stream;
}
