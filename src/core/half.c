#include "core/half.h"

#include <R_ext/Arith.h>
#include <math.h>

#define SIGN 0x8000u

typedef struct {
  int digits, bias;
  // An NA is a quiet NaN with the low bits of R's.
  unsigned infinity, na;
} format;

static format format_of(bool is_brain) {
  return is_brain ? (format){7, 127, 0x7f80, 0x7fe2} : (format){10, 15, 0x7c00, 0x7fa2};
}

double half_widen(uint16_t bits, bool is_brain) {
  format own = format_of(is_brain);
  unsigned size = bits & ~SIGN, one = 1u << own.digits;
  if (size > own.infinity)
    return size == own.na ? NA_REAL : R_NaN;
  int exponent = (int)(size / one);
  double wide = size == own.infinity ? R_PosInf
                                     : ldexp(exponent ? size % one + one : size,
                                             (exponent ? exponent : 1) - own.bias - own.digits);
  return bits & SIGN ? -wide : wide;
}

bool half_narrow(uint16_t *to, double wide, bool is_brain) {
  format own = format_of(is_brain);
  if (isnan(wide)) {
    *to = (uint16_t)(R_IsNA(wide) ? own.na : ~SIGN);
    return true;
  }
  double size = fabs(wide), bits = own.infinity;
  if (isfinite(size)) {
    int least = 1 - own.bias, exponent = size < ldexp(1, least) ? least : ilogb(size);
    // The leading digit, and any carry, add to the exponent.
    bits = ldexp(exponent - least, own.digits) + rint(ldexp(size, own.digits - exponent));
  }
  *to = (uint16_t)((unsigned)fmin(bits, own.infinity) | (signbit(wide) ? SIGN : 0));
  return bits < own.infinity || isinf(wide);
}
