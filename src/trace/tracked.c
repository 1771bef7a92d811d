#include "trace/tracked.h"

#include "trace/entries.h"
#include "trace/numbers.h"

#include <R_ext/Altrep.h>

// The first datum is a pair of the node and the length. The second has the elements once the vector
// is tracked no more, and is NULL until then.
static R_altrep_class_t tracked_class;

static R_xlen_t length_of(SEXP x) {
  return (R_xlen_t)REAL(CDR(R_altrep_data1(x)))[0];
}

static SEXP duplicate(SEXP x, Rboolean deep) {
  (void)deep;
  bool is_tracked = Rf_isNull(R_altrep_data2(x));
  return is_tracked ? R_new_altrep(tracked_class, R_altrep_data1(x), R_NilValue) : NULL;
}

// R raises an error, or gives list(elements, is_over). Its node keeps the elements alive.
static void *address_of(SEXP x, Rboolean writable) {
  (void)writable;
  if (!Rf_isNull(R_altrep_data2(x)))
    return REAL(R_altrep_data2(x));
  SEXP found = PROTECT(package_eval(Rf_lang2(Rf_install("read_tracked"), CAR(R_altrep_data1(x)))));
  SEXP elements = VECTOR_ELT(found, 0);
  if (Rf_asLogical(VECTOR_ELT(found, 1)))
    R_set_altrep_data2(x, elements = Rf_duplicate(elements));
  void *address = REAL(elements);
  UNPROTECT(1);
  return address;
}

void tracked_register(DllInfo *dll) {
  if (!R_SEXP(tracked_class))
    tracked_class = R_make_altreal_class("cuda_tracked", "cudar", dll);
  R_set_altrep_Length_method(tracked_class, length_of);
  R_set_altrep_Duplicate_method(tracked_class, duplicate);
  R_set_altvec_Dataptr_method(tracked_class, address_of);
}

SEXP r_tracked_new(SEXP own_node, SEXP length) {
  SEXP about = PROTECT(Rf_cons(own_node, Rf_ScalarReal(Rf_asReal(length))));
  SEXP x = R_new_altrep(tracked_class, about, R_NilValue);
  UNPROTECT(1);
  return x;
}

// NULL unless `x` is tracked. R may have wrapped it, to give it other attributes.
SEXP r_tracked_node(SEXP x) {
  if (TYPEOF(x) != REALSXP || !ALTREP(x))
    return R_NilValue;
  SEXP inner = R_altrep_data1(x);
  if (R_altrep_inherits(x, tracked_class))
    return Rf_isNull(R_altrep_data2(x)) ? CAR(inner) : R_NilValue;
  return TYPEOF(inner) == REALSXP && XLENGTH(inner) == XLENGTH(x) ? r_tracked_node(inner)
                                                                  : R_NilValue;
}

// For each element of a list, whether it is tracked.
SEXP r_are_tracked(SEXP values) {
  SEXP found = PROTECT(Rf_allocVector(LGLSXP, XLENGTH(values)));
  for (R_xlen_t i = 0; i < XLENGTH(values); i++)
    LOGICAL(found)[i] = !Rf_isNull(r_tracked_node(VECTOR_ELT(values, i)));
  UNPROTECT(1);
  return found;
}

// Whether a list has anything that a derivative or a recording must know of.
SEXP r_any_followed(SEXP values) {
  for (R_xlen_t i = 0; i < XLENGTH(values); i++) {
    SEXP x = VECTOR_ELT(values, i);
    if (Rf_isObject(x) || !Rf_isNull(r_tracked_node(x)) || numbers_variable(x))
      return Rf_ScalarLogical(TRUE);
  }
  return Rf_ScalarLogical(FALSE);
}
