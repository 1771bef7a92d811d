// What cuda_explain() shows of a recording.
#include "trace/entries.h"
#include "trace/tape.h"

static const char *const kind_names[] = {"",         "kernel", "routine", "upload",
                                         "download", "guard",  "step"};

static SEXP name_of(const operation *own) {
  if (own->kind == ROUTINE)
    return Rf_mkString(own->routine.name);
  if (own->kind != LAUNCH)
    return R_NilValue;
  return own->consumer ? Rf_ScalarString(PRINTNAME(own->consumer))
                       : utf8_string(kernel_name(own->detail));
}

static SEXP operation_to_r(const operation *own) {
  const char *names[] = {"kind",   "name", "level",      "elements", "functions",
                         "detail", "site", "is_ordered", ""};
  SEXP about = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(about, 0, Rf_mkString(kind_names[own->kind]));
  SET_VECTOR_ELT(about, 1, name_of(own));
  SET_VECTOR_ELT(about, 2, Rf_ScalarInteger(own->level));
  SET_VECTOR_ELT(about, 3, Rf_ScalarReal((double)own->elements));
  SEXP functions = SET_VECTOR_ELT(about, 4, Rf_allocVector(STRSXP, own->functions.count));
  for (int k = 0; k < own->functions.count; k++)
    SET_STRING_ELT(functions, k, PRINTNAME(own->functions.items[k]));
  SET_VECTOR_ELT(about, 5, own->kind >= GUARD ? own->detail : R_NilValue);
  SET_VECTOR_ELT(about, 6, own->site);
  SET_VECTOR_ELT(about, 7, Rf_ScalarLogical(own->is_ordered));
  UNPROTECT(1);
  return about;
}

// list(operations, bytes), with the bytes of the arena, of what it holds in turn, and of results.
SEXP r_replay_explain(SEXP x) {
  const tape *self = handle_get(x, &tape_kind);
  SEXP about = PROTECT(Rf_mkNamed(VECSXP, (const char *[]){"operations", "bytes", ""}));
  SEXP operations = SET_VECTOR_ELT(about, 0, Rf_allocVector(VECSXP, self->final.operations.count));
  const char *kinds[] = {"arena", "temporaries", "constants", "results", ""};
  double *bytes = REAL(SET_VECTOR_ELT(about, 1, Rf_mkNamed(REALSXP, kinds)));
  bytes[0] = (double)self->final.arena_bytes;
  bytes[1] = bytes[2] = bytes[3] = 0;
  for (int i = 0; i < self->final.operations.count; i++) {
    const operation *own = self->final.operations.items[i];
    SET_VECTOR_ELT(operations, i, operation_to_r(own));
  }
  EACH (variable, each, self->final.variables) {
    int kind = each->place == IN_ARENA ? 1 : each->place == IN_BUFFER ? 2 : 3;
    bool counts = each->kind != INPUT_ARRAY && each->place != IN_ANSWER_SLOT;
    bytes[kind] += counts ? (double)each->bytes : 0;
  }
  UNPROTECT(1);
  return about;
}
