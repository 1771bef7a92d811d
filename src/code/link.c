// One run of the driver's linker. A refusal is a result, with its status and log: R words it.
#include "code/entries.h"
#include "code/jit.h"
#include "core/device.h"

#include <string.h>

typedef struct {
  handle base;
  CUlinkState state;
  jit_options options;
} linker;

static void release_linker(handle *base, bool usable) {
  linker *self = (linker *)base;
  if (usable && self->state)
    TRY_DRIVER(base->device, cuLinkDestroy, (self->state));
}

static const handle_kind linker_kind = {"linker", release_linker};

static SEXP link_result(int status, const char *routine, const char *errors, const char *notes,
                        const void *image, size_t size) {
  const char *names[] = {"status", "routine", "errors", "notes", "image", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(result, 0, Rf_ScalarInteger(status));
  SET_VECTOR_ELT(result, 1, Rf_mkString(routine));
  SET_VECTOR_ELT(result, 2, utf8_string(errors));
  SET_VECTOR_ELT(result, 3, utf8_string(notes));
  if (status == 0 && image)
    memcpy(RAW(SET_VECTOR_ELT(result, 4, Rf_allocVector(RAWSXP, (R_xlen_t)size))), image, size);
  UNPROTECT(1);
  return result;
}

// `inputs` is a list of raw vectors, `labels` names them in the log, and `types` are the linker's
// numbers for their kinds.
SEXP r_link_by_driver(SEXP inputs, SEXP labels, SEXP types, SEXP given) {
  device *dev = device_current();
  device_enter(dev);
  SEXP x = PROTECT(handle_new(&linker_kind, sizeof(linker), dev));
  linker *self = handle_get(x, &linker_kind);
  jit_options *options = &self->options;
  jit_options_fill(options, given);
  CUlinkState id = NULL;
  DRIVER(dev, cuLinkCreate, (options->count, options->names, options->values, &id));
  self->state = id;
  const char **names = as_strings(labels), *routine = "cuLinkAddData";
  int status = CUDA_SUCCESS;
  for (int i = 0; i < LENGTH(inputs) && status == CUDA_SUCCESS; i++) {
    SEXP bytes = VECTOR_ELT(inputs, i);
    CUjitInputType type = (CUjitInputType)INTEGER(types)[i];
    size_t size = (size_t)XLENGTH(bytes) + (type == CU_JIT_INPUT_PTX);
    status = TRY_DRIVER(dev, cuLinkAddData,
                        (id, type, jit_terminated(bytes), size, names[i], 0, NULL, NULL));
  }
  void *image = NULL;
  size_t size = 0;
  if (status == CUDA_SUCCESS) {
    routine = "cuLinkComplete";
    status = TRY_DRIVER(dev, cuLinkComplete, (id, &image, &size));
  }
  if (status == STATUS_MISSING || status_poisons(status))
    status_check(dev->backend, LIBRARY_DRIVER, routine, status);
  SEXP result = link_result(status, routine, options->errors, options->notes, image, size);
  handle_close(x);
  UNPROTECT(1);
  return result;
}
