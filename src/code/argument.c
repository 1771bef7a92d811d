#include "code/argument.h"

#include "code/arrays.h"
#include "core/recording.h"

#include <string.h>

const char *const option_names[OPTION_COUNT] = {".n",      ".grid",        ".block",  ".shared",
                                                ".stream", ".cooperative", ".cluster"};

const char *position_text(SEXP x, int i) {
  const char *name = kernel_parameter_name(x, i), *type = kernel_parameter_type(x, i);
  const char *space = *name && type[strlen(type) - 1] != '*' ? " " : "";
  return text("argument %d of %s() (%s%s%s)", i + 1, kernel_name(x), type, space, name);
}

static _Noreturn void refuse(SEXP x, int i, SEXP given, const char *advice) {
  raise_argument(
      text("Cannot pass %s as %s. %s", text_describe(given), position_text(x, i), advice));
}

// Where the source is not known, this finds nothing, and the caller's names only label the results.
static int find_parameter(SEXP x, int count, const char *name) {
  bool names_known = false;
  for (int i = 0; i < count; i++) {
    if (strcmp(kernel_parameter_name(x, i), name) == 0)
      return i;
    names_known = names_known || *kernel_parameter_name(x, i);
  }
  if (names_known)
    raise_argument(text("%s() has no parameter named `%s`.", kernel_name(x), name));
  return -1;
}

static void match_names(SEXP x, argument *arguments, int count) {
  argument *given = (argument *)R_alloc((size_t)count, sizeof(argument));
  memcpy(given, arguments, (size_t)count * sizeof(argument));
  memset(arguments, 0, (size_t)count * sizeof(argument));
  for (int i = 0; i < count; i++) {
    int target = given[i].name ? find_parameter(x, count, given[i].name) : -1;
    if (target < 0)
      continue;
    if (arguments[target].given)
      raise_argument(text("`%s` is given twice.", given[i].name));
    arguments[target] = given[i];
    given[i].given = NULL;
  }
  for (int i = 0, target = 0; i < count; i++) {
    while (given[i].given && arguments[target].given)
      target++;
    if (given[i].given)
      arguments[target] = given[i];
  }
}

static const char *missing_dot_hint(const argument *arguments, int count) {
  // From the end, since `n` is often a parameter too.
  for (int i = count - 1; i >= 0; i--)
    for (int j = 0; arguments[i].name && j < OPTION_COUNT; j++)
      if (strcmp(arguments[i].name, option_names[j] + 1) == 0)
        return text(" The options of a launch start with a dot, as in `%s`.", option_names[j]);
  return "";
}

void arguments_match(SEXP x, argument *arguments, int count, int wanted) {
  if (count != wanted)
    raise_argument(text("%s() takes %d argument%s, not %d.%s", kernel_name(x), wanted,
                        wanted == 1 ? "" : "s", count,
                        count > wanted ? missing_dot_hint(arguments, count) : ""));
  bool any_named = false;
  for (int i = 0; i < count; i++)
    any_named = any_named || arguments[i].name;
  if (any_named)
    match_names(x, arguments, count);
}

// An array goes only by pointer: to read its number would wait for the device in every launch.
static element_type host_type_of(const argument *self) {
  return self->is_array ? TYPE_NONE : element_type_of(self->given);
}

const char *number_to_parameter(SEXP given, element_type type, uint64_t bytes[2]) {
  element_type from = element_type_of(given);
  // All 64 bits of a seed, as cuda_seed() gives them, or those of what C sees as a struct.
  bool takes_bits =
      type == TYPE_UINT64 || type == TYPE_COMPLEX || type == TYPE_HALF || type == TYPE_BFLOAT16;
  if (from == TYPE_RAW && takes_bits && (size_t)XLENGTH(given) == element_size(type)) {
    memcpy(bytes, RAW(given), element_size(type));
    return NULL;
  }
  if (from == TYPE_NONE || XLENGTH(given) != 1)
    return "It takes one number.";
  if (elements_convert(bytes, type, vector_data(given), from, 1) >= 0)
    return "The type cannot hold that value.";
  bool is_na = (type == TYPE_INTEGER && memcmp(bytes, &NA_INTEGER, sizeof(int)) == 0) ||
               (type == TYPE_INT64 && bytes[0] == (uint64_t)INT64_MIN);
  return is_na ? "A C integer has no NA." : NULL;
}

static void convert_scalar(SEXP x, int i, argument *self, element_type type) {
  SEXP number = self->is_array ? R_NilValue : self->given;
  const char *problem =
      number_to_parameter(is_recording ? record_sample(number) : number, type, self->bytes);
  if (problem)
    refuse(x, i, self->given, problem);
  self->is_number = true;
  self->number_type = type;
}

// Only an enum has a type here.
static void convert_bytes(SEXP x, int i, argument *self, const parameter *wanted) {
  if (host_type_of(self) == TYPE_RAW && (size_t)XLENGTH(self->given) == wanted->size)
    self->is_struct = true;
  else if (wanted->type != TYPE_NONE)
    convert_scalar(x, i, self, wanted->type);
  else
    refuse(x, i, self->given, text("It takes a raw vector of %zu bytes.", wanted->size));
}

