// A state is list(format, type, bytes). For a freed array, format 2 has its length in the place of
// the bytes, and format 1 has the format alone.
#include "array/saved.h"

#define SHELL_FORMAT 1
#define VECTOR_FORMAT 2

static SEXP state_in(int format, SEXP held) {
  PROTECT(held);
  const value *self = value_of(held);
  bool is_freed = self->kind == VALUE_FREED;
  SEXP state = PROTECT(Rf_allocVector(VECSXP, is_freed && format == SHELL_FORMAT ? 1 : 3));
  SET_VECTOR_ELT(state, 0, Rf_ScalarInteger(format));
  if (XLENGTH(state) == 3) {
    SET_VECTOR_ELT(state, 1, Rf_mkString(element_name(self->type)));
    SET_VECTOR_ELT(state, 2, is_freed ? Rf_ScalarReal((double)self->length) : value_save(held));
  }
  UNPROTECT(2);
  return state;
}

SEXP state_of_value(SEXP held) {
  return state_in(VECTOR_FORMAT, held);
}

static _Noreturn void raise_damaged(void) {
  raise_handle("This saved cuda_array is damaged.");
}

static int format_of(SEXP state) {
  if (TYPEOF(state) != VECSXP || XLENGTH(state) < 1 || TYPEOF(VECTOR_ELT(state, 0)) != INTSXP)
    raise_damaged();
  int format = Rf_asInteger(VECTOR_ELT(state, 0));
  if (format > VECTOR_FORMAT)
    raise_handle(text("This cuda_array was saved in format %d, and this cudar reads up to format "
                      "%d. Update cudar.",
                      format, VECTOR_FORMAT));
  return format;
}

static bool is_length(SEXP x) {
  return TYPEOF(x) == REALSXP && XLENGTH(x) == 1 && REAL_ELT(x, 0) >= 0 &&
         REAL_ELT(x, 0) <= (double)MAX_LENGTH;
}

static SEXP value_in(int format, SEXP state) {
  if (format_of(state) != format)
    raise_damaged();
  if (format == SHELL_FORMAT && XLENGTH(state) == 1)
    return value_freed(TYPE_DOUBLE, 0);
  if (XLENGTH(state) != 3)
    raise_damaged();
  SEXP name = VECTOR_ELT(state, 1), bytes = VECTOR_ELT(state, 2);
  bool named = TYPEOF(name) == STRSXP && XLENGTH(name) == 1;
  element_type type = named ? element_find(CHAR(STRING_ELT(name, 0))) : TYPE_NONE;
  if (type >= ARRAY_TYPE_COUNT)
    raise_damaged();
  if (format == VECTOR_FORMAT && is_length(bytes))
    return value_freed(type, (int64_t)REAL_ELT(bytes, 0));
  if (TYPEOF(bytes) != RAWSXP || (size_t)XLENGTH(bytes) % element_size(type) != 0)
    raise_damaged();
  return value_restore(type, bytes);
}

SEXP value_of_state(SEXP state) {
  return value_in(VECTOR_FORMAT, state);
}

// A shell's cell is an external pointer that protects a holder of this class.
static R_altrep_class_t carrier_class;

SEXP shell_holder(SEXP shell) {
  SEXP cell = Rf_getAttrib(shell, Rf_install("cell"));
  SEXP carrier = TYPEOF(cell) == EXTPTRSXP ? R_ExternalPtrProtected(cell) : R_NilValue;
  if (!ALTREP(carrier) || !R_altrep_inherits(carrier, carrier_class))
    raise_handle("This is not a valid cuda_array. Make one with cuda_array().");
  return carrier;
}

SEXP shell_shape(SEXP shell) {
  return Rf_getAttrib(shell, Rf_install("shape"));
}

static SEXP carrier_save(SEXP carrier) {
  return state_in(SHELL_FORMAT, holder_value(carrier));
}

static SEXP carrier_restore(SEXP class, SEXP state) {
  (void)class;
  SEXP carrier = R_new_altrep(carrier_class, PROTECT(value_in(SHELL_FORMAT, state)), R_NilValue);
  UNPROTECT(1);
  return carrier;
}

static R_xlen_t carrier_length(SEXP carrier) {
  (void)carrier;
  return 1;
}

// Only serialization version 2 asks for the carrier's own byte, and it would drop the data.
static void *carrier_data(SEXP carrier, Rboolean writable) {
  (void)carrier;
  (void)writable;
  raise_argument("An array from cudar 0.1.0 cannot be saved with serialization version 2. Use "
                 "`version = 3`, or save cuda_array(x).");
}

void shell_register(DllInfo *dll) {
  if (!R_SEXP(carrier_class))
    carrier_class = R_make_altraw_class("cuda_array_data", "cudar", dll);
  R_set_altrep_Length_method(carrier_class, carrier_length);
  R_set_altrep_Serialized_state_method(carrier_class, carrier_save);
  R_set_altrep_Unserialize_method(carrier_class, carrier_restore);
  R_set_altvec_Dataptr_method(carrier_class, carrier_data);
}
