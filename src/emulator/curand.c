// cuRAND's host generators stand in for its device ones. Without the library there is Philox alone.
#include "api/loader.h"
#include "emulator/emulator.h"

#include <math.h>
#include <stdlib.h>

// cuRAND takes four numbers from each of Philox's subsequences in turn.
#define SUBSEQUENCES 65536
#define WITHOUT_LIBRARY "Without the cuRAND library, the emulator has "

struct curandGenerator_st {
  uint64_t seed;
  uint64_t position;
  uint64_t offset;
  uint64_t blocks_used[SUBSEQUENCES];
};

// The block of 128 bits that holds the next number, if a block makes `per_block` of them.
static void next_block(curandGenerator_t self, unsigned per_block, uint32_t x[4]) {
  uint32_t subsequence = self->position / 4 % SUBSEQUENCES;
  uint64_t block = self->blocks_used[subsequence] + self->position % 4 / per_block;
  if (++self->position % 4 == 0)
    self->blocks_used[subsequence] = block + 1;
  uint32_t key[2] = {(uint32_t)self->seed, (uint32_t)(self->seed >> 32)};
  x[0] = (uint32_t)block;
  x[1] = (uint32_t)(block >> 32);
  x[2] = subsequence;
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

static double unit_double(const uint32_t x[2]) {
  return (double)(x[0] ^ (uint64_t)x[1] << 21) * 0x1p-53 + 0x1p-54;
}

static float unit_float(uint32_t x) {
  return (float)x * 0x1p-32f + 0x1p-33f;
}

static uint32_t next_bits(curandGenerator_t self) {
  uint32_t x[4];
  size_t at = self->position % 4;
  next_block(self, 4, x);
  return x[at];
}

static double next_uniform(curandGenerator_t self) {
  uint32_t x[4];
  size_t at = self->position % 2 * 2;
  next_block(self, 2, x);
  return unit_double(x + at);
}

static double next_normal(curandGenerator_t self, bool wide) {
  uint32_t x[4];
  size_t at = self->position % 4, pair = at & 2;
  next_block(self, wide ? 2 : 4, x);
  double radius = sqrt(-2 * log(wide ? unit_double(x) : unit_float(x[pair])));
  double angle = 2 * M_PI * (wide ? unit_double(x + 2) : unit_float(x[pair + 1]));
  return radius * (at % 2 ? cos(angle) : sin(angle));
}

// clang-format off
#define FILLER(name, value, ...) \
  static curandStatus name(curandGenerator_t self, __VA_ARGS__) { \
    for (size_t i = 0; i < count; i++) \
      out[i] = value; \
    return CURAND_STATUS_SUCCESS; \
  }
FILLER(bits, next_bits(self), unsigned *out, size_t count)
FILLER(uniform_float, unit_float(next_bits(self)), float *out, size_t count)
FILLER(uniform, next_uniform(self), double *out, size_t count)
FILLER(normal_float, (float)(mean + sd * next_normal(self, false)),
       float *out, size_t count, float mean, float sd)
FILLER(normal, mean + sd * next_normal(self, true),
       double *out, size_t count, double mean, double sd)
FILLER(lognormal_float, (float)exp(mean + sd * next_normal(self, false)),
       float *out, size_t count, float mean, float sd)
FILLER(lognormal, exp(mean + sd * next_normal(self, true)),
       double *out, size_t count, double mean, double sd)
// clang-format on

static curandStatus poisson(curandGenerator_t self, unsigned *out, size_t count, double lambda) {
  return emulator_fail(CURAND_STATUS_TYPE_ERROR,
                       WITHOUT_LIBRARY "no curand_poisson(). Use cuda_rpois().");
}

static curandStatus create(curandGenerator_t *self, curandRngType type) {
  if (type != CURAND_RNG_PSEUDO_PHILOX4_32_10)
    return emulator_fail(CURAND_STATUS_TYPE_ERROR, WITHOUT_LIBRARY "only the Philox generator.");
  *self = calloc(1, sizeof **self);
  return *self ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

static curandStatus destroy(curandGenerator_t self) {
  free(self);
  return CURAND_STATUS_SUCCESS;
}

static curandStatus set_stream(curandGenerator_t self, CUstream stream) {
  return CURAND_STATUS_SUCCESS;
}

// An offset skips one block for each four numbers, even if they are to be doubles.
static curandStatus set_offset(curandGenerator_t self, unsigned long long offset) {
  self->position = self->offset = offset;
  for (uint64_t i = 0; i < SUBSEQUENCES; i++)
    self->blocks_used[i] = (offset / 4 + SUBSEQUENCES - 1 - i) / SUBSEQUENCES;
  return CURAND_STATUS_SUCCESS;
}

static curandStatus set_seed(curandGenerator_t self, unsigned long long seed) {
  self->seed = seed;
  // cuRAND moves the offset on by one for each four numbers that it has given.
  return set_offset(self, self->offset + (self->position / 4 - self->offset / 4));
}

static curandStatus set_ordering(curandGenerator_t self, curandOrdering ordering) {
  if (ordering == CURAND_ORDERING_PSEUDO_DEFAULT || ordering == CURAND_ORDERING_PSEUDO_BEST)
    return CURAND_STATUS_SUCCESS;
  return emulator_fail(CURAND_STATUS_OUT_OF_RANGE, WITHOUT_LIBRARY "only the default ordering.");
}

static curandStatus set_dimensions(curandGenerator_t self, unsigned count) {
  return CURAND_STATUS_TYPE_ERROR;
}

void emulator_fill_curand(curand_table *table) {
  api_tables real = {0};
  if (loader_open(&real, LIBRARY_CURAND) == NULL) {
    *table = real.curand;
    table->curandCreateGenerator = table->curandCreateGeneratorHost;
  } else {
    *table = (curand_table){.curandCreateGenerator = create,
                            .curandCreateGeneratorHost = create,
                            .curandDestroyGenerator = destroy,
                            .curandSetPseudoRandomGeneratorSeed = set_seed,
                            .curandSetGeneratorOffset = set_offset,
                            .curandSetGeneratorOrdering = set_ordering,
                            .curandSetQuasiRandomGeneratorDimensions = set_dimensions,
                            .curandGenerate = bits,
                            .curandGenerateUniform = uniform_float,
                            .curandGenerateUniformDouble = uniform,
                            .curandGenerateNormal = normal_float,
                            .curandGenerateNormalDouble = normal,
                            .curandGenerateLogNormal = lognormal_float,
                            .curandGenerateLogNormalDouble = lognormal,
                            .curandGeneratePoisson = poisson};
  }
  table->curandSetStream = set_stream;
}
