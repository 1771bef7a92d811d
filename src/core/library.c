// Reports on NVIDIA's libraries, and lets tests make their functions fail.
#include "api/loader.h"
#include "core/device.h"
#include "core/entries.h"

#include <string.h>

#define PROPERTIES(library, table, name) \
  CALL(nvidia, library, table, name, (MAJOR_VERSION, major)); \
  CALL(nvidia, library, table, name, (MINOR_VERSION, minor))

static void library_version(library_id library, int *major, int *minor) {
  backend *nvidia = &nvidia_backend;
  switch (library) {
  case LIBRARY_DRIVER:
    CALL(nvidia, library, driver, cuDriverGetVersion, (major));
    *minor = *major % 1000 / 10;
    *major /= 1000;
    break;
  case LIBRARY_NVRTC:
    CALL(nvidia, library, nvrtc, nvrtcVersion, (major, minor));
    break;
  case LIBRARY_NVJITLINK:
    CALL(nvidia, library, nvjitlink, nvJitLinkVersion, ((unsigned *)major, (unsigned *)minor));
    break;
  case LIBRARY_CURAND:
    PROPERTIES(library, curand, curandGetProperty);
    break;
  case LIBRARY_CUBLAS:
    PROPERTIES(library, cublas, cublasGetProperty);
    break;
  default:
    PROPERTIES(library, cusolver, cusolverGetProperty);
  }
}

SEXP r_library_info(SEXP name) {
  int library = 0, major = 0, minor = 0;
  while (strcmp(api_libraries[library].name, as_string(name, "name")) != 0)
    if (++library == LIBRARY_COUNT)
      raise_argument(text("%s is not an NVIDIA library.", text_describe(name)));
  library_version((library_id)library, &major, &minor);
  const char *names[] = {"version", "path", ""};
  SEXP info = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(info, 0, Rf_mkString(text("%d.%d", major, minor)));
  SET_VECTOR_ELT(info, 1, Rf_mkString(loader_path((library_id)library)));
  UNPROTECT(1);
  return info;
}

static struct {
  backend *backend;
  library_id library;
  int index;
  api_entry original;
  int status;
  int calls;
} fault;

// Stands in for any function: in every ABI that R runs on, the caller removes the arguments.
static int fail(void) {
  fault.calls++;
  return fault.status;
}

// Puts the real entry back, and returns how often its stand-in was called.
SEXP r_fault_clear(void) {
  if (fault.backend)
    tables_set(&fault.backend->tables, fault.library, fault.index, fault.original);
  fault.backend = NULL;
  return Rf_ScalarInteger(fault.calls);
}

// Makes one function of the current device's back end return `status`; NULL removes the function.
SEXP r_fault_inject(SEXP routine, SEXP status) {
  r_fault_clear();
  backend *back_end = device_current()->backend;
  for (int id = 0; id < LIBRARY_COUNT; id++) {
    for (int i = 0; i < api_libraries[id].count; i++) {
      if (strcmp(api_libraries[id].functions[i].name, as_string(routine, "routine")) != 0)
        continue;
      fault.library = (library_id)id;
      fault.original = tables_get(backend_open(back_end, fault.library), fault.library, i);
      fault.backend = back_end;
      fault.index = i;
      fault.status = Rf_asInteger(status);
      fault.calls = 0;
      tables_set(&back_end->tables, fault.library, i, Rf_isNull(status) ? NULL : (api_entry)fail);
      return R_NilValue;
    }
  }
  raise_argument(text("No table has %s.", text_describe(routine)));
}
