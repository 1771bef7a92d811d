#include "array/compiled.h"

#include <string.h>

// When the table is three quarters full it starts afresh. The disk's cache still has the code.
#define SLOTS 4096

typedef struct {
  uint64_t words[2 + MAX_EXPRESSIONS * (1 + (MAX_STEPS + 1) * sizeof(step) / 8)];
  size_t count;
} key;

// Each slot is NULL, or a pair of a key's bytes and a kernel's handle.
static SEXP table;
static int filled;

static void make_key(key *self, const request *wanted) {
  self->words[0] = (uint64_t)wanted->device->index;
  self->words[1] = (uintptr_t)wanted->consumer;
  self->count = 2;
  for (const program *each = wanted->programs; each < wanted->programs + wanted->count; each++) {
    self->words[self->count++] = (uint64_t)each->step_count << 32 | (uint64_t)each->result;
    size_t bytes = (size_t)each->step_count * sizeof(step);
    memcpy(self->words + self->count, each->steps, bytes);
    self->count += bytes / 8;
  }
}

static uint64_t hash_of(const key *self) {
  uint64_t hash = 0;
  for (size_t i = 0; i < self->count; i++)
    hash = ((hash >> 29) ^ hash ^ self->words[i]) * 0x9e3779b97f4a7c15u;
  return hash;
}

uint64_t request_hash(const request *self) {
  key made;
  make_key(&made, self);
  return hash_of(&made);
}

// The slot with this key, or the empty one where it belongs.
static R_xlen_t find_slot(const key *wanted) {
  size_t bytes = wanted->count * 8;
  for (R_xlen_t slot = (R_xlen_t)(hash_of(wanted) >> 32) % SLOTS;; slot = (slot + 1) % SLOTS) {
    SEXP entry = VECTOR_ELT(table, slot);
    if (entry == R_NilValue ||
        ((size_t)XLENGTH(CAR(entry)) == bytes && !memcmp(RAW(CAR(entry)), wanted->words, bytes)))
      return slot;
  }
}

static void start_table(void) {
  SEXP previous = table, fresh = Rf_allocVector(VECSXP, SLOTS);
  R_PreserveObject(fresh);
  table = fresh;
  filled = 0;
  if (previous)
    R_ReleaseObject(previous);
}

static SEXP programs_to_r(const request *wanted) {
  SEXP list = PROTECT(Rf_allocVector(VECSXP, wanted->count));
  for (int i = 0; i < wanted->count; i++)
    SET_VECTOR_ELT(list, i, program_to_r(&wanted->programs[i]));
  UNPROTECT(1);
  return list;
}

// A list of the kernels' handles.
static SEXP compile(const request *const *wanted, int count) {
  SEXP names = PROTECT(Rf_allocVector(STRSXP, count)), all = PROTECT(Rf_allocVector(VECSXP, count));
  for (int k = 0; k < count; k++) {
    SET_STRING_ELT(names, k, PRINTNAME(wanted[k]->consumer));
    SET_VECTOR_ELT(all, k, programs_to_r(wanted[k]));
  }
  SEXP where = PROTECT(device_to_r(wanted[0]->device));
  SEXP functions = package_eval(Rf_lang4(Rf_install("compile_programs"), names, all, where));
  UNPROTECT(3);
  return functions;
}

const kernel *compiled_find(const request *wanted) {
  if (!table || filled >= SLOTS / 4 * 3)
    start_table();
  key made;
  make_key(&made, wanted);
  SEXP entry = VECTOR_ELT(table, find_slot(&made));
  return entry == R_NilValue ? NULL : handle_get(CDR(entry), &kernel_kind);
}

void compiled_together(const request *const *wanted, int count) {
  SEXP functions = PROTECT(compile(wanted, count));
  for (int k = 0; k < count; k++) {
    if (compiled_find(wanted[k]))
      continue;
    key made;
    make_key(&made, wanted[k]);
    SEXP bytes = Rf_allocVector(RAWSXP, (R_xlen_t)made.count * 8);
    memcpy(RAW(bytes), made.words, made.count * 8);
    SEXP entry = Rf_cons(bytes, VECTOR_ELT(functions, k));
    SET_VECTOR_ELT(table, find_slot(&made), entry);
    filled++;
  }
  UNPROTECT(1);
}

const kernel *compiled_kernel(const request *wanted) {
  const kernel *found = NULL;
  while (!(found = compiled_find(wanted)))
    compiled_together(&wanted, 1);
  return found;
}
