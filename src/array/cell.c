// A cell is an external pointer, which R copies and serializes by reference. It protects an ALTREP
// carrier, whose methods R calls to write and read the data.
#include "array/cell.h"

#include "core/value.h"

#include <R_ext/Altrep.h>

// A saved array is list(version, type, bytes), or list(version) if it had been freed.
#define FORMAT_VERSION 1

static R_altrep_class_t carrier_class;

static SEXP carrier_of(SEXP cell) {
  SEXP carrier = TYPEOF(cell) == EXTPTRSXP ? R_ExternalPtrProtected(cell) : R_NilValue;
  if (!ALTREP(carrier) || !R_altrep_inherits(carrier, carrier_class))
    raise_handle("This is not a valid cuda_array. Make one with cuda_array().");
  return carrier;
}

SEXP cell_new(SEXP held) {
  SEXP carrier = PROTECT(R_new_altrep(carrier_class, held, R_NilValue));
  // An address of its own lets identical() tell cells apart.
  SEXP cell = R_MakeExternalPtr(carrier, R_NilValue, carrier);
  UNPROTECT(1);
  return cell;
}

SEXP cell_value(SEXP cell) {
  SEXP carrier = carrier_of(cell);
  R_SetExternalPtrAddr(cell, carrier);
  return R_altrep_data1(carrier);
}

void cell_set(SEXP cell, SEXP held) {
  R_set_altrep_data1(carrier_of(cell), held);
}

static SEXP carrier_save(SEXP carrier) {
  SEXP x = PROTECT(R_altrep_data1(carrier));
  SEXP state = PROTECT(Rf_allocVector(VECSXP, Rf_isNull(x) ? 1 : 3));
  SET_VECTOR_ELT(state, 0, Rf_ScalarInteger(FORMAT_VERSION));
  if (!Rf_isNull(x)) {
    SET_VECTOR_ELT(state, 1, Rf_mkString(element_name(value_of(x)->type)));
    SET_VECTOR_ELT(state, 2, value_save(x));
  }
  UNPROTECT(2);
  return state;
}

static _Noreturn void raise_damaged(void) {
  raise_handle("This saved cuda_array is damaged.");
}

static SEXP restore_value(SEXP state) {
  if (TYPEOF(state) != VECSXP || XLENGTH(state) < 1 || TYPEOF(VECTOR_ELT(state, 0)) != INTSXP)
    raise_damaged();
  int version = Rf_asInteger(VECTOR_ELT(state, 0));
  if (version != FORMAT_VERSION)
    raise_handle(text("This cuda_array was saved in format %d, and this cudar reads format %d. "
                      "Update cudar.",
                      version, FORMAT_VERSION));
  if (XLENGTH(state) == 1)
    return R_NilValue;
  if (XLENGTH(state) != 3)
    raise_damaged();
  SEXP name = VECTOR_ELT(state, 1), bytes = VECTOR_ELT(state, 2);
  bool named = TYPEOF(name) == STRSXP && XLENGTH(name) == 1;
  element_type type = named ? element_find(CHAR(STRING_ELT(name, 0))) : TYPE_NONE;
  if (type >= ARRAY_TYPE_COUNT || TYPEOF(bytes) != RAWSXP ||
      (size_t)XLENGTH(bytes) % element_size(type) != 0)
    raise_damaged();
  return value_restore(type, bytes);
}

static SEXP carrier_restore(SEXP class, SEXP state) {
  (void)class;
  SEXP carrier = R_new_altrep(carrier_class, PROTECT(restore_value(state)), R_NilValue);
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
  raise_argument("A cuda_array cannot be saved with serialization version 2. Use `version = 3`, "
                 "or save `x[]`.");
}

void cell_register(DllInfo *dll) {
  // Saved files hold this name. Arrays that outlive an unloading keep the class, but R clears its
  // methods.
  if (!R_SEXP(carrier_class))
    carrier_class = R_make_altraw_class("cuda_array_data", "cudar", dll);
  R_set_altrep_Length_method(carrier_class, carrier_length);
  R_set_altrep_Serialized_state_method(carrier_class, carrier_save);
  R_set_altrep_Unserialize_method(carrier_class, carrier_restore);
  R_set_altvec_Dataptr_method(carrier_class, carrier_data);
}
