// Elementwise verbs other than the operators.
#include "array/array.h"
#include "array/expression.h"
#include "array/types.h"
#include "verb/entries.h"

// ifelse(), whose result has the attributes of `test`.
SEXP r_choose(SEXP test, SEXP yes, SEXP no) {
  number_type(test);
  const SEXP given[] = {test, yes, no, PROTECT(Rf_ScalarLogical(NA_LOGICAL))};
  element_type type = common_or_complex_type(given + 1, 2);
  device *dev = value_device(array_value(is_array(test) ? test : is_array(yes) ? yes : no));
  SEXP operands = PROTECT(Rf_allocList(4)), next = operands;
  for (int i = 0; i < 4; i++, next = CDR(next)) {
    // R recycles an empty branch to NA.
    SEXP operand = i > 0 && Rf_xlength(given[i]) == 0 ? given[3] : given[i];
    SETCAR(next, expression_operand(operand, i == 0 ? TYPE_LOGICAL : type, dev));
  }
  int64_t length = value_of(CAR(operands))->length;
  SEXP chosen = expression_call(Rf_install("logic::choose"), type, length, dev, operands);
  UNPROTECT(2);
  return array_new(chosen, test);
}

// A function of Math, for an array of reals. NULL for any other, or if there is no `function`.
SEXP r_real_function(SEXP function, SEXP x) {
  SEXP held = Rf_isNull(function) ? NULL : array_value_or_null(x);
  if (!held || value_of(held)->type != TYPE_DOUBLE)
    return R_NilValue;
  SEXP operands = PROTECT(Rf_list1(value_share(held)));
  SEXP result =
      expression_call(function, TYPE_DOUBLE, value_of(held)->length, value_device(held), operands);
  UNPROTECT(1);
  return array_new(result, x);
}

// As in stats, a number will do.
static bool as_stats_flag(SEXP x, const char *name) {
  bool is_number = (TYPEOF(x) == REALSXP || Rf_isInteger(x)) && XLENGTH(x) == 1;
  return is_number && !ISNAN(Rf_asReal(x)) ? Rf_asReal(x) != 0 : as_flag(x, name);
}

// A d, p or q function, in double. `flags` is a named list, over which its function is a template.
SEXP r_distribution(SEXP function, SEXP flags, SEXP given) {
  const char *name = as_string(function, "op");
  SEXP flag_names = Rf_getAttrib(flags, R_NamesSymbol);
  for (int i = 0; i < LENGTH(flags); i++) {
    bool flag = as_stats_flag(VECTOR_ELT(flags, i), CHAR(STRING_ELT(flag_names, i)));
    name = text("%s%s%s%s", name, i ? ", " : "<", flag ? "true" : "false",
                i + 1 == LENGTH(flags) ? ">" : "");
  }
  device *dev = device_among(given, R_NilValue);
  SEXP operands = PROTECT(Rf_allocList(LENGTH(given))), next = operands, model = R_NilValue;
  int64_t longest = -1, shortest = MAX_LENGTH;
  for (int i = 0; i < LENGTH(given); i++, next = CDR(next)) {
    int64_t own =
        value_of(SETCAR(next, expression_operand(VECTOR_ELT(given, i), TYPE_DOUBLE, dev)))->length;
    model = own > longest ? VECTOR_ELT(given, i) : model;
    longest = own > longest ? own : longest;
    shortest = own < shortest ? own : shortest;
  }
  // Only an empty first argument gives an empty result its shape.
  if (shortest == 0)
    model = value_of(CAR(operands))->length == 0 ? VECTOR_ELT(given, 0) : R_NilValue;
  SEXP result =
      expression_call(Rf_install(name), TYPE_DOUBLE, shortest ? longest : 0, dev, operands);
  UNPROTECT(1);
  return array_new(result, model);
}
