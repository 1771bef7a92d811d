// Draws from cuRAND's generators, into an array or an R vector.
#include "array/array.h"
#include "core/queue.h"
#include "core/recording.h"
#include "random/entries.h"
#include "random/generator.h"

// cuRAND's host generators crash on less, and R promises only 8.
#define ALIGNMENT 16

// In the order of `curand_distributions` in R.
typedef enum { BITS, UNIFORM, NORMAL, LOGNORMAL, POISSON } distribution;

typedef struct {
  distribution distribution;
  // What cuRAND writes.
  element_type type;
  double location, scale;
  void *out;
  size_t count;
} request;

#define DRAW(name, ...) TRY(self->backend, curand, name, (self->id, what.out, __VA_ARGS__))
// A generator on the host has no stream.
#define GENERATE(name, ...) \
  (*routine = #name, self->base.device ? (admit(self, #name), queue_end(DRAW(name, __VA_ARGS__))) \
                                       : DRAW(name, __VA_ARGS__))

static void admit(const generator *self, const char *routine) {
  queue_admit(self->base.device->stream, routine, (work_description){WORK_LIBRARY, routine, 0});
}

static int try_generate(const generator *self, request what, const char **routine) {
  bool wide = element_size(what.type) == 8;
  size_t n = what.count;
  switch (what.distribution) {
  case BITS:
    return wide ? GENERATE(curandGenerateLongLong, n) : GENERATE(curandGenerate, n);
  case UNIFORM:
    return wide ? GENERATE(curandGenerateUniformDouble, n) : GENERATE(curandGenerateUniform, n);
  case NORMAL:
    return wide ? GENERATE(curandGenerateNormalDouble, n, what.location, what.scale)
                : GENERATE(curandGenerateNormal, n, (float)what.location, (float)what.scale);
  case LOGNORMAL:
    return wide ? GENERATE(curandGenerateLogNormalDouble, n, what.location, what.scale)
                : GENERATE(curandGenerateLogNormal, n, (float)what.location, (float)what.scale);
  default:
    return GENERATE(curandGeneratePoisson, n, what.location);
  }
}

// Some generators make normals only in pairs, so an odd count needs room for one more.
static size_t bytes_for(request what) {
  return (what.count + what.count % 2) * element_size(what.type);
}

static void generate(const generator *self, request what) {
  if (what.count == 0)
    return;
  const char *routine;
  int status = try_generate(self, what, &routine);
  // A generator's state is allocated at its first draw, and not from our pool.
  if (status == CURAND_STATUS_ALLOCATION_FAILED && self->base.device) {
    memory_reclaim(self->base.device);
    status = try_generate(self, what, &routine);
  }
  if (status == CURAND_STATUS_LENGTH_NOT_MULTIPLE && what.count % 2) {
    what.count++;
    status = try_generate(self, what, &routine);
  }
  generator_check(self, routine, status, CURAND_STATUS_OUT_OF_RANGE,
                  what.distribution == POISSON
                      ? "cuRAND needs `lambda` above 0 and at most 400000. cuda_rpois() takes any."
                      : NULL);
}

static SEXP draw_on_device(const generator *self, request what, bool as_raw, SEXP shape) {
  refuse_in_capture("draw from a generator");
  stop_any_recording("draws from a cuRAND generator");
  SEXP memory = PROTECT(buffer_new(self->base.device, bytes_for(what)));
  what.out = (void *)buffer_address(memory);
  generate(self, what);
  size_t length = what.count * (as_raw ? element_size(what.type) : 1);
  SEXP draws = PROTECT(value_from_buffer(memory, as_raw ? TYPE_RAW : what.type, (int64_t)length));
  SEXP result = array_new(draws, shape);
  UNPROTECT(2);
  return result;
}

static SEXP draw_on_host(const generator *self, request what, bool as_raw, SEXP shape) {
  element_type type = as_raw ? TYPE_RAW : what.type, host_type = element_host_type(type, false);
  int64_t length = (int64_t)(what.count * (as_raw ? element_size(what.type) : 1));
  SEXP result = PROTECT(vector_new(host_type, length));
  what.out = vector_writable_data(result);
  bool direct = type == host_type && what.count % 2 == 0 && (uintptr_t)what.out % ALIGNMENT == 0;
  if (!direct) {
    char *scratch = R_alloc(bytes_for(what) + ALIGNMENT, 1);
    what.out = scratch + -(uintptr_t)scratch % ALIGNMENT;
  }
  generate(self, what);
  if (!direct && length > 0 &&
      elements_convert(vector_writable_data(result), host_type, what.out, type, length) >= 0)
    package_eval(Rf_lang1(Rf_install("warn_bits_rounded")));
  shape_apply(result, shape);
  UNPROTECT(1);
  return result;
}

SEXP r_generator_draw(SEXP x, SEXP kind, SEXP type, SEXP count, SEXP parameters, SEXP shape) {
  request what = {.distribution = (distribution)(as_whole(kind, "kind", 1, POISSON + 1) - 1),
                  .type = as_element_type(type),
                  .location = REAL_ELT(parameters, 0),
                  .scale = REAL_ELT(parameters, 1),
                  .count = (size_t)as_whole(count, "n", 0, MAX_LENGTH)};
  const generator *self = generator_enter(x);
  bool as_raw = what.type == TYPE_RAW;
  if (what.distribution == BITS)
    what.type = self->type >= CURAND_RNG_QUASI_SOBOL64 ? TYPE_UINT64 : TYPE_UINT32;
  return (self->base.device ? draw_on_device : draw_on_host)(self, what, as_raw, shape);
}
