// One run of the driver's linker, or of nvJitLink. A refusal is a result, with its status and log:
// R words the message.
#include "api/system.h"
#include "core/device.h"
#include "core/entries.h"
#include "core/jit.h"

#include <string.h>

typedef struct {
  handle base;
  CUlinkState in_driver;
  nvJitLinkHandle in_library;
  jit_options options;
} linker;

static void release_linker(handle *base, bool usable) {
  linker *self = (linker *)base;
  if (usable && self->in_driver)
    TRY_DRIVER(base->device, cuLinkDestroy, (self->in_driver));
  if (self->in_library)
    TRY(&nvidia_backend, nvjitlink, nvJitLinkDestroy, (&self->in_library));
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
  self->in_driver = id;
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

#define TRY_LIBRARY(name, arguments) TRY(&nvidia_backend, nvjitlink, name, arguments)

// nvJitLink gives each product by a pair of functions, for its size and its bytes.
#define FETCH(product, into, size) \
  do { \
    CALL(&nvidia_backend, LIBRARY_NVJITLINK, nvjitlink, nvJitLinkGet##product##Size, \
         (id, &(size))); \
    (into) = S_alloc((long)(size) + 1, 1); \
    if (size) \
      CALL(&nvidia_backend, LIBRARY_NVJITLINK, nvjitlink, nvJitLinkGet##product, (id, into)); \
  } while (0)

static SEXP library_result(nvJitLinkHandle id, int status, const char *routine, const char *heard) {
  char *errors = "", *notes = "", *image = NULL;
  size_t size = 0;
  if (status == STATUS_MISSING)
    status_check(&nvidia_backend, LIBRARY_NVJITLINK, routine, status);
  if (id) {
    FETCH(ErrorLog, errors, size);
    FETCH(InfoLog, notes, size);
  }
  if (status == NVJITLINK_SUCCESS && !strstr(errors, "Undefined reference") &&
      !strstr(heard, "error   :"))
    FETCH(LinkedCubin, image, size);
  return link_result(status, routine, text("%s%s", heard, errors), notes, image, size);
}

// All that a link needs, so that it runs with no call to R.
typedef struct {
  nvJitLinkHandle *id;
  int option_count, input_count;
  const char **options, **labels;
  const int *types;
  char **data;
  size_t *sizes;
  int status;
  const char *routine;
} library_job;

static void *run_job(void *data) {
  library_job *job = data;
  job->routine = "nvJitLinkCreate";
  job->status = TRY_LIBRARY(nvJitLinkCreate, (job->id, (uint32_t)job->option_count, job->options));
  for (int i = 0; i < job->input_count && job->status == NVJITLINK_SUCCESS; i++) {
    job->routine = "nvJitLinkAddData";
    job->status = TRY_LIBRARY(nvJitLinkAddData, (*job->id, (nvJitLinkInputType)job->types[i],
                                                 job->data[i], job->sizes[i], job->labels[i]));
  }
  if (job->status == NVJITLINK_SUCCESS) {
    job->routine = "nvJitLinkComplete";
    job->status = TRY_LIBRARY(nvJitLinkComplete, (*job->id));
  }
  return NULL;
}

// Here `options` are strings.
SEXP r_link_by_library(SEXP inputs, SEXP labels, SEXP types, SEXP options) {
  backend_open(&nvidia_backend, LIBRARY_NVJITLINK);
  SEXP x = PROTECT(handle_new(&linker_kind, sizeof(linker), NULL));
  linker *self = handle_get(x, &linker_kind);
  int count = LENGTH(inputs);
  library_job job = {.id = &self->in_library,
                     .option_count = LENGTH(options),
                     .input_count = count,
                     .options = as_strings(options),
                     .labels = as_strings(labels),
                     .types = INTEGER(types),
                     .data = (char **)R_alloc((size_t)count, sizeof(char *)),
                     .sizes = (size_t *)R_alloc((size_t)count, sizeof(size_t))};
  for (int i = 0; i < count; i++) {
    SEXP bytes = VECTOR_ELT(inputs, i);
    job.data[i] = jit_terminated(bytes);
    job.sizes[i] = (size_t)XLENGTH(bytes) + (job.types[i] == NVJITLINK_INPUT_PTX);
  }
  // When inputs clash, nvJitLink says so only on the standard error, and links them all the same.
  system_listener complaints = system_listen_to_errors();
  // A link of LTO-IR leaves a stale message handler on its thread, which a later clash would call.
  system_run_on_new_thread(run_job, &job);
  system_stop_listening(complaints, self->options.errors, JIT_LOG_SIZE);
  SEXP result = library_result(self->in_library, job.status, job.routine, self->options.errors);
  handle_close(x);
  UNPROTECT(1);
  return result;
}
