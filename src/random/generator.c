#include "random/generator.h"

#include "core/element.h"
#include "core/enum.h"
#include "random/entries.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SET(self, name, value, expected, reason) \
  generator_check(self, #name, TRY((self)->backend, curand, name, ((self)->id, value)), expected, \
                  reason)

static void release_generator(handle *base, bool usable) {
  const generator *self = (generator *)base;
  if (usable && self->id)
    TRY(self->backend, curand, curandDestroyGenerator, (self->id));
  if (self->stream)
    handle_drop(&self->stream->base);
}

static const handle_kind generator_kind = {"generator", release_generator};

generator *generator_enter(SEXP x) {
  generator *self = handle_get(x, &generator_kind);
  device *dev = self->base.device;
  if (!dev)
    return self;
  device_enter(dev);
  stream *previous = self->stream;
  if (previous == dev->stream)
    return self;
  if (previous)
    stream_follow(dev->stream, previous);
  CALL(self->backend, LIBRARY_CURAND, curand, curandSetStream, (self->id, dev->stream->id));
  self->stream = dev->stream;
  handle_retain(&self->stream->base);
  if (previous)
    handle_drop(&previous->base);
  return self;
}

void generator_check(const generator *self, const char *routine, int status, curandStatus expected,
                     const char *reason) {
  if (status != CURAND_STATUS_SUCCESS)
    status_raise(self->backend, LIBRARY_CURAND, routine, status,
                 status == (int)expected ? reason : NULL, NULL);
}

static bool parse_bits(const char *digits, uint64_t *bits) {
  char *end;
  errno = 0;
  *bits = strtoull(digits, &end, strncmp(digits, "0x", 2) == 0 ? 16 : 10);
  return isdigit((unsigned char)*digits) && !*end && errno == 0;
}

// A double has only 53 of the 64 bits, so there are other ways to give them all.
static uint64_t as_bits(SEXP x, const char *name) {
  uint64_t bits = 0;
  element_type type = element_type_of(x);
  bool valid = false;
  if ((type == TYPE_RAW && XLENGTH(x) == sizeof bits) || (type == TYPE_INT64 && XLENGTH(x) == 1)) {
    memcpy(&bits, vector_data(x), sizeof bits);
    valid = type == TYPE_RAW || bits != (uint64_t)INT64_MIN;
  } else if ((type == TYPE_DOUBLE || type == TYPE_INTEGER) && XLENGTH(x) == 1) {
    valid = elements_convert(&bits, TYPE_UINT64, vector_data(x), type, 1) < 0;
  } else if (TYPEOF(x) == STRSXP && XLENGTH(x) == 1) {
    valid = parse_bits(CHAR(STRING_ELT(x, 0)), &bits);
  }
  if (!valid)
    raise_argument(text("`%s` must be a whole number from 0 to 2^64 - 1, a string of its digits, "
                        "or 8 raw bytes, not %s.",
                        name, text_describe(x)));
  return bits;
}

static void create(generator *self) {
  bool on_host = !self->base.device;
  backend_open(self->backend, LIBRARY_CURAND);
  int status = on_host
                   ? TRY(self->backend, curand, curandCreateGeneratorHost, (&self->id, self->type))
                   : TRY(self->backend, curand, curandCreateGenerator, (&self->id, self->type));
  if (status != CURAND_STATUS_SUCCESS)
    self->id = NULL;
  generator_check(self, on_host ? "curandCreateGeneratorHost" : "curandCreateGenerator", status,
                  CURAND_STATUS_TYPE_ERROR, "cuRAND has no generator of this type.");
}

static void set_dimensions(generator *self, int dimensions) {
  const char *reason = self->dimensions ? "`dimensions` must be from 1 to 20000."
                                        : "Only a quasi-random generator has `dimensions`.";
  SET(self, curandSetQuasiRandomGeneratorDimensions, (unsigned)dimensions,
      self->dimensions ? CURAND_STATUS_OUT_OF_RANGE : CURAND_STATUS_TYPE_ERROR, reason);
  self->dimensions = dimensions;
}

static void set_ordering(const generator *self, curandOrdering ordering) {
  SET(self, curandSetGeneratorOrdering, ordering, CURAND_STATUS_OUT_OF_RANGE,
      ordering == CURAND_ORDERING_PSEUDO_DYNAMIC
          ? "The dynamic ordering needs a generator on a GPU, and not every type has it."
          : "This type of generator does not have that ordering.");
}

SEXP r_generator_new(SEXP type, SEXP dimensions, SEXP ordering, SEXP host) {
  device *dev = Rf_asLogical(host) ? NULL : device_current();
  if (dev)
    device_enter(dev);
  else
    handles_release_collected();
  SEXP x = PROTECT(handle_new(&generator_kind, sizeof(generator), dev));
  generator *self = handle_get(x, &generator_kind);
  self->backend = dev ? dev->backend : &nvidia_backend;
  self->type = (curandRngType)Rf_asInteger(type);
  self->dimensions = self->type >= CURAND_RNG_QUASI_DEFAULT;
  create(self);
  if (!Rf_isNull(dimensions))
    set_dimensions(self, (int)as_whole(dimensions, "dimensions", 0, INT32_MAX));
  if (!Rf_isNull(ordering))
    set_ordering(self, (curandOrdering)Rf_asInteger(ordering));
  UNPROTECT(1);
  return x;
}

SEXP r_generator_set_seed(SEXP x, SEXP seed) {
  uint64_t bits = as_bits(seed, "seed");
  const generator *self = generator_enter(x);
  SET(self, curandSetPseudoRandomGeneratorSeed, bits, CURAND_STATUS_TYPE_ERROR,
      "A quasi-random generator has no seed. Give it an `offset` to start elsewhere.");
  return enum_value(ENUM_curandStatus, CURAND_STATUS_SUCCESS);
}

SEXP r_generator_set_offset(SEXP x, SEXP offset) {
  uint64_t bits = as_bits(offset, "offset");
  const generator *self = generator_enter(x);
  SET(self, curandSetGeneratorOffset, bits, CURAND_STATUS_TYPE_ERROR,
      "cuRAND's Mersenne Twisters have no offset. Make a new generator to start again.");
  return enum_value(ENUM_curandStatus, CURAND_STATUS_SUCCESS);
}

SEXP r_generator_info(SEXP x) {
  const generator *self = handle_get(x, &generator_kind);
  const char *names[] = {"type", "dimensions", ""};
  SEXP info = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(info, 0, Rf_ScalarInteger((int)self->type));
  SET_VECTOR_ELT(info, 1, Rf_ScalarInteger(self->dimensions));
  UNPROTECT(1);
  return info;
}