static bool array_matches(element_type held, element_type wanted) {
  if (wanted == TYPE_NONE || wanted == held)
    return true;
  if (wanted == TYPE_PAIR)
    return held == TYPE_DOUBLE || held == TYPE_COMPLEX;
  if (held == TYPE_RAW)
    return wanted == TYPE_INT8 || wanted == TYPE_BOOL || wanted == TYPE_HALF ||
           wanted == TYPE_BFLOAT16;
  return held == TYPE_LOGICAL && wanted == TYPE_INTEGER;
}

void check_alignment(SEXP x, int alignment, const char *what) {
  size_t offset = array_behind(x).offset;
  if (offset % (size_t)alignment != 0)
    raise_argument(text("The view starts %zu bytes into its array, and %s needs a multiple of %d.",
                        offset, what, alignment));
}

static void convert_pointer(SEXP x, int i, argument *self, const parameter *wanted) {
  SEXP given = self->given;
  if (Rf_isNull(given))
    return;
  self->is_output = wanted->passing != PASS_CONST_POINTER;
  if (self->is_array) {
    element_type held = value_of(self->value)->type;
    if (value_of(self->value)->kind == VALUE_WINDOW)
      check_alignment(given, wanted->alignment, position_text(x, i));
    bool is_bytes = self->packing || (held == TYPE_RAW && wanted->is_composite);
    if (!is_bytes && !array_matches(held, wanted->type))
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
  if (wanted->is_composite || (from != TYPE_LOGICAL && array_matches(from, wanted->type)))
    type = from;
  const kernel *function = handle_get(x, &kernel_kind);
  self->value = value_upload(function->base.device, given, type, position_text(x, i));
}

// With no type to go by, an argument is passed as what it is in R, if the size agrees.
static void convert_unknown(SEXP x, int i, argument *self, const parameter *wanted) {
  SEXP given = self->given;
  element_type from = host_type_of(self);
  bool single = from != TYPE_NONE && XLENGTH(given) == 1;
  if (from == TYPE_RAW && wanted->size != sizeof(CUdeviceptr))
    convert_bytes(x, i, self, wanted);
  else if (!single && wanted->size == sizeof(CUdeviceptr))
    convert_pointer(x, i, self, wanted);
  else if (single && from != TYPE_LOGICAL && element_size(from) == wanted->size &&
           !(from == TYPE_DOUBLE && wanted->passing == PASS_NOT_DOUBLE))
    convert_scalar(x, i, self, from);
  else
    refuse(x, i, given, "The image does not give this parameter's type. Give a `signature`.");
}

// Writes come first: an input may be a snapshot of an output, and must see the copy.
void arguments_prepare(argument *arguments, int count) {
  for (argument *each = arguments; each < arguments + count; each++)
    if (each->is_array && each->is_output)
      array_prepare_write(each->given);
  for (argument *each = arguments; each < arguments + count; each++) {
    if (each->is_array) {
      bool is_view = value_of(each->value)->kind == VALUE_WINDOW;
      array_part part = is_view ? array_behind(each->given) : (array_part){each->given, 0};
      each->value = array_value(part.array);
      each->offset = part.offset;
      value_buffer(each->value);
    }
  }
}

SEXP arguments_convert(SEXP x, argument *arguments) {
  const kernel *function = handle_get(x, &kernel_kind);
  SEXP uploads = R_NilValue;
  PROTECT_INDEX index;
  PROTECT_WITH_INDEX(uploads, &index);
  for (int i = 0; i < function->count; i++) {
    const parameter *wanted = &function->parameters[i];
    argument *each = &arguments[i];
    if (wanted->passing == PASS_VALUE)
      convert_scalar(x, i, each, wanted->type);
    else if (wanted->passing == PASS_BYTES)
      convert_bytes(x, i, each, wanted);
    else if (wanted->passing == PASS_UNKNOWN || wanted->passing == PASS_NOT_DOUBLE)
      convert_unknown(x, i, each, wanted);
    else
      convert_pointer(x, i, each, wanted);
    if (each->packing)
      each->is_output = Rf_asLogical(list_get(each->packing, "is_output"));
    if (each->value && !each->is_array)
      REPROTECT(uploads = Rf_cons(each->value, uploads), index);
  }
  UNPROTECT(1);
  return uploads;
}

void arguments_bind(const kernel *function, argument *arguments, stream *queue, void **parameters) {
  for (int i = 0; i < function->count; i++) {
    argument *each = &arguments[i];
    parameters[i] = each->is_struct ? (void *)RAW(each->given) : each->bytes;
    if (!each->value)
      continue;
    CUdeviceptr address =
        buffer_expose(handle_get(value_buffer(each->value), &buffer_kind), queue) + each->offset;
    memcpy(each->bytes, &address, sizeof address);
  }
}

void check_fills(SEXP from, element_type type, int64_t length, const char *from_name,
                 const char *to_name) {
  const value *held = is_array(from) ? value_of(array_outline(from)) : NULL;
  if (!held && element_type_of(from) == TYPE_NONE)
    raise_argument(text("%s must be a cuda_array or a vector of numbers, not %s.", from_name,
                        text_describe(from)));
  if (held && held->type != type)
    raise_argument(text("%s has the type %s, and %s has %s. Convert it with cuda_array(x, type).",
                        from_name, element_name(held->type), to_name, element_name(type)));
  int64_t given = held ? held->length : XLENGTH(from);
  if (given != length)
    raise_argument(text("%s has length %lld, and %s has length %lld.", from_name, (long long)given,
                        to_name, (long long)length));
}
