// The names of work in a profile, and of the calls behind it.
#include "core/entries.h"
#include "core/profile.h"

#include <R_ext/Utils.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_NAME 200

// R never frees a symbol, and keeps one for each name.
const char *lasting_name(const char *name) {
  char cut[LONGEST_NAME + 1];
  snprintf(cut, sizeof cut, "%s", *name ? name : "?");
  return CHAR(PRINTNAME(Rf_install(cut)));
}

static bool skip(const char **name, const char *prefix) {
  bool has_it = strncmp(*name, prefix, strlen(prefix)) == 0;
  *name += has_it ? strlen(prefix) : 0;
  return has_it;
}

// generated_name() in R/array-generate.R spells "f(a, b)" as f_of_a_and_b.
const char *profile_kernel_name(const char *name) {
  if (!skip(&name, "cudar::") || !(skip(&name, "fused::") || skip(&name, "translated::")))
    return lasting_name(name);
  char spelt[LONGEST_NAME + 3] = "", *next = spelt;
  bool has_operations = false;
  while (*name && next < spelt + LONGEST_NAME) {
    if (!has_operations && skip(&name, "_of_")) {
      has_operations = true;
      *next++ = '(';
    } else if (has_operations && skip(&name, "_and_")) {
      *next++ = ',';
      *next++ = ' ';
    } else {
      *next++ = *name++;
    }
  }
  *next = has_operations ? ')' : '\0';
  return lasting_name(spelt);
}

SEXP r_profile_kernel_name(SEXP name) {
  return utf8_string(profile_kernel_name(as_string(name, "name")));
}

static SEXP placeholder(SEXP x) {
  SEXP classes = Rf_getAttrib(x, R_ClassSymbol);
  const char *kind = Rf_isFunction(x)     ? "function"
                     : Rf_length(classes) ? CHAR(STRING_ELT(classes, 0))
                                          : Rf_type2char(TYPEOF(x));
  return Rf_install(text("<%.100s>", kind));
}

// do.call() and some generics put values in a call. To keep one would hold its memory, and to
// compare or deparse an array would download it. So each gives way to a symbol such as `<list>`.
SEXP r_call_without_data(SEXP x) {
  if (Rf_isNull(x) || Rf_isSymbol(x))
    return x;
  if (Rf_isVectorAtomic(x) && !ALTREP(x) && !Rf_isObject(x) && XLENGTH(x) == 1)
    return x;
  if (TYPEOF(x) != LANGSXP && TYPEOF(x) != LISTSXP)
    return placeholder(x);
  R_CheckStack();
  SEXP first = PROTECT(r_call_without_data(CAR(x)));
  SEXP copy = PROTECT(TYPEOF(x) == LANGSXP ? Rf_lang1(first) : Rf_list1(first)), last = copy;
  SET_TAG(copy, TAG(x));
  for (x = CDR(x); !Rf_isNull(x); x = CDR(x)) {
    last = SETCDR(last, Rf_list1(r_call_without_data(CAR(x))));
    SET_TAG(last, TAG(x));
  }
  UNPROTECT(2);
  return copy;
}
