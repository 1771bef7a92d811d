// Arguments that R packs for a launch: structs, strings, lists of arrays and the like.
#include "code/arrays.h"
#include "code/capture.h"
#include "code/entries.h"
#include "core/recording.h"

#include <string.h>

static bool is_text_or_list(SEXP x) {
  return TYPEOF(x) == VECSXP || TYPEOF(x) == STRSXP || Rf_isFactor(x);
}

static bool takes_more_than_numbers(const parameter *wanted) {
  return wanted->is_composite || wanted->width > 1 || wanted->type == TYPE_INT8;
}

// Whether its shape or its names may mean another order than that of its memory. R decides.
static bool may_be_arranged(SEXP x, int width) {
  if (width < 2)
    return false;
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  return (Rf_length(dim) == 2 && INTEGER(dim)[1] == width && INTEGER(dim)[0] != width) ||
         (width == 3 && Rf_xlength(x) % 3 != 0) || Rf_getAttrib(x, R_NamesSymbol) != R_NilValue ||
         Rf_getAttrib(x, R_DimNamesSymbol) != R_NilValue;
}

static bool pointer_needs_packing(const argument *self, const parameter *wanted) {
  SEXP given = self->given;
  element_type type = self->is_array ? value_of(self->value)->type : element_type_of(given);
  if (type == TYPE_RAW || Rf_isNull(given))
    return false;
  if (type == TYPE_NONE)
    return is_text_or_list(given) && takes_more_than_numbers(wanted);
  if (may_be_arranged(given, wanted->width))
    return true;
  if (!self->is_array)
    return wanted->is_composite ||
           (type == TYPE_COMPLEX && wanted->width == 2 && wanted->type == TYPE_FLOAT);
  bool is_narrow = wanted->type >= TYPE_BOOL && wanted->type <= TYPE_BFLOAT16;
  return is_narrow || (wanted->is_composite && type != wanted->type);
}

static bool needs_packing(const argument *self, const parameter *wanted) {
  SEXP given = self->given;
  switch (wanted->passing) {
  case PASS_POINTER:
  case PASS_CONST_POINTER:
    return pointer_needs_packing(self, wanted);
  case PASS_BYTES:
    return is_text_or_list(given) || (wanted->type == TYPE_NONE && TYPEOF(given) != RAWSXP);
  case PASS_VALUE:
    return wanted->type == TYPE_COMPLEX && (TYPEOF(given) == VECSXP || Rf_xlength(given) == 2);
  default:
    return false;
  }
}

static bool has_shape_or_class(SEXP x) {
  return Rf_isObject(x) || Rf_getAttrib(x, R_DimSymbol) != R_NilValue ||
         Rf_getAttrib(x, R_NamesSymbol) != R_NilValue;
}

static bool pack_field(char *to, SEXP x, element_type type, double count) {
  element_type from = element_type_of(x);
  if (from == TYPE_NONE || from == TYPE_RAW || has_shape_or_class(x) || (double)XLENGTH(x) != count)
    return false;
  uint64_t bytes[2];
  if (count > 1)
    return elements_convert(to, type, vector_data(x), from, XLENGTH(x)) < 0;
  if (number_to_parameter(x, type, bytes))
    return false;
  memcpy(to, bytes, element_size(type));
  return true;
}

// The usual struct is a list of plain numbers, and R would take thirty times as long as the launch.
// This gives NULL for any other, and for every error.
static SEXP plain_struct(SEXP given, SEXP fields, size_t size) {
  SEXP names = list_get(fields, "names");
  if (is_recording || TYPEOF(given) != VECSXP || Rf_isObject(given) ||
      XLENGTH(given) != XLENGTH(names))
    return NULL;
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, (R_xlen_t)size));
  memset(RAW(bytes), 0, size);
  bool fits = true;
  for (R_xlen_t k = 0; fits && k < XLENGTH(names); k++)
    fits = pack_field((char *)RAW(bytes) + (size_t)REAL(list_get(fields, "starts"))[k],
                      list_get(given, CHAR(STRING_ELT(names, k))),
                      element_find(CHAR(STRING_ELT(list_get(fields, "types"), k))),
                      REAL(list_get(fields, "counts"))[k]);
  UNPROTECT(1);
  return fits ? bytes : NULL;
}

