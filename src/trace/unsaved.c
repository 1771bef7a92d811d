// A box whose content is left out when it is saved: to R it is an empty raw vector. A weak
// reference would do that too, but would keep the content for one more collection.
#include "trace/unsaved.h"

#include "trace/entries.h"

#include <R_ext/Altrep.h>

static R_altrep_class_t box_class;

static R_xlen_t no_length(SEXP x) {
  (void)x;
  return 0;
}

static void *no_elements(SEXP x, Rboolean writable) {
  (void)x;
  (void)writable;
  return &box_class;
}

void unsaved_register(DllInfo *dll) {
  if (!R_SEXP(box_class))
    box_class = R_make_altraw_class("cuda_unsaved", "cudar", dll);
  R_set_altrep_Length_method(box_class, no_length);
  R_set_altvec_Dataptr_method(box_class, no_elements);
}

SEXP r_unsaved_box(SEXP content) {
  return R_new_altrep(box_class, content, R_NilValue);
}

// NULL for anything but a box.
SEXP r_unsaved_content(SEXP x) {
  return R_altrep_inherits(x, box_class) ? R_altrep_data1(x) : R_NilValue;
}
