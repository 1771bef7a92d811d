#include "core/launch.h"

#include "api/system.h"
#include "core/argument.h"
#include "core/array.h"
#include "core/enum.h"
#include "core/geometry.h"

#include <stdio.h>

// Up to this many arguments need no allocation.
#define FEW_ARGUMENTS 16

typedef enum {
  OPTION_N,
  OPTION_GRID,
  OPTION_BLOCK,
  OPTION_SHARED,
  OPTION_STREAM,
  OPTION_COUNT
} option;

static option find_option(SEXP tag) {
  static const char *const names[] = {".n", ".grid", ".block", ".shared", ".stream"};
  static SEXP symbols[OPTION_COUNT];
  for (int i = 0; i < OPTION_COUNT; i++) {
    symbols[i] = symbols[i] ? symbols[i] : Rf_install(names[i]);
    if (tag == symbols[i])
      return (option)i;
  }
  return OPTION_COUNT;
}

// Separates the options from the kernel's own arguments, and returns the number of those.
static int read_call(SEXP given, SEXP *options, argument *arguments) {
  int count = 0;
  for (int i = 0; i < OPTION_COUNT; i++)
    options[i] = R_NilValue;
  for (; given != R_NilValue; given = CDR(given)) {
    SEXP tag = TAG(given), x = CAR(given);
    option which = tag == R_NilValue ? OPTION_COUNT : find_option(tag);
    if (which != OPTION_COUNT) {
      options[which] = x;
      continue;
    }
    argument *each = &arguments[count++];
    *each = (argument){.given = x, .is_array = is_array(x)};
    each->name = tag == R_NilValue ? NULL : CHAR(PRINTNAME(tag));
    each->value = each->is_array ? array_value(x) : NULL;
  }
  return count;
}

// A launch goes where its stream and arrays are, and otherwise to the current device.
static device *choose_device(const argument *arguments, int count, const stream *queue) {
  device *chosen = queue ? queue->base.device : NULL;
  for (const argument *each = arguments; each < arguments + count; each++) {
    if (each->is_array && chosen)
      device_check_same(chosen, value_device(each->value));
    else if (each->is_array)
      chosen = value_device(each->value);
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
static SEXP collect_outputs(SEXP x, int count, const argument *arguments, int outputs) {
  SEXP results = PROTECT(Rf_allocVector(VECSXP, outputs));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, outputs));
  bool named = false, downloaded = false;
  for (int i = 0, next = 0; i < count; i++) {
    const argument *each = &arguments[i];
    if (!each->is_output)
      continue;
    const char *name = each->name ? each->name : kernel_parameter_name(x, i);
    named = named || *name;
    downloaded = downloaded || !each->is_array;
    SET_STRING_ELT(names, next, Rf_mkChar(name));
    SET_VECTOR_ELT(results, next++, each->is_array ? each->given : download_output(each));
  }
  if (named)
    Rf_setAttrib(results, R_NamesSymbol, names);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(result, 0, outputs > 1 ? results : VECTOR_ELT(results, 0));
  SET_VECTOR_ELT(result, 1, Rf_ScalarLogical(downloaded));
  UNPROTECT(3);
  return result;
}

// The usual results, the status and one array, are S4 objects, and go back bare.
static SEXP launch_result(SEXP x, int count, const argument *arguments) {
  int outputs = 0;
  const argument *last = NULL;
  for (const argument *each = arguments; each < arguments + count; each++) {
    outputs += each->is_output;
    last = each->is_output ? each : last;
  }
  if (!last)
    return enum_success();
  return outputs == 1 && last->is_array ? last->given
                                        : collect_outputs(x, count, arguments, outputs);
}

// An .External entry, which saves R from matching the options and listing the arguments. If the
// kernel is not loaded on the device that the launch needs, this returns that device instead.
SEXP external_launch(SEXP call) {
  SEXP x = CADR(call), options[OPTION_COUNT];
  argument few_arguments[FEW_ARGUMENTS], *arguments = few_arguments;
  void *few_parameters[FEW_ARGUMENTS], **parameters = few_parameters;
  size_t most = (size_t)Rf_length(CDDR(call));
  if (most > FEW_ARGUMENTS) {
    arguments = (argument *)R_alloc(most, sizeof *arguments);
    parameters = (void **)R_alloc(most, sizeof *parameters);
  }
  int count = read_call(CDDR(call), options, arguments);
  SEXP on = options[OPTION_STREAM];
  device *dev =
      choose_device(arguments, count, on == R_NilValue ? NULL : handle_get(on, &stream_kind));
  kernel *function = handle_peek(x, &kernel_kind);
  if (!function || function->base.device != dev)
    return device_to_r(dev);

  device_enter(dev);
  arguments_match(x, arguments, count);
  geometry layout = as_geometry(function, options[OPTION_N], options[OPTION_GRID],
                                options[OPTION_BLOCK], options[OPTION_SHARED]);
  SEXP uploads = PROTECT(arguments_convert(x, arguments));
  stream *queue = on == R_NilValue ? dev->stream : handle_get(on, &stream_kind);
  arguments_bind(function, arguments, queue, parameters);
  if (function->prints)
    launch_printing((printing_launch){&layout, function, queue, parameters, NULL, -1});
  else
    geometry_launch(&layout, function, queue, parameters);

  SEXP result = launch_result(x, count, arguments);
  for (; uploads != R_NilValue; uploads = CDR(uploads))
    handle_close(value_contents(CAR(uploads)));
  UNPROTECT(1);
  return result;
}
