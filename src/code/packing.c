// Arguments that R packs for a launch: structs, strings, lists of arrays and the like.
#include "code/arrays.h"
#include "code/capture.h"
#include "code/entries.h"
#include "core/recording.h"
#include "core/shape.h"

#include <string.h>

static bool is_text_or_list(SEXP x) {
  return TYPEOF(x) == VECSXP || TYPEOF(x) == STRSXP || Rf_isFactor(x);
}

static bool takes_more_than_numbers(const parameter *wanted) {
  return wanted->is_composite || wanted->width > 1 || wanted->type == TYPE_INT8;
}

// Its rows may be meant as the elements.
static bool has_columns_for_members(SEXP x, int width) {
  SEXP dim = width > 1 ? Rf_getAttrib(x, R_DimSymbol) : R_NilValue;
  return Rf_length(dim) == 2 && INTEGER(dim)[1] == width && INTEGER(dim)[0] != width;
}

static bool pointer_needs_packing(const argument *self, const parameter *wanted) {
  SEXP given = self->given;
  element_type type = self->is_array ? value_of(self->value)->type : element_type_of(given);
  if (type == TYPE_RAW || Rf_isNull(given))
    return false;
  if (type == TYPE_NONE)
    return is_text_or_list(given) && takes_more_than_numbers(wanted);
  if (has_columns_for_members(given, wanted->width))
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

SEXP arguments_pack(SEXP x, argument *arguments, SEXP frame, SEXP on) {
  SEXP packings = R_NilValue;
  const kernel *function = handle_get(x, &kernel_kind);
  for (int i = 0; i < function->count; i++) {
    argument *each = &arguments[i];
    if (!needs_packing(each, &function->parameters[i]))
      continue;
    PROTECT(packings);
    SEXP state = PROTECT(Rf_eval(Rf_install("state"), frame));
    SEXP index = PROTECT(Rf_ScalarInteger(i + 1)),
         label = PROTECT(utf8_string(position_text(x, i)));
    SEXP where = PROTECT(device_to_r(function->base.device));
    SEXP given = PROTECT(Rf_lang2(Rf_install("quote"), each->given));
    SEXP rest = Rf_list6(state, index, given, label, where, on);
    each->packing = package_eval(Rf_lcons(Rf_install("pack_argument"), rest));
    packings = Rf_cons(each->packing, packings);
    UNPROTECT(6);
    each->given = list_get(each->packing, "sent");
    each->value = array_outline(each->given);
    each->is_array = each->value != NULL;
    function = handle_get(x, &kernel_kind);
  }
  return packings;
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

// The bytes of an array's address, for a launch on the stream `on`, or with NULL the current one.
SEXP r_packed_address(SEXP x, SEXP is_written, SEXP on, SEXP alignment, SEXP label) {
  stop_any_recording("passes arrays inside a struct or a list");
  check_alignment(x, Rf_asInteger(alignment), as_string(label, "label"));
  stream *queue = Rf_isNull(on) ? NULL : handle_get(on, &stream_kind);
  CUdeviceptr address = capture_is_open ? capture_address(x, Rf_asLogical(is_written))
                                        : array_expose(x, Rf_asLogical(is_written), queue);
  SEXP bytes = Rf_allocVector(RAWSXP, sizeof address);
  memcpy(RAW(bytes), &address, sizeof address);
  return bytes;
}
