#include "core/host.h"

#include "api/system.h"
#include "core/condition.h"

// Asking the system would take longer than a smaller download does.
#define LARGE_BYTES 0x1p26

typedef struct {
  element_type type;
  int64_t length;
  SEXP box;
} request;

static SEXP allocate(void *data) {
  const request *self = data;
  SETCAR(self->box, vector_new(self->type, self->length));
  return R_NilValue;
}

static SEXP give_up(SEXP error, void *data) {
  (void)error;
  (void)data;
  return R_NilValue;
}

// What R_tryCatchError() returns counts as shared, and would be copied at its first change.
static SEXP try_to_allocate(element_type type, int64_t length) {
  SEXP box = PROTECT(Rf_list1(R_NilValue));
  R_tryCatchError(allocate, &(request){type, length, box}, give_up, NULL);
  SEXP x = CAR(box);
  SETCAR(box, R_NilValue);
  UNPROTECT(1);
  return x;
}

SEXP host_vector(element_type host_type, int64_t length) {
  double bytes = (double)length * (double)element_size(host_type);
  if (bytes < LARGE_BYTES)
    return vector_new(host_type, length);
  if (bytes > system_free_memory())
    R_gc();
  double room = system_free_memory();
  SEXP x = bytes > room ? R_NilValue : try_to_allocate(host_type, length);
  if (x != R_NilValue)
    return x;
  const char *reason =
      bytes > room ? text("the host has %s free", text_bytes(room)) : "R cannot allocate that much";
  raise_failure((failure){.status_type = ENUM_CUresult,
                          .status = CUDA_ERROR_OUT_OF_MEMORY,
                          .message = text("Cannot download %s: %s.\nReduce the array on the device "
                                          "first, or download it in pieces.",
                                          text_bytes(bytes), reason)});
}
