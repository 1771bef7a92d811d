// Binary operators. They are the hottest verbs, so the usual case runs no R.
#include "array/operator.h"

#include "array/array.h"
#include "array/entries.h"
#include "array/expression.h"

#include <string.h>

typedef enum { ARITHMETIC, REAL_ARITHMETIC, COMPARISON, LOGIC } family;

typedef struct {
  const char *symbol, *function;
  family family;
} operation;

static const operation operations[] = {{"+", "arith::plus", ARITHMETIC},
                                       {"-", "arith::minus", ARITHMETIC},
                                       {"*", "arith::times", ARITHMETIC},
                                       {"/", "arith::divide", REAL_ARITHMETIC},
                                       {"^", "arith::power", REAL_ARITHMETIC},
                                       {"%%", "arith::modulo", ARITHMETIC},
                                       {"%/%", "arith::quotient", ARITHMETIC},
                                       {"==", "logic::equal", COMPARISON},
                                       {"!=", "logic::unequal", COMPARISON},
                                       {"<", "logic::less", COMPARISON},
                                       {"<=", "logic::not_greater", COMPARISON},
                                       {">", "logic::greater", COMPARISON},
                                       {">=", "logic::not_less", COMPARISON},
                                       {"&", "logic::both", LOGIC},
                                       {"|", "logic::either", LOGIC},
                                       {NULL, NULL, LOGIC}};

static const operation *find_operation(const char *symbol) {
  for (const operation *each = operations; each->symbol; each++)
    if (strcmp(each->symbol, symbol) == 0)
      return each;
  raise_argument(text("`%s` is not an operator on arrays.", symbol));
}

element_type number_type(SEXP x) {
  element_type type = is_array(x) ? value_of(array_value(x))->type : element_type_of(x);
  if (type > TYPE_LOGICAL)
    raise_argument(text("Expected double, float, integer or logical values, not %s.%s",
                        text_describe(x),
                        is_array(x) ? " Convert it with cuda_array(x, \"double\")." : ""));
  return type;
}

// The widest of the types, except that only a double array outranks a float one.
static element_type common_type(const SEXP *operands, int count) {
  element_type widest = TYPE_LOGICAL, widest_array = TYPE_LOGICAL;
  for (int i = 0; i < count; i++) {
    element_type type = number_type(operands[i]);
    widest = type < widest ? type : widest;
    widest_array = is_array(operands[i]) && type < widest_array ? type : widest_array;
  }
  return widest_array == TYPE_FLOAT ? TYPE_FLOAT : widest;
}

SEXP r_common_type(SEXP list) {
  SEXP *operands = (SEXP *)R_alloc((size_t)LENGTH(list) + 1, sizeof(SEXP));
  for (int i = 0; i < LENGTH(list); i++)
    operands[i] = VECTOR_ELT(list, i);
  return Rf_mkString(element_name(common_type(operands, LENGTH(list))));
}

static element_type operand_type(family kind, element_type common) {
  if (kind == LOGIC)
    return TYPE_LOGICAL;
  if (common <= TYPE_FLOAT)
    return common;
  return kind == REAL_ARITHMETIC ? TYPE_DOUBLE : TYPE_INTEGER;
}

static SEXP shape_of(SEXP x) {
  return is_array(x) ? array_shape(x) : shape_of_vector(x);
}

static int64_t length_of(SEXP x) {
  return is_array(x) ? value_of(array_value(x))->length : XLENGTH(x);
}

static SEXP result_shape(SEXP x, SEXP y, int64_t length, family kind) {
  SEXP first = PROTECT(shape_of(x)), second = PROTECT(shape_of(y)), shape = first;
  bool are_alike = length_of(x) == length_of(y) && (first == second || XLENGTH(second) == 0);
  if (length > 0 && length_of(x) == 1 && XLENGTH(first) == 0) {
    shape = second;
  } else if (length == 0 || !(are_alike || (length_of(y) == 1 && XLENGTH(second) == 0))) {
    SEXP is_arithmetic = PROTECT(Rf_ScalarLogical(kind <= REAL_ARITHMETIC));
    shape = package_eval(Rf_lang4(Rf_install("operator_shape"), x, y, is_arithmetic));
    UNPROTECT(1);
  }
  UNPROTECT(2);
  return shape;
}

SEXP r_operator(SEXP symbol, SEXP x, SEXP y) {
  const operation *op = find_operation(as_string(symbol, "operator"));
  x = PROTECT(Rf_isNull(x) ? Rf_allocVector(INTSXP, 0) : x);
  y = PROTECT(Rf_isNull(y) ? Rf_allocVector(INTSXP, 0) : y);
  element_type as = operand_type(op->family, common_type((SEXP[]){x, y}, 2));
  int64_t first = length_of(x), second = length_of(y);
  int64_t length = !first || !second ? 0 : first > second ? first : second;
  SEXP shape = PROTECT(result_shape(x, y, length, op->family));
  device *dev = value_device(array_value(is_array(x) ? x : y));
  SEXP operands = PROTECT(Rf_allocList(2));
  SETCAR(operands, expression_operand(x, as, dev));
  SETCADR(operands, expression_operand(y, as, dev));
  element_type type = op->family == COMPARISON ? TYPE_LOGICAL : as;
  SEXP result =
      array_new(expression_call(Rf_install(op->function), type, length, dev, operands), shape);
  UNPROTECT(4);
  return result;
}
