#include "core/argument.h"

#include "core/array.h"

#include <string.h>

static const char *position_text(SEXP x, int i) {
  const char *name = kernel_parameter_name(x, i), *type = kernel_parameter_type(x, i);
  const char *space = *name && type[strlen(type) - 1] != '*' ? " " : "";
  return text("argument %d of %s() (%s%s%s)", i + 1, kernel_name(x), type, space, name);
}

static _Noreturn void refuse(SEXP x, int i, SEXP given, const char *advice) {
  raise_argument(
      text("Cannot pass %s as %s. %s", text_describe(given), position_text(x, i), advice));
}

static int find_parameter(SEXP x, int count, const argument *arguments, const char *name) {
  bool names_known = false;
  for (int i = 0; i < count; i++) {
    names_known = names_known || *kernel_parameter_name(x, i);
    if (strcmp(kernel_parameter_name(x, i), name) != 0)
      continue;
    if (arguments[i].given)
      raise_argument(text("`%s` is given twice.", name));
    return i;
  }
  if (names_known)
    raise_argument(text("%s() has no parameter named `%s`.", kernel_name(x), name));
  return -1;
}

argument *arguments_match(SEXP x, SEXP given) {
  const kernel *kernel = handle_get(x, &kernel_kind);
  int count = kernel->count;
  if (XLENGTH(given) != count)
    raise_argument(text("%s() takes %d argument%s, not %lld.", kernel_name(x), count,
                        count == 1 ? "" : "s", (long long)XLENGTH(given)));
  const parameter *last = count ? &kernel->parameters[count - 1] : NULL;
  size_t records = (size_t)count * sizeof(argument), bytes = last ? last->offset + last->size : 0;
  char *memory = S_alloc((long)(records + bytes) + count + 1, 1);
  argument *arguments = (argument *)memory;
  bool *placed = (bool *)(memory + records + bytes);

  SEXP names = Rf_getAttrib(given, R_NamesSymbol);
  for (int i = 0; i < Rf_length(names); i++) {
    const char *name = CHAR(STRING_ELT(names, i));
    int target = *name ? find_parameter(x, count, arguments, name) : -1;
    placed[i] = target >= 0;
    if (placed[i])
      arguments[target] = (argument){.given = VECTOR_ELT(given, i), .name = name};
  }
  for (int target = 0, i = 0; target < count; target++) {
    argument *each = &arguments[target];
    each->bytes = memory + records + kernel->parameters[target].offset;
    if (each->given)
      continue;
    while (placed[i])
      i++;
    // Where the source is not known, the caller's names only label the results.
    const char *label = Rf_isNull(names) ? "" : CHAR(STRING_ELT(names, i));
    each->name = *label ? label : NULL;
    each->given = VECTOR_ELT(given, i++);
  }
  return arguments;
}

static void convert_scalar(SEXP x, int i, argument *self, element_type type) {
  SEXP given = self->given;
  element_type from = element_type_of(given);
  if (from == TYPE_NONE || XLENGTH(given) != 1)
    refuse(x, i, given, "It takes one number.");
  if (elements_convert(self->bytes, type, vector_data(given), from, 1) >= 0)
    refuse(x, i, given, "The type cannot hold that value.");
  if (type == TYPE_DOUBLE || type == TYPE_FLOAT || type == TYPE_COMPLEX)
    return;
  double number = 0;
  elements_convert(&number, TYPE_DOUBLE, self->bytes, type, 1);
  if (ISNAN(number))
    refuse(x, i, given, "A C integer has no NA.");
}

static void convert_bytes(SEXP x, int i, argument *self, size_t size) {
  SEXP given = self->given;
  // Most likely an enum.
  if (TYPEOF(given) == INTSXP && size == sizeof(int))
    convert_scalar(x, i, self, TYPE_INTEGER);
  else if (TYPEOF(given) == RAWSXP && (size_t)XLENGTH(given) == size)
    memcpy(self->bytes, RAW(given), size);
  else
    refuse(x, i, given, text("It takes a raw vector of %zu bytes.", size));
}

