#include "array/mirror.h"

#include "array/borrower.h"
#include "array/fetch.h"
#include "array/sweeper.h"
#include "core/host.h"
#include "core/recording.h"

#include <string.h>

// A copy up to this size lasts as long as its vector.
#define SMALL_BYTES ((size_t)64 << 10)
// One up to this size is compared at every use, and not only after it was lent.
#define TINY_BYTES 1024
// One fetch takes about as long as moving this much more.
#define FETCH_BYTES ((size_t)64 << 10)
#define FEW_FETCHES 32
#define MAX_WINDOW 4096

typedef struct {
  // The copy of all elements, or NULL.
  char *whole;
  size_t element_bytes, bytes;
  bool is_current, was_dropped, was_read, is_swept;
  // R asks for a writable address to read too, so only a checksum can tell a write.
  bool is_lent, has_checksum, is_written;
  uint64_t checksum;
  // Whether another package has taken the address.
  bool may_be_kept;
  // R code can run during a download, and write to the array.
  unsigned device_writes;
  // Whether its elements can change by way of something else, and when they were last seen.
  bool is_watching;
  uint64_t seen;

  // The elements that were fetched last, and the totals of all fetches.
  char *window;
  int64_t window_first, window_count, fetches, fetched;
} mirror;

// A mirror is an external pointer, which protects a pair: the whole copy and the window.
static mirror *mirror_of(SEXP vector) {
  SEXP x = R_altrep_data2(vector);
  return x == R_NilValue ? NULL : R_ExternalPtrAddr(x);
}

static SEXP copies_of(SEXP vector) {
  return R_ExternalPtrProtected(R_altrep_data2(vector));
}

static element_type host_type_of(SEXP vector) {
  return element_host_type(value_of(holder_value(vector))->type, false);
}

static mirror *mirror_for(SEXP vector) {
  if (mirror_of(vector))
    return mirror_of(vector);
  SEXP storage = PROTECT(Rf_allocVector(RAWSXP, sizeof(mirror)));
  SEXP copies = PROTECT(Rf_cons(R_NilValue, R_NilValue));
  R_set_altrep_data2(vector, R_MakeExternalPtr(RAW(storage), storage, copies));
  UNPROTECT(2);
  size_t size = element_size(host_type_of(vector));
  *mirror_of(vector) = (mirror){.element_bytes = size, .bytes = size * (size_t)XLENGTH(vector)};
  return mirror_of(vector);
}

static uint64_t mix(uint64_t state, uint64_t word) {
  state ^= word;
  return (state << 29 | state >> 35) * 0x9e3779b97f4a7c15u;
}

// In four lanes, so that the multiplications overlap.
static uint64_t checksum(const mirror *self) {
  uint64_t lanes[4] = {0}, words[4];
  size_t done = 0;
  for (; done + sizeof words <= self->bytes; done += sizeof words) {
    memcpy(words, self->whole + done, sizeof words);
    for (int i = 0; i < 4; i++)
      lanes[i] = mix(lanes[i], words[i]);
  }
  uint64_t sum = mix(mix(mix(mix(0, lanes[0]), lanes[1]), lanes[2]), lanes[3]);
  for (; done < self->bytes; done++)
    sum = mix(sum, (unsigned char)self->whole[done]);
  return sum;
}

static bool was_written(mirror *self) {
  if (self->is_lent && !self->is_written) {
    self->is_written = checksum(self) != self->checksum;
    self->is_lent = self->bytes <= TINY_BYTES;
  }
  return self->is_written;
}

bool mirror_was_written(SEXP vector) {
  if (!mirror_of(vector) || !was_written(mirror_of(vector)))
    return false;
  const value *held = value_of(holder_value(vector));
  if (held->kind != VALUE_FREED)
    holder_set(vector, value_freed(held->type, held->length));
  return true;
}

// The copy stays where it is, since its address may be held. The next read fills it again.
void mirror_outdate(SEXP holder) {
  mirror *self = mirror_of(holder);
  if (!self)
    return;
  self->is_current = self->was_dropped = self->is_lent = self->has_checksum = false;
  self->window_count = self->fetches = self->fetched = 0;
  self->device_writes++;
}

void mirror_watch(SEXP holder) {
  mirror_for(holder)->is_watching = true;
}

