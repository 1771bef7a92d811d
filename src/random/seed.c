// Seeds from R's generator, and the draws that need nothing else.
#include "array/array.h"
#include "array/expression.h"
#include "core/recording.h"
#include "random/entries.h"

#include <string.h>

// As 8 raw bytes, or as one integer64, which a fused kernel takes bit for bit.
SEXP r_seed_new(SEXP as_number) {
  uint64_t bits = 0;
  if (is_recording)
    return package_eval(Rf_lang2(Rf_install("recorded_seed"), as_number));
  GetRNGstate();
  // Every kind of generator has 16 good bits in a draw, and not all have 32.
  for (int shift = 0; shift < 64; shift += 16)
    bits |= (uint64_t)(unif_rand() * 65536) << shift;
  PutRNGstate();
  SEXP seed = Rf_asLogical(as_number) ? vector_new(TYPE_INT64, 1) : vector_new(TYPE_RAW, 8);
  memcpy(vector_writable_data(seed), &bits, sizeof bits);
  return seed;
}

// `name` is "uniform" or "normal".
SEXP r_draw_standard(SEXP name, SEXP length, SEXP shape, SEXP type) {
  element_type real = as_element_type(type);
  int64_t count = as_whole(length, "n", 0, MAX_LENGTH);
  device *dev = device_current();
  SEXP operands = PROTECT(Rf_list2(expression_positions(dev, count), R_NilValue));
  SEXP seed = PROTECT(r_seed_new(PROTECT(Rf_ScalarLogical(TRUE))));
  SETCADR(operands, expression_operand(seed, TYPE_NONE, dev));
  SEXP function = Rf_install(text("random::%s<%s>", as_string(name, "name"), element_name(real)));
  SEXP draws = expression_call(function, real, count, dev, operands);
  UNPROTECT(3);
  return array_new(draws, shape);
}
