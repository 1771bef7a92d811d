#include "core/enum.h"

#include "core/condition.h"
#include "core/entries.h"

SEXP enum_value(enum_id type, int number) {
  const char *name = enum_name(type, number);
  SEXP value = PROTECT(Rf_allocVector(INTSXP, 1));
  INTEGER(value)[0] = number;
  Rf_setAttrib(value, R_NamesSymbol, PROTECT(Rf_mkString(name ? name : UNKNOWN_NAME)));
  SEXP definition = PROTECT(package_class(enum_tables[type].name));
  Rf_setAttrib(value, R_ClassSymbol, R_do_slot(definition, Rf_install("className")));
  value = Rf_asS4(value, TRUE, 0);
  UNPROTECT(3);
  return value;
}

SEXP enum_success(void) {
  static SEXP success;
  if (!success) {
    success = enum_value(ENUM_CUresult, CUDA_SUCCESS);
    R_PreserveObject(success);
    MARK_NOT_MUTABLE(success);
  }
  return success;
}

enum_id as_enum_id(SEXP type_name) {
  enum_id type = enum_find(as_string(type_name, "type"));
  if (type == ENUM_COUNT)
    raise_argument(text("%s is not a CUDA enum.", text_describe(type_name)));
  return type;
}

SEXP r_enum_value(SEXP type, SEXP number) {
  return enum_value(as_enum_id(type), Rf_asInteger(number));
}

SEXP r_enum_values(SEXP type) {
  const enum_table *table = &enum_tables[as_enum_id(type)];
  SEXP numbers = PROTECT(Rf_allocVector(INTSXP, table->count));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, table->count));
  for (int i = 0; i < table->count; i++) {
    INTEGER(numbers)[i] = table->members[i].number;
    SET_STRING_ELT(names, i, Rf_mkChar(table->members[i].name));
  }
  Rf_setAttrib(numbers, R_NamesSymbol, names);
  UNPROTECT(2);
  return numbers;
}
