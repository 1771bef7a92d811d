// All that a translation takes from one of its inputs. While that stays the same, the kernel fits.
#include "array/array.h"
#include "array/entries.h"
#include "translate/entries.h"

#include <limits.h>

// As in R/translate-inputs.R.
#define MOST_FIXED_NAMES 64
#define MOST_FIXED_COLUMNS 8

static SEXP names_signature(SEXP names) {
  return Rf_xlength(names) > MOST_FIXED_NAMES ? Rf_ScalarLogical(NA_LOGICAL) : names;
}

static SEXP numbers_signature(SEXP x, SEXP held, SEXP dim) {
  int64_t length = array_length(x);
  bool is_matrix = Rf_xlength(dim) == 2 && TYPEOF(dim) == INTSXP;
  int rows = is_matrix ? INTEGER(dim)[0] : 0, columns = is_matrix ? INTEGER(dim)[1] : 0;
  bool is_narrow = columns <= MOST_FIXED_COLUMNS;
  SEXP numbers = Rf_allocVector(INTSXP, 5);
  int *number = INTEGER(numbers);
  number[0] = held ? -1 - (int)value_of(held)->type : (int)TYPEOF(x);
  number[1] = length < 2 ? (int)length : length > INT_MAX ? 3 : 2;
  number[2] = Rf_length(dim);
  number[3] = length < 2 || (is_narrow && rows == columns) ? rows : -1;
  number[4] = length < 2 || is_narrow ? columns : -1;
  return numbers;
}

SEXP r_input_signature(SEXP x) {
  SEXP held = array_value_or_null(x), class = Rf_getAttrib(x, R_ClassSymbol);
  if (!held && !Rf_isVector(x))
    return Rf_list2(Rf_ScalarInteger((int)TYPEOF(x)), class);
  SEXP shape = PROTECT(r_array_shape(x)), dimnames = list_get(shape, "dimnames");
  // One flag or one string is a constant of the kernel.
  bool is_constant = !held && XLENGTH(x) == 1 && (TYPEOF(x) == LGLSXP || TYPEOF(x) == STRSXP);
  SEXP signature = PROTECT(Rf_allocVector(VECSXP, 6));
  SET_VECTOR_ELT(signature, 0, numbers_signature(x, held, list_get(shape, "dim")));
  SET_VECTOR_ELT(signature, 1, class);
  SET_VECTOR_ELT(signature, 2, names_signature(list_get(shape, "names")));
  for (R_xlen_t k = 0; k < Rf_xlength(dimnames) && k < 2; k++)
    SET_VECTOR_ELT(signature, 3 + k, names_signature(VECTOR_ELT(dimnames, k)));
  if (is_constant)
    SET_VECTOR_ELT(signature, 5, x);
  else if (TYPEOF(x) == VECSXP && XLENGTH(x) <= MOST_FIXED_NAMES)
    SET_VECTOR_ELT(signature, 5, scalar_length(XLENGTH(x)));
  UNPROTECT(2);
  return signature;
}
