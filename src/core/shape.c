#include "core/shape.h"

#include "core/condition.h"
#include "core/entries.h"

#include <R_ext/Altrep.h>

static SEXP empty_shape;

SEXP shape_none(void) {
  return empty_shape;
}

SEXP shape_of_vector(SEXP x) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol), dimnames = Rf_getAttrib(x, R_DimNamesSymbol);
  // A one-dimensional array's names are its dimnames.
  SEXP names = Rf_length(dim) == 1 ? R_NilValue : Rf_getAttrib(x, R_NamesSymbol);
  const SEXP parts[] = {dim, dimnames, names};
  const char *labels[] = {"dim", "dimnames", "names"}, *present[4];
  SEXP values[3];
  int count = 0;
  for (int i = 0; i < 3; i++) {
    if (!Rf_isNull(parts[i])) {
      present[count] = labels[i];
      values[count++] = parts[i];
    }
  }
  if (count == 0)
    return shape_none();
  present[count] = "";
  SEXP shape = Rf_mkNamed(VECSXP, present);
  for (int i = 0; i < count; i++)
    SET_VECTOR_ELT(shape, i, values[i]);
  return shape;
}

SEXP shape_of_matrix(int64_t rows, int64_t columns) {
  const char *names[] = {"dim", ""};
  SEXP shape = PROTECT(Rf_mkNamed(VECSXP, names));
  int *dim = INTEGER(SET_VECTOR_ELT(shape, 0, Rf_allocVector(INTSXP, 2)));
  dim[0] = (int)rows;
  dim[1] = (int)columns;
  UNPROTECT(1);
  return shape;
}

bool dim_fits(SEXP dim, int64_t length) {
  if (TYPEOF(dim) != INTSXP)
    return Rf_isNull(dim);
  double product = XLENGTH(dim) > 0 ? 1 : R_NaN;
  for (R_xlen_t i = 0; i < XLENGTH(dim); i++)
    product *= INTEGER_ELT(dim, i) < 0 ? R_NaN : INTEGER_ELT(dim, i);
  return product == (double)length;
}

bool shape_is_valid(SEXP shape, int64_t length) {
  if (TYPEOF(shape) != VECSXP)
    return false;
  SEXP dim = list_get(shape, "dim"), dimnames = list_get(shape, "dimnames");
  SEXP names = list_get(shape, "names");
  if (!dim_fits(dim, length) ||
      !(Rf_isNull(names) || (Rf_isVectorAtomic(names) && XLENGTH(names) <= length)))
    return false;
  if (Rf_isNull(dimnames))
    return true;
  if (TYPEOF(dimnames) != VECSXP || Rf_isNull(dim) || XLENGTH(dimnames) > XLENGTH(dim))
    return false;
  for (R_xlen_t i = 0; i < XLENGTH(dimnames); i++) {
    SEXP side = VECTOR_ELT(dimnames, i);
    if (Rf_xlength(side) > 0 && !(Rf_isVectorAtomic(side) && XLENGTH(side) == INTEGER_ELT(dim, i)))
      return false;
  }
  return true;
}

void shape_apply(SEXP x, SEXP shape) {
  const SEXP attributes[] = {R_DimSymbol, R_DimNamesSymbol, R_NamesSymbol};
  for (int i = 0; i < 3 && XLENGTH(shape) > 0; i++) {
    SEXP part = list_get(shape, CHAR(PRINTNAME(attributes[i])));
    if (!Rf_isNull(part))
      Rf_setAttrib(x, attributes[i], part);
  }
}

// A blank is a vector that stores nothing: each element is its own position, from 0. Base R's `[`,
// `dim<-` and the like work on it, so that arrays get their rules without a copy of them here.
static R_altrep_class_t blank_class;

static R_xlen_t blank_length(SEXP x) {
  return (R_xlen_t)REAL(R_altrep_data1(x))[0];
}

static SEXP blank_duplicate(SEXP x, Rboolean deep) {
  (void)deep;
  return R_new_altrep(blank_class, R_altrep_data1(x), R_NilValue);
}

static double blank_element(SEXP x, R_xlen_t i) {
  (void)x;
  return (double)i;
}

static void *blank_data(SEXP x, Rboolean writable) {
  (void)x;
  (void)writable;
  raise_argument("A blank stores no elements.");
}

void shape_register(DllInfo *dll) {
  if (!empty_shape) {
    empty_shape = Rf_allocVector(VECSXP, 0);
    R_PreserveObject(empty_shape);
    MARK_NOT_MUTABLE(empty_shape);
  }
  blank_class = R_make_altreal_class("blank", "cudar", dll);
  R_set_altrep_Length_method(blank_class, blank_length);
  R_set_altrep_Duplicate_method(blank_class, blank_duplicate);
  R_set_altreal_Elt_method(blank_class, blank_element);
  R_set_altvec_Dataptr_method(blank_class, blank_data);
}

SEXP r_shape_blank(SEXP length, SEXP shape) {
  SEXP count = PROTECT(Rf_ScalarReal((double)as_whole(length, "length", 0, MAX_LENGTH)));
  SEXP blank = PROTECT(R_new_altrep(blank_class, count, R_NilValue));
  shape_apply(blank, shape);
  UNPROTECT(2);
  return blank;
}
