// One run of NVRTC. Options, signatures and the cache are R's business.
#include "api/system.h"
#include "code/entries.h"
#include "core/handle.h"
#include "core/status.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define NVRTC(name, arguments) CALL(&nvidia_backend, LIBRARY_NVRTC, nvrtc, name, arguments)

typedef struct {
  handle base;
  nvrtcProgram id;
  // A thread needs copies, which last as long as it does.
  char **options;
  int option_count, status;
  pthread_t thread;
  bool has_thread, has_run;
} program;

static void join(program *self) {
  if (self->has_thread)
    pthread_join(self->thread, NULL);
  self->has_thread = false;
}

static void release_program(handle *base, bool usable) {
  (void)usable;
  program *self = (program *)base;
  join(self);
  for (int i = 0; i < self->option_count; i++)
    R_Free(self->options[i]);
  R_Free(self->options);
  if (self->id)
    TRY(&nvidia_backend, nvrtc, nvrtcDestroyProgram, (&self->id));
}

static const handle_kind program_kind = {"program", release_program};

// NVRTC gives each product by a pair of functions, for its size and its bytes.
#define FETCH(product, into) \
  do { \
    size_t size = 0; \
    NVRTC(nvrtcGet##product##Size, (id, &size)); \
    (into) = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size)); \
    if (size) \
      NVRTC(nvrtcGet##product, (id, (char *)RAW(into))); \
    UNPROTECT(1); \
  } while (0)

static SEXP fetch_text(nvrtcProgram id, bool ptx) {
  SEXP bytes;
  if (ptx)
    FETCH(PTX, bytes);
  else
    FETCH(ProgramLog, bytes);
  PROTECT(bytes);
  SEXP result = utf8_string(XLENGTH(bytes) ? (const char *)RAW(bytes) : "");
  UNPROTECT(1);
  return result;
}

static SEXP fetch_binary(nvrtcProgram id, const char *output) {
  SEXP bytes = R_NilValue;
  if (strcmp(output, "cubin") == 0)
    FETCH(CUBIN, bytes);
  else if (strcmp(output, "ltoir") == 0)
    FETCH(LTOIR, bytes);
  return bytes;
}

static SEXP fetch_symbols(nvrtcProgram id, const char **expressions, int count) {
  SEXP symbols = PROTECT(Rf_allocVector(STRSXP, count));
  for (int i = 0; i < count; i++) {
    const char *symbol = "";
    NVRTC(nvrtcGetLoweredName, (id, expressions[i], &symbol));
    SET_STRING_ELT(symbols, i, Rf_mkChar(symbol));
  }
  UNPROTECT(1);
  return symbols;
}

static void *compile(void *data) {
  program *self = data;
  // The NVRTC of CUDA 12.4 leaves this thread in the C locale, which setlocale() does not show.
  locale_t locale = uselocale((locale_t)0);
  self->status = TRY(&nvidia_backend, nvrtc, nvrtcCompileProgram,
                     (self->id, self->option_count, (const char *const *)self->options));
  uselocale(locale);
  self->has_run = true;
  return NULL;
}

// The code is bytes that end with a zero.
// With `at_once`, a thread starts on it. Otherwise, or if none can, r_nvrtc_result() compiles it.
SEXP r_nvrtc_program(SEXP code, SEXP name, SEXP options, SEXP expressions, SEXP at_once) {
  SEXP x = PROTECT(handle_new(&program_kind, sizeof(program), NULL));
  program *self = handle_get(x, &program_kind);
  NVRTC(nvrtcCreateProgram,
        (&self->id, (const char *)RAW(code), as_strings(name)[0], 0, NULL, NULL));
  const char **wanted = as_strings(expressions), **given = as_strings(options);
  for (int i = 0; i < LENGTH(expressions); i++)
    NVRTC(nvrtcAddNameExpression, (self->id, wanted[i]));
  self->options = R_Calloc((size_t)LENGTH(options) + 1, char *);
  for (int i = 0; i < LENGTH(options); i = ++self->option_count) {
    size_t bytes = strlen(given[i]) + 1;
    self->options[i] = memcpy(R_Calloc(bytes, char), given[i], bytes);
  }
  self->has_thread = Rf_asLogical(at_once) && system_start_thread(&self->thread, compile, self);
  UNPROTECT(1);
  return x;
}

// A failed compilation is a result, with its status and log: R words the message.
SEXP r_nvrtc_result(SEXP x, SEXP expressions, SEXP output) {
  program *self = handle_get(x, &program_kind);
  join(self);
  if (!self->has_run)
    compile(self);
  int status = self->status;
  const char *names[] = {"status", "log", "ptx", "binary", "symbols", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(result, 0, Rf_ScalarInteger(status));
  SET_VECTOR_ELT(result, 1, fetch_text(self->id, false));
  if (status == NVRTC_SUCCESS) {
    const char *format = as_string(output, "output");
    if (strcmp(format, "ltoir") != 0)
      SET_VECTOR_ELT(result, 2, fetch_text(self->id, true));
    SET_VECTOR_ELT(result, 3, fetch_binary(self->id, format));
    SET_VECTOR_ELT(result, 4,
                   fetch_symbols(self->id, as_strings(expressions), LENGTH(expressions)));
  }
  UNPROTECT(1);
  return result;
}

SEXP r_nvrtc_architectures(void) {
  int count = 0;
  NVRTC(nvrtcGetNumSupportedArchs, (&count));
  SEXP result = PROTECT(Rf_allocVector(INTSXP, count));
  NVRTC(nvrtcGetSupportedArchs, (INTEGER(result)));
  UNPROTECT(1);
  return result;
}

// A symbol that is not mangled comes back as it is.
SEXP r_demangle(SEXP symbol) {
  const char *mangled = as_string(symbol, "symbol");
  char *plain = strncmp(mangled, "_Z", 2) == 0 ? system_demangle(mangled) : NULL;
  if (!plain)
    return symbol;
  SEXP result = utf8_string(plain);
  free(plain);
  return result;
}