// Drops a copy, unless it had to be fetched again and is still being read. True to be asked again.
static bool sweep(SEXP x) {
  mirror *self = R_ExternalPtrAddr(x);
  if (self->was_dropped && self->was_read) {
    self->was_read = false;
    return true;
  }
  if (!self->may_be_kept && !was_written(self)) {
    SETCAR(R_ExternalPtrProtected(x), R_NilValue);
    self->whole = NULL;
    self->was_dropped = self->is_current;
    self->is_current = self->is_lent = self->has_checksum = false;
  }
  return self->is_swept = false;
}

static void announce(SEXP vector, bool is_repeat) {
  double bytes = (double)value_bytes(holder_live_value(vector));
  SEXP size = PROTECT(Rf_ScalarReal(bytes)), repeat = PROTECT(Rf_ScalarLogical(is_repeat));
  package_eval(Rf_lang3(Rf_install("announce_read"), size, repeat));
  UNPROTECT(2);
}

// False if the array has changed meanwhile.
static bool fetch_unchanged(SEXP to, SEXP vector, int64_t first) {
  unsigned before = mirror_of(vector)->device_writes;
  fetch_into(to, vector, first);
  return mirror_of(vector)->device_writes == before;
}

// A graph's launches have not run yet, so even a copy that is here could be out of date.
static void admit_reading(SEXP vector) {
  mirror *self = mirror_of(vector);
  if (self->is_watching && self->seen != watched_changes && !was_written(self)) {
    mirror_outdate(vector);
    self->seen = watched_changes;
  }
  if (is_recording && !self->is_written)
    record_glance();
  if (capture_is_open && !self->is_written)
    refuse_in_capture("download or compute with an array");
}

static mirror *whole_mirror(SEXP vector) {
  mirror *self = mirror_for(vector);
  admit_reading(vector);
  self->was_read = true;
  if (self->is_current)
    return self;
  // A handler of the message can do anything to the array, so it comes first.
  announce(vector, self->was_dropped);
  if (self->is_current)
    return self;
  if (!self->whole)
    self->whole = vector_writable_data(
        SETCAR(copies_of(vector), host_vector(host_type_of(vector), XLENGTH(vector))));
  if (self->bytes > SMALL_BYTES && !self->is_swept) {
    sweeper_add(R_altrep_data2(vector), sweep);
    self->is_swept = true;
  }
  self->is_current = fetch_unchanged(CAR(copies_of(vector)), vector, 0);
  return self;
}

void *mirror_lend(SEXP vector, bool writable) {
  mirror *self = whole_mirror(vector);
  // Rcpp writes through an address that it took for reading.
  bool is_small = self->bytes <= SMALL_BYTES;
  self->may_be_kept = self->may_be_kept || (!is_small && borrower_is_stranger());
  if (!self->is_current || !(writable || is_small || self->may_be_kept))
    return self->whole;
  if (!self->has_checksum)
    self->checksum = checksum(self);
  self->is_lent = self->has_checksum = true;
  return self->whole;
}

const void *mirror_find(SEXP vector, int64_t first, int64_t count) {
  mirror *self = mirror_of(vector);
  if (!self)
    return NULL;
  admit_reading(vector);
  if (self->is_current) {
    self->was_read = true;
    return self->whole + (size_t)first * self->element_bytes;
  }
  int64_t offset = first - self->window_first;
  bool is_inside = offset >= 0 && offset + count <= self->window_count;
  return is_inside ? self->window + (size_t)offset * self->element_bytes : NULL;
}

// Reading that goes straight on gets twice as much each time.
static int64_t window_size(const mirror *self, int64_t first, int64_t count, int64_t length) {
  int64_t size = first == self->window_first + self->window_count ? 2 * self->window_count : 0;
  size = size < MAX_WINDOW ? size : MAX_WINDOW;
  size = size > count ? size : count;
  return size < length - first ? size : length - first;
}

void *mirror_fetch(SEXP vector, int64_t first, int64_t count) {
  mirror *self = mirror_for(vector);
  int64_t length = XLENGTH(vector), size = window_size(self, first, count, length);
  // Once the fetches have cost as much as a download, or brought half of it, the rest follows.
  if (self->fetched + size > length / 2 ||
      self->fetches > FEW_FETCHES + (int64_t)(self->bytes / FETCH_BYTES))
    return whole_mirror(vector)->whole + (size_t)first * self->element_bytes;
  SEXP window = host_vector(host_type_of(vector), size);
  self->window_count = fetch_unchanged(window, vector, first) ? size : 0;
  self->window = vector_writable_data(SETCDR(copies_of(vector), window));
  self->window_first = first;
  self->fetches++;
  self->fetched += size;
  return self->window;
}
