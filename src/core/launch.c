// A call of a kernel from R, from its arguments to its results.
#include "api/system.h"
#include "core/argument.h"
#include "core/array.h"
#include "core/entries.h"
#include "core/enum.h"
#include "core/geometry.h"

#include <stdio.h>

// A launch goes where its stream and arrays are, and otherwise to the current device.
static device *choose_device(SEXP given, const stream *stream) {
  device *chosen = stream ? stream->base.device : NULL;
  for (R_xlen_t i = 0; i < XLENGTH(given); i++) {
    if (!is_array(VECTOR_ELT(given, i)))
      continue;
    device *home = value_device(array_value(VECTOR_ELT(given, i)));
    if (chosen)
      device_check_same(chosen, home);
    chosen = home;
  }
  return chosen ? chosen : device_current();
}

typedef struct {
  const geometry *geometry;
  const kernel *kernel;
  stream *stream;
  void **parameters;
  const char *output_file;
  int saved_output;
} printing_launch;

static SEXP launch_and_wait(void *data) {
  const printing_launch *self = data;
  geometry_launch(self->geometry, self->kernel, self->stream, self->parameters);
  stream_synchronize(self->stream);
  return R_NilValue;
}

static void pass_output_to_r(void *data, Rboolean failed) {
  (void)failed;
  const printing_launch *self = data;
  system_restore_output(self->saved_output);
  FILE *file = fopen(self->output_file, "r");
  if (!file)
    return;
  char line[4096];
  while (fgets(line, sizeof line, file))
    Rprintf("%s", line);
  fclose(file);
  remove(self->output_file);
}

// The driver prints to the process's standard output, which RStudio, knitr and sink() do not see.
static void launch_printing(printing_launch self) {
  SEXP path = PROTECT(package_eval(Rf_lang1(Rf_install("output_file"))));
  SEXP continuation = PROTECT(R_MakeUnwindCont());
  self.output_file = as_strings(path)[0];
  self.saved_output = system_redirect_output(self.output_file);
  R_UnwindProtect(launch_and_wait, &self, pass_output_to_r, &self, continuation);
  UNPROTECT(2);
}

static SEXP download_output(const argument *self) {
  const value *held = value_of(self->value);
  element_type given_type = element_type_of(self->given);
  element_type host_type = element_host_type(held->type, given_type == TYPE_INT64);
  SEXP vector = PROTECT(value_download(self->value, host_type, 0, held->length));
  shape_apply(vector, PROTECT(shape_of_vector(self->given)));
  UNPROTECT(2);
  return vector;
}

// Returns list(result, visible).
static SEXP collect_outputs(SEXP x, int count, const argument *arguments) {
  int outputs = 0;
  bool downloaded = false;
  for (int i = 0; i < count; i++)
    outputs += arguments[i].is_output;
  SEXP results = PROTECT(Rf_allocVector(VECSXP, outputs));
  SEXP names = PROTECT(outputs > 1 ? Rf_allocVector(STRSXP, outputs) : R_NilValue);
  bool named = false;
  for (int i = 0, next = 0; i < count; i++) {
    const argument *each = &arguments[i];
    if (!each->is_output)
      continue;
    downloaded = downloaded || !each->is_array;
    SET_VECTOR_ELT(results, next, each->is_array ? each->given : download_output(each));
    if (outputs > 1) {
      const char *name = each->name ? each->name : kernel_parameter_name(x, i);
      named = named || *name;
      SET_STRING_ELT(names, next, Rf_mkChar(name));
    }
    next++;
  }
  if (named)
    Rf_setAttrib(results, R_NamesSymbol, names);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(result, 0,
                 outputs > 1 ? results
                 : outputs   ? VECTOR_ELT(results, 0)
                             : enum_success());
  SET_VECTOR_ELT(result, 1, Rf_ScalarLogical(downloaded));
  UNPROTECT(3);
  return result;
}

// If `x` is not loaded on the device that the launch needs, this returns that device instead.
SEXP r_kernel_launch(SEXP x, SEXP given, SEXP n, SEXP grid, SEXP block, SEXP shared, SEXP on) {
  stream *stream = Rf_isNull(on) ? NULL : handle_get(on, &stream_kind);
  device *device = choose_device(given, stream);
  kernel *kernel = handle_peek(x, &kernel_kind);
  if (!kernel || kernel->base.device != device)
    return device_to_r(device);

  device_enter(device);
  argument *arguments = arguments_match(x, given);
  geometry geometry = as_geometry(kernel, n, grid, block, shared);
  PROTECT(arguments_convert(x, arguments));
  stream = Rf_isNull(on) ? device->stream : handle_get(on, &stream_kind);
  void **parameters = arguments_bind(kernel, arguments, stream);
  if (kernel->prints)
    launch_printing((printing_launch){&geometry, kernel, stream, parameters, NULL, -1});
  else
    geometry_launch(&geometry, kernel, stream, parameters);

  SEXP result = collect_outputs(x, kernel->count, arguments);
  for (int i = 0; i < kernel->count; i++)
    if (arguments[i].value && !arguments[i].is_array)
      handle_close(value_contents(arguments[i].value));
  UNPROTECT(1);
  return result;
}