static SEXP packed_by_r(SEXP x, int i, SEXP given, SEXP state, SEXP frame) {
  const kernel *function = handle_get(x, &kernel_kind);
  SEXP index = PROTECT(Rf_ScalarInteger(i + 1)), label = PROTECT(utf8_string(position_text(x, i)));
  SEXP where = PROTECT(device_to_r(function->base.device));
  SEXP quoted = PROTECT(Rf_lang2(Rf_install("quote"), given));
  SEXP rest = PROTECT(Rf_list6(state, index, quoted, label, where, frame));
  SEXP packing = package_eval(Rf_lcons(Rf_install("pack_argument"), rest));
  UNPROTECT(5);
  return packing;
}

SEXP arguments_pack(SEXP x, argument *arguments, SEXP frame) {
  SEXP kept = R_NilValue;
  const kernel *function = handle_get(x, &kernel_kind);
  for (int i = 0; i < function->count; i++) {
    argument *each = &arguments[i];
    if (!needs_packing(each, &function->parameters[i]))
      continue;
    PROTECT(kept);
    SEXP state = PROTECT(Rf_eval(Rf_install("state"), frame));
    SEXP fields = VECTOR_ELT(list_get(Rf_eval(Rf_install("signature"), state), "fields"), i);
    SEXP bytes =
        Rf_isNull(fields) ? NULL : plain_struct(each->given, fields, function->parameters[i].size);
    each->packing = bytes ? NULL : packed_by_r(x, i, each->given, state, frame);
    kept = Rf_cons(bytes ? bytes : each->packing, kept);
    UNPROTECT(2);
    each->given = bytes ? bytes : list_get(each->packing, "sent");
    PROTECT(kept);
    each->value = array_outline(each->given);
    each->is_array = each->value != NULL;
    // R has run, and may have freed it.
    function = handle_get(x, &kernel_kind);
    UNPROTECT(1);
  }
  return kept;
}

// Packing a later argument may have used an array on another stream, or taken a copy of it.
void arguments_bind_inner(const argument *arguments, int count, stream *queue) {
  SEXP inner = R_NilValue;
  for (const argument *each = arguments; each < arguments + count; each++)
    inner = each->packing ? list_get(each->packing, "inner") : inner;
  for (; inner != R_NilValue; inner = VECTOR_ELT(inner, 2))
    array_expose(VECTOR_ELT(inner, 0), Rf_asLogical(VECTOR_ELT(inner, 1)), queue);
}

// The bytes of an R vector's elements as this type.
SEXP r_packed_numbers(SEXP x, SEXP type, SEXP label) {
  element_type to = as_parameter_type(type), from = element_type_of(x);
  if (from == TYPE_NONE)
    raise_argument(text("Cannot pass %s as %s. It takes numbers.", text_describe(x),
                        as_string(label, "label")));
  SEXP bytes = PROTECT(Rf_allocVector(RAWSXP, XLENGTH(x) * (R_xlen_t)element_size(to)));
  int64_t lost =
      XLENGTH(x) ? elements_convert(RAW(bytes), to, vector_data(x), from, XLENGTH(x)) : -1;
  if (lost >= 0)
    raise_lossy(x, lost, to, as_string(label, "label"));
  UNPROTECT(1);
  return bytes;
}

// With `bits`, 64-bit integers come as an integer64.
SEXP r_unpacked_numbers(SEXP bytes, SEXP type, SEXP bits) {
  SEXP held = PROTECT(value_restore(as_parameter_type(type), bytes));
  const value *self = value_of(held);
  element_type host_type = element_host_type(self->type, Rf_asLogical(bits));
  SEXP x = PROTECT(vector_new(host_type, self->length));
  value_read(held, 0, self->length, host_type, vector_writable_data(x));
  UNPROTECT(2);
  return x;
}

// The bytes of an array's address.
SEXP r_packed_address(SEXP x, SEXP is_written, SEXP alignment, SEXP label) {
  stop_any_recording("passes arrays inside a struct or a list");
  check_alignment(x, Rf_asInteger(alignment), as_string(label, "label"));
  CUdeviceptr address = capture_is_open ? capture_address(x, Rf_asLogical(is_written))
                                        : array_expose(x, Rf_asLogical(is_written), NULL);
  SEXP bytes = Rf_allocVector(RAWSXP, sizeof address);
  memcpy(RAW(bytes), &address, sizeof address);
  return bytes;
}
