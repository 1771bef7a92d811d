// The functions of inst/include/cudar.h.
#include "array/array.h"
#include "foreign/dlpack.h"
#include "foreign/entries.h"
#include "include/cudar.h"

_Static_assert((int)CUDAR_COMPLEX == TYPE_COMPLEX && (int)CUDAR_UINT64 + 1 == ARRAY_TYPE_COUNT,
               "cudar_type numbers the element types as we do");

static int is_any_array(SEXP x) {
  return is_array(x);
}

static cudar_array described(SEXP x, bool is_written) {
  foreign_admit();
  void *address = (void *)array_expose(x, is_written, NULL);
  const value *held = value_of(array_outline(x));
  const device *dev = device_entered();
  SEXP dim = array_dim(x);
  return (cudar_array){.address = address,
                       .type = (cudar_type)held->type,
                       .length = held->length,
                       .rank = Rf_length(dim),
                       .dim = Rf_isNull(dim) ? NULL : INTEGER(dim),
                       .device = device_number(dev),
                       .stream = dev->stream->id};
}

static cudar_array for_reading(SEXP x) {
  return described(x, false);
}

static cudar_array for_writing(SEXP x) {
  return described(x, true);
}

static SEXP new_array(cudar_type type, int rank, const int64_t *dim, SEXP near) {
  foreign_admit();
  if ((unsigned)type >= ARRAY_TYPE_COUNT || rank < 1 || !dim)
    raise_argument("new_array() takes a cudar_type, and at least one extent.");
  SEXP extents = PROTECT(Rf_allocVector(REALSXP, rank));
  for (int i = 0; i < rank; i++)
    REAL(extents)[i] = (double)dim[i];
  SEXP name = PROTECT(Rf_mkString(element_name((element_type)type)));
  SEXP beside = PROTECT(Rf_lang2(Rf_install("quote"), near));
  SEXP x = package_eval(Rf_lang4(Rf_install("zeros_near"), extents, name, beside));
  UNPROTECT(3);
  return x;
}

static const device *entered_device(void) {
  foreign_admit();
  device_enter(device_current());
  return device_current();
}

static int current_device(void) {
  return device_number(entered_device());
}

static CUstream current_stream(void) {
  return entered_device()->stream->id;
}

static void check(cudar_library library, int status, const char *routine) {
  static const library_id ids[] = {
      [CUDAR_DRIVER] = LIBRARY_DRIVER,     [CUDAR_RUNTIME] = LIBRARY_DRIVER,
      [CUDAR_NVRTC] = LIBRARY_NVRTC,       [CUDAR_CURAND] = LIBRARY_CURAND,
      [CUDAR_CUBLAS] = LIBRARY_CUBLAS,     [CUDAR_CUSOLVER] = LIBRARY_CUSOLVER,
      [CUDAR_CUSPARSE] = LIBRARY_CUSPARSE, [CUDAR_CUFFT] = LIBRARY_CUFFT};
  if (status == 0)
    return;
  if ((unsigned)library > CUDAR_CUFFT || status < 0)
    raise_argument(
        text("check() takes a cudar_library and its status, not %d and %d.", (int)library, status));
  // Only a GPU that is in use can be asked why, or be spoiled.
  bool is_runtime = library == CUDAR_RUNTIME;
  if (!nvidia_backend.started || (is_runtime && !status_poisons(status)))
    raise_failure((failure){.status_type = is_runtime ? ENUM_cudaError_t
                                                      : api_libraries[ids[library]].status_type,
                            .status = status,
                            .routine = routine});
  // A fatal error keeps the name, and a symbol's lasts.
  const char *name = routine && *routine ? CHAR(PRINTNAME(Rf_install(routine))) : NULL;
  status_raise(&nvidia_backend, ids[library], name, status, NULL, NULL);
}

static const cudar_table *find_table(int version) {
  static const cudar_table table = {.version = CUDAR_VERSION,
                                    .is_array = is_any_array,
                                    .for_reading = for_reading,
                                    .for_writing = for_writing,
                                    .new_array = new_array,
                                    .device = current_device,
                                    .stream = current_stream,
                                    .check = check,
                                    .to_dlpack = tensor_from_array,
                                    .from_dlpack = tensor_to_array};
  if (version > CUDAR_VERSION)
    raise_failure((failure){.group = "cuda_unavailable",
                            .message = text("A package was built with version %d of cudar.h, and "
                                            "this cudar has version %d. Update cudar.",
                                            version, CUDAR_VERSION)});
  return &table;
}

void foreign_register(void) {
  R_RegisterCCallable("cudar", "cudar_table", (DL_FUNC)(void (*)(void))find_table);
}
