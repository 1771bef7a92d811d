// To write the empty strings out would take as long as the fit, so that waits until R needs their
// address. `data1` is list(before, blanks, after), and `data2` is NULL or the whole vector.
#include "linalg/labels.h"

#include "linalg/entries.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t labels_class;

enum { BEFORE, BLANKS, AFTER };

static R_xlen_t part_length(SEXP x, int part) {
  SEXP found = VECTOR_ELT(R_altrep_data1(x), part);
  return part == BLANKS ? Rf_asInteger(found) : XLENGTH(found);
}

static R_xlen_t labels_length(SEXP x) {
  return part_length(x, BEFORE) + part_length(x, BLANKS) + part_length(x, AFTER);
}

static SEXP labels_element(SEXP x, R_xlen_t i) {
  if (!Rf_isNull(R_altrep_data2(x)))
    return STRING_ELT(R_altrep_data2(x), i);
  if (i < part_length(x, BEFORE))
    return STRING_ELT(VECTOR_ELT(R_altrep_data1(x), BEFORE), i);
  i -= part_length(x, BEFORE) + part_length(x, BLANKS);
  return i < 0 ? R_BlankString : STRING_ELT(VECTOR_ELT(R_altrep_data1(x), AFTER), i);
}

static SEXP written_out(SEXP x) {
  if (Rf_isNull(R_altrep_data2(x))) {
    PROTECT(x);
    SEXP whole = PROTECT(Rf_allocVector(STRSXP, labels_length(x)));
    for (R_xlen_t i = 0; i < XLENGTH(whole); i++)
      SET_STRING_ELT(whole, i, labels_element(x, i));
    R_set_altrep_data2(x, whole);
    UNPROTECT(2);
  }
  return R_altrep_data2(x);
}

static void *labels_data(SEXP x, Rboolean writable) {
  (void)writable;
  return (void *)STRING_PTR_RO(written_out(x));
}

static void labels_set_element(SEXP x, R_xlen_t i, SEXP label) {
  PROTECT(label);
  SET_STRING_ELT(written_out(x), i, label);
  UNPROTECT(1);
}

// NULL leaves the copy to R.
static SEXP labels_duplicate(SEXP x, Rboolean deep) {
  (void)deep;
  bool is_written = !Rf_isNull(R_altrep_data2(x));
  return is_written ? NULL : R_new_altrep(labels_class, R_altrep_data1(x), R_NilValue);
}

void labels_register(DllInfo *dll) {
  labels_class = R_make_altstring_class("padded_labels", "cudar", dll);
  R_set_altrep_Length_method(labels_class, labels_length);
  R_set_altrep_Duplicate_method(labels_class, labels_duplicate);
  R_set_altvec_Dataptr_method(labels_class, labels_data);
  R_set_altstring_Elt_method(labels_class, labels_element);
  R_set_altstring_Set_elt_method(labels_class, labels_set_element);
}

SEXP r_padded_labels(SEXP parts) {
  return R_new_altrep(labels_class, parts, R_NilValue);
}
