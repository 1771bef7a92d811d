// cuRAND's generators.
#include "core/array.h"
#include "random/entries.h"

#define CURAND(device, name, arguments) \
  CALL((device)->backend, LIBRARY_CURAND, curand, name, arguments)

typedef struct {
  handle base;
  curandGenerator_t id;
} generator;

static void release_generator(handle *base, bool usable) {
  const generator *self = (generator *)base;
  if (usable && self->id)
    TRY(base->device->backend, curand, curandDestroyGenerator, (self->id));
}

static const handle_kind generator_kind = {"generator", release_generator};

SEXP r_generator_new(SEXP type, SEXP seed) {
  int64_t key = as_whole(seed, "seed", 0, MAX_LENGTH);
  device *dev = device_current();
  device_enter(dev);
  SEXP x = PROTECT(handle_new(&generator_kind, sizeof(generator), dev));
  generator *self = handle_get(x, &generator_kind);
  CURAND(dev, curandCreateGenerator, (&self->id, (curandRngType)Rf_asInteger(type)));
  CURAND(dev, curandSetPseudoRandomGeneratorSeed, (self->id, (unsigned long long)key));
  UNPROTECT(1);
  return x;
}

SEXP r_generator_normal(SEXP x, SEXP n, SEXP mean, SEXP sd) {
  const generator *self = handle_get(x, &generator_kind);
  device *dev = self->base.device;
  int64_t count = as_whole(n, "n", 0, MAX_LENGTH);
  // Normals come in pairs.
  size_t even = (size_t)(count + count % 2);
  device_enter(dev);
  SEXP memory = PROTECT(buffer_new(dev, even * sizeof(double)));
  CURAND(dev, curandSetStream, (self->id, dev->stream->id));
  if (count > 0)
    CURAND(dev, curandGenerateNormalDouble,
           (self->id, (double *)buffer_address(memory), even, Rf_asReal(mean), Rf_asReal(sd)));
  SEXP result = array_new(PROTECT(value_from_buffer(memory, TYPE_DOUBLE, count)), shape_none());
  UNPROTECT(2);
  return result;
}
