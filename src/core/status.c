#include "core/status.h"

#include "api/system.h"

#define WITHOUT_GPU \
  "Run cuda_sitrep() for details. To work without a GPU, call cuda_set_device(\"emulator\")."

api_tables *backend_open(backend *backend, library_id library) {
  if (backend->opened[library])
    return &backend->tables;
  const char *problem = backend->open(&backend->tables, library);
  if (problem && library == LIBRARY_DRIVER)
    raise_failure((failure){.status_type = ENUM_cudaError_t,
                            .status = cudaErrorInsufficientDriver,
                            .message = text("%s\n%s", problem, WITHOUT_GPU)});
  if (problem)
    raise_failure((failure){.status_type = ENUM_CUresult,
                            .status = CUDA_ERROR_FILE_NOT_FOUND,
                            .group = "cuda_unavailable",
                            .message = problem});
  backend->opened[library] = true;
  return &backend->tables;
}

static const char *driver_text(const backend *backend, int status) {
  const char *known = NULL;
  TRY(backend, driver, cuGetErrorString, ((CUresult)status, &known));
  return known ? known : "the driver gave no reason";
}

static _Noreturn void raise_fatal(const backend *backend, const char *when) {
  raise_failure((failure){
      .status_type = ENUM_CUresult,
      .status = (int)backend->fatal_status,
      .group = "cuda_fatal_error",
      .routine = backend->fatal_routine,
      .message = text("The GPU failed%s: %s.\nCUDA cannot recover in this process: restart R. To "
                      "find the fault, run the kernel on cuda_set_device(\"emulator\").",
                      when, driver_text(backend, (int)backend->fatal_status))});
}

static bool is_forked(const backend *backend) {
  return backend->started && backend->started_at_fork != system_forks();
}

bool backend_is_usable(const backend *backend) {
  return !is_forked(backend) && backend->fatal_status == CUDA_SUCCESS;
}

static void initialize_driver(backend *backend) {
  int status = TRY(backend, driver, cuInit, (0));
  if (status != CUDA_SUCCESS)
    raise_failure((failure){
        .status_type = ENUM_CUresult,
        .status = status == STATUS_MISSING ? CUDA_ERROR_STUB_LIBRARY : status,
        .group = "cuda_unavailable",
        .routine = "cuInit",
        .message = text("No usable GPU: %s.\n%s", driver_text(backend, status), WITHOUT_GPU)});
  int version = 0;
  CALL(backend, LIBRARY_DRIVER, driver, cuDriverGetVersion, (&version));
  if (version < 12040)
    raise_failure((failure){
        .status_type = ENUM_cudaError_t,
        .status = cudaErrorInsufficientDriver,
        .message = text("The NVIDIA driver supports CUDA %d.%d, and cudar needs 12.4 or later.\n%s",
                        version / 1000, version % 1000 / 10, WITHOUT_GPU)});
}

void backend_start(backend *backend) {
  if (is_forked(backend))
    raise_failure((failure){
        .status_type = ENUM_CUresult,
        .status = CUDA_ERROR_NOT_INITIALIZED,
        .group = "cuda_handle_error",
        .message = "CUDA does not survive a fork, as made by mclapply(), once the parent has used "
                   "it.\nUse a PSOCK cluster (parallel::makeCluster()) or mirai instead."});
  if (backend->fatal_status != CUDA_SUCCESS)
    raise_fatal(backend, " earlier");
  if (backend->started)
    return;
  backend_open(backend, LIBRARY_DRIVER);
  initialize_driver(backend);
  backend->started_at_fork = system_forks();
  backend->started = true;
}

// Other libraries report a poisoned context with a status of their own, so ask the driver.
static void raise_if_poisoned(backend *backend, library_id library, const char *routine,
                              int status) {
  if (!backend->faults_are_fatal || !backend->started || library == LIBRARY_NVRTC ||
      library == LIBRARY_NVJITLINK)
    return;
  if (library != LIBRARY_DRIVER)
    status = TRY(backend, driver, cuStreamQuery, (NULL));
  if (!status_poisons(status))
    return;
  backend->fatal_status = (CUresult)status;
  backend->fatal_routine = routine;
  raise_fatal(backend, "");
}

_Noreturn void status_raise(backend *backend, library_id library, const char *routine, int status,
                            const char *message, const char *log) {
  if (status == STATUS_MISSING)
    raise_failure((failure){.status_type = ENUM_CUresult,
                            .status = CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER,
                            .routine = routine,
                            .message = text("This version of the %s library lacks %s(). Update it.",
                                            api_libraries[library].name, routine)});
  raise_if_poisoned(backend, library, routine, status);
  const char *explanation = backend->explain ? backend->explain() : NULL;
  if (explanation)
    message = text("%s", explanation);
  if (!message && library == LIBRARY_DRIVER)
    message = text("CUDA failed: %s.", driver_text(backend, status));
  raise_failure((failure){.status_type = api_libraries[library].status_type,
                          .status = status,
                          .routine = routine,
                          .message = message,
                          .log = log});
}