static bool array_matches(element_type held, element_type wanted) {
  if (wanted == TYPE_NONE || wanted == held)
    return true;
  if (wanted == TYPE_PAIR)
    return held == TYPE_DOUBLE || held == TYPE_COMPLEX;
  if (held == TYPE_RAW)
    return wanted == TYPE_INT8 || wanted == TYPE_BOOL;
  return held == TYPE_LOGICAL && wanted == TYPE_INTEGER;
}

static void convert_pointer(SEXP x, int i, argument *self, const parameter *wanted) {
  SEXP given = self->given;
  if (Rf_isNull(given))
    return;
  self->is_output = wanted->passing != PASS_CONST_POINTER;
  self->is_array = is_array(given);
  if (self->is_array) {
    element_type held = value_of(array_value(given))->type;
    if (!array_matches(held, wanted->type))
      refuse(x, i, given,
             wanted->type < ARRAY_TYPE_COUNT
                 ? text("Convert it with cuda_array(x, \"%s\").", element_name(wanted->type))
                 : "Its type does not match.");
    return;
  }
  element_type from = element_type_of(given);
  if (from == TYPE_NONE)
    refuse(x, i, given, "It takes a cuda_array, a vector of numbers or NULL.");
  element_type type = wanted->type == TYPE_PAIR ? TYPE_DOUBLE : wanted->type;
  if (from != TYPE_LOGICAL && array_matches(from, wanted->type))
    type = from;
  const kernel *kernel = handle_get(x, &kernel_kind);
  self->value = value_upload(kernel->base.device, given, type, position_text(x, i));
}

// With no type to go by, an argument is passed as what it is in R, if the size agrees.
static void convert_unknown(SEXP x, int i, argument *self, const parameter *wanted) {
  SEXP given = self->given;
  element_type from = element_type_of(given);
  bool single = from != TYPE_NONE && XLENGTH(given) == 1;
  if (TYPEOF(given) == RAWSXP && wanted->size != sizeof(CUdeviceptr))
    convert_bytes(x, i, self, wanted->size);
  else if (!single && wanted->size == sizeof(CUdeviceptr))
    convert_pointer(x, i, self, wanted);
  else if (single && element_size(from) == wanted->size &&
           !(from == TYPE_DOUBLE && wanted->passing == PASS_NOT_DOUBLE))
    convert_scalar(x, i, self, from);
  else
    refuse(x, i, given, "The image does not give this parameter's type. Give a `signature`.");
}

SEXP arguments_convert(SEXP x, argument *arguments) {
  const kernel *kernel = handle_get(x, &kernel_kind);
  SEXP values = PROTECT(Rf_allocVector(VECSXP, kernel->count));
  for (int i = 0; i < kernel->count; i++) {
    const parameter *wanted = &kernel->parameters[i];
    argument *each = &arguments[i];
    if (wanted->passing == PASS_VALUE)
      convert_scalar(x, i, each, wanted->type);
    else if (wanted->passing == PASS_BYTES)
      convert_bytes(x, i, each, wanted->size);
    else if (wanted->passing == PASS_UNKNOWN || wanted->passing == PASS_NOT_DOUBLE)
      convert_unknown(x, i, each, wanted);
    else
      convert_pointer(x, i, each, wanted);
    if (each->value)
      SET_VECTOR_ELT(values, i, each->value);
  }
  // Writes come first: an input may be a snapshot of an output, and must see the copy.
  for (int i = 0; i < kernel->count; i++)
    if (arguments[i].is_array && arguments[i].is_output)
      array_prepare_write(arguments[i].given);
  for (int i = 0; i < kernel->count; i++) {
    if (arguments[i].is_array) {
      arguments[i].value = SET_VECTOR_ELT(values, i, array_value(arguments[i].given));
      value_buffer(arguments[i].value);
    }
  }
  UNPROTECT(1);
  return values;
}

void **arguments_bind(const kernel *kernel, argument *arguments, stream *stream) {
  void **parameters = (void **)R_alloc((size_t)kernel->count + 1, sizeof(void *));
  for (int i = 0; i < kernel->count; i++) {
    parameters[i] = arguments[i].bytes;
    if (!arguments[i].value)
      continue;
    CUdeviceptr address =
        buffer_use(handle_get(value_buffer(arguments[i].value), &buffer_kind), stream);
    memcpy(parameters[i], &address, sizeof address);
  }
  return parameters;
}
