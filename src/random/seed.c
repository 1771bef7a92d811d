// Seeds from R's generator.
#include "core/element.h"
#include "random/entries.h"

#include <string.h>

// As 8 raw bytes, or as one integer64, which a fused kernel takes bit for bit.
SEXP r_seed_new(SEXP as_number) {
  uint64_t bits = 0;
  GetRNGstate();
  // Every kind of generator has 16 good bits in a draw, and not all have 32.
  for (int shift = 0; shift < 64; shift += 16)
    bits |= (uint64_t)(unif_rand() * 65536) << shift;
  PutRNGstate();
  SEXP seed = Rf_asLogical(as_number) ? vector_new(TYPE_INT64, 1) : vector_new(TYPE_RAW, 8);
  memcpy(vector_writable_data(seed), &bits, sizeof bits);
  return seed;
}
