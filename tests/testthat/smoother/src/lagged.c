#include <cudar.h>
#include <dlfcn.h>
#include <string.h>

typedef int (*copier)(void *to, const void *from, size_t bytes, struct CUstream_st *stream);

// The driver is looked up as it runs, so that the package builds with no CUDA.
static void copy_on_gpu(void *to, const void *from, size_t bytes, struct CUstream_st *stream) {
  static copier copy;
  if (!copy)
    *(void **)&copy = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuMemcpyDtoDAsync_v2");
  if (!copy)
    Rf_error("The driver was not found.");
  cudar()->check(CUDAR_DRIVER, copy(to, from, bytes, stream), "cuMemcpyDtoDAsync");
}

static SEXP lagged(SEXP x, SEXP by) {
  int64_t n = XLENGTH(x), lag = Rf_asInteger(by);
  if (lag < 0 || lag > n)
    Rf_error("`by` must be from 0 to the length of `x`.");
  SEXP result = PROTECT(cudar()->new_array(CUDAR_DOUBLE, 1, &n, x));
  cudar_array to = cudar()->for_writing(result), from = cudar()->for_reading(x);
  size_t bytes = (size_t)(n - lag) * sizeof(double);
  if (bytes > 0 && to.device == CUDAR_EMULATOR)
    memcpy((double *)to.address + lag, from.address, bytes);
  else if (bytes > 0)
    copy_on_gpu((double *)to.address + lag, from.address, bytes, to.stream);
  UNPROTECT(1);
  return result;
}

void R_init_smoother(DllInfo *dll) {
  static const R_CallMethodDef entries[] = {{"lagged", (DL_FUNC)lagged, 2}, {NULL, NULL, 0}};
  R_registerRoutines(dll, NULL, entries, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
}
