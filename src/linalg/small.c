// Small matrices, by one kernel of ours. Both give NULL for any other case, and for any failure.
#include "array/answers.h"
#include "array/consume.h"
#include "linalg/entries.h"
#include "linalg/matrix.h"

#include <float.h>

// 0 unless `x` is a small square matrix of reals.
static int small_order(SEXP x) {
  if (TYPEOF(x) == S4SXP || !matrix_is_real(x))
    return 0;
  const int *dim = INTEGER(array_dim(x));
  return dim[0] == dim[1] && dim[0] <= SMALL_ORDER ? dim[0] : 0;
}

// The result is like `model`, which is one of the expressions.
static SEXP solved(const char *consumer, small_matrix_fields fields, SEXP a, SEXP b, SEXP model) {
  device *dev = value_device(a);
  // Each kernel is then compiled once for each type.
  value_buffer(a);
  value_buffer(model);
  SEXP out = PROTECT(value_allocate(dev, value_of(a)->type, value_of(model)->length));
  answer_slot *result = answers_expect(dev);
  fields.out = value_address(out);
  fields.result = (uintptr_t)result;
  consume(dev, (consumption){consumer, FIELDS(fields), {a, b}, .blocks = 1});
  bool is_sound = answers_confirm(result, dev);
  UNPROTECT(1);
  return is_sound ? out : R_NilValue;
}

SEXP r_small_cholesky(SEXP x) {
  small_matrix_fields fields = {.order = small_order(x)};
  if (!fields.order)
    return R_NilValue;
  SEXP a = PROTECT(value_source(array_value(x)));
  SEXP factor = solved("small::cholesky", fields, a, NULL, a);
  UNPROTECT(1);
  return Rf_isNull(factor) ? factor : array_new(factor, x);
}

// The columns of `sides` if it is of the type of `x`, and conforms with it. Otherwise 0.
static int side_count(SEXP x, SEXP sides, int order) {
  SEXP held = TYPEOF(sides) == REALSXP ? array_value_or_null(sides) : NULL;
  if (!held || value_of(held)->type != value_of(array_value(x))->type)
    return 0;
  SEXP dim = array_dim(sides);
  if (Rf_isNull(dim))
    return XLENGTH(sides) == order;
  bool conforms = LENGTH(dim) == 2 && INTEGER(dim)[0] == order;
  return conforms && INTEGER(dim)[1] <= SMALL_ORDER ? INTEGER(dim)[1] : 0;
}

// The result has the extents of `sides`, and no names. A NULL tolerance is the type's epsilon.
SEXP r_small_solve(SEXP x, SEXP sides, SEXP tolerance) {
  small_matrix_fields fields = {.order = small_order(x)};
  fields.sides = fields.order ? side_count(x, sides, fields.order) : 0;
  if (!fields.sides)
    return R_NilValue;
  SEXP a = PROTECT(value_source(array_value(x))), b = PROTECT(value_source(array_value(sides)));
  device_check_same(value_device(a), value_device(b));
  double epsilon = value_of(a)->type == TYPE_FLOAT ? FLT_EPSILON : DBL_EPSILON;
  fields.tolerance = Rf_isNull(tolerance) ? epsilon : Rf_asReal(tolerance);
  SEXP solution = solved("small::solve", fields, a, b, b);
  if (!Rf_isNull(solution)) {
    solution = PROTECT(array_new(solution, shape_none()));
    Rf_setAttrib(solution, R_DimSymbol, array_dim(sides));
    UNPROTECT(1);
  }
  UNPROTECT(2);
  return solution;
}
