#include "core/element.h"

#include "core/condition.h"
#include "core/half.h"

#include <limits.h>
#include <math.h>
#include <string.h>

// R's NA is a NaN whose low bits are 1954. A float's NA follows it.
#define NA_PAYLOAD 1954u
#define NA_FLOAT_BITS (0x7fc00000u | NA_PAYLOAD)

static const struct {
  const char *name;
  size_t size;
  int64_t least;
  uint64_t most;
} types[TYPE_NONE] = {
    {"double", 8, 0, 0},
    {"float", 4, 0, 0},
    {"integer", 4, -INT_MAX, INT_MAX},
    {"logical", 4, 0, 1},
    {"raw", 1, 0, UINT8_MAX},
    {"complex", 16, 0, 0},
    {"int64", 8, -INT64_MAX, INT64_MAX},
    {"uint32", 4, 0, UINT32_MAX},
    {"uint64", 8, 0, UINT64_MAX},
    {"int8", 1, INT8_MIN, INT8_MAX},
    {"int16", 2, INT16_MIN, INT16_MAX},
    {"uint16", 2, 0, UINT16_MAX},
    {"bool", 1, 0, 1},
    {"half", 2, 0, 0},
    {"bfloat16", 2, 0, 0},
    {"pair", 16, 0, 0},
};

const char *element_name(element_type type) {
  return types[type].name;
}

size_t element_size(element_type type) {
  return types[type].size;
}

element_type element_find(const char *name) {
  int type = 0;
  while (type < TYPE_NONE && strcmp(types[type].name, name) != 0)
    type++;
  return (element_type)type;
}

element_type as_element_type(SEXP x) {
  element_type type = element_find(as_string(x, "type"));
  if (type >= ARRAY_TYPE_COUNT)
    raise_argument(text("`type` must be \"double\", \"float\", \"integer\", \"logical\", \"raw\", "
                        "\"complex\", \"int64\", \"uint32\" or \"uint64\", not %s.",
                        text_describe(x)));
  return type;
}

element_type as_parameter_type(SEXP x) {
  element_type type = element_find(as_string(x, "type"));
  return type == TYPE_NONE ? as_element_type(x) : type == TYPE_PAIR ? TYPE_DOUBLE : type;
}

element_type element_type_of(SEXP x) {
  switch (TYPEOF(x)) {
  case REALSXP:
    return Rf_inherits(x, "integer64") ? TYPE_INT64 : TYPE_DOUBLE;
  case INTSXP:
    return Rf_isFactor(x) ? TYPE_NONE : TYPE_INTEGER;
  case LGLSXP:
    return TYPE_LOGICAL;
  case RAWSXP:
    return TYPE_RAW;
  case CPLXSXP:
    return TYPE_COMPLEX;
  default:
    return TYPE_NONE;
  }
}

const void *vector_data(SEXP x) {
  return DATAPTR_RO(x);
}

void *vector_writable_data(SEXP x) {
  switch (TYPEOF(x)) {
  case REALSXP:
    return REAL(x);
  case INTSXP:
    return INTEGER(x);
  case LGLSXP:
    return LOGICAL(x);
  case RAWSXP:
    return RAW(x);
  default:
    return COMPLEX(x);
  }
}

element_type element_host_type(element_type type, bool bits) {
  switch (type) {
  case TYPE_INT64:
  case TYPE_UINT64:
    return bits ? type : TYPE_DOUBLE;
  case TYPE_FLOAT:
  case TYPE_UINT32:
  case TYPE_HALF:
  case TYPE_BFLOAT16:
    return TYPE_DOUBLE;
  case TYPE_INT8:
  case TYPE_INT16:
  case TYPE_UINT16:
    return TYPE_INTEGER;
  case TYPE_BOOL:
    return TYPE_LOGICAL;
  default:
    return type;
  }
}

SEXP vector_new(element_type host_type, int64_t length) {
  static const SEXPTYPE storage[ARRAY_TYPE_COUNT] = {
      [TYPE_DOUBLE] = REALSXP,  [TYPE_INTEGER] = INTSXP, [TYPE_LOGICAL] = LGLSXP,
      [TYPE_RAW] = RAWSXP,      [TYPE_INT64] = REALSXP,  [TYPE_UINT64] = REALSXP,
      [TYPE_COMPLEX] = CPLXSXP,
  };
  SEXP x = PROTECT(Rf_allocVector(storage[host_type], (R_xlen_t)length));
  if (host_type == TYPE_INT64 || host_type == TYPE_UINT64)
    Rf_setAttrib(x, R_ClassSymbol, Rf_mkString("integer64"));
  UNPROTECT(1);
  return x;
}

// One element of any real type. `bits` has a whole number exactly, in two's complement.
typedef struct {
  double real;
  uint64_t bits;
  bool is_whole;
} number;

static number from_real(double real) {
  bool whole = real == floor(real) && real >= -0x1p63 && real < 0x1p64;
  uint64_t bits = !whole ? 0 : real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
  return (number){real, bits, whole};
}

static number from_signed(int64_t whole, bool is_na) {
  return is_na ? (number){NA_REAL, 0, false} : (number){(double)whole, (uint64_t)whole, true};
}

static double widen(float narrow) {
  uint32_t bits;
  memcpy(&bits, &narrow, sizeof bits);
  return (bits & 0x7fffffffu) == NA_FLOAT_BITS ? NA_REAL : (double)narrow;
}

static bool narrow(float *to, double wide) {
  uint64_t bits;
  memcpy(&bits, &wide, sizeof bits);
  uint32_t na = NA_FLOAT_BITS;
  *to = (float)wide;
  if (isnan(wide) && (uint32_t)bits == NA_PAYLOAD)
    memcpy(to, &na, sizeof na);
  return !isinf(*to) || isinf(wide);
}

static number load(const void *from, element_type type, int64_t i) {
  switch (type) {
  case TYPE_DOUBLE:
    return from_real(((const double *)from)[i]);
  case TYPE_FLOAT:
    return from_real(widen(((const float *)from)[i]));
  case TYPE_INTEGER:
    return from_signed(((const int *)from)[i], ((const int *)from)[i] == NA_INTEGER);
  case TYPE_LOGICAL:
    return from_signed(((const int *)from)[i] != 0, ((const int *)from)[i] == NA_LOGICAL);
  case TYPE_INT64:
    return from_signed(((const int64_t *)from)[i], ((const int64_t *)from)[i] == INT64_MIN);
  case TYPE_UINT32:
    return from_signed(((const uint32_t *)from)[i], false);
  case TYPE_UINT64:
    return (number){(double)((const uint64_t *)from)[i], ((const uint64_t *)from)[i], true};
  case TYPE_INT8:
    return from_signed(((const int8_t *)from)[i], false);
  case TYPE_INT16:
    return from_signed(((const int16_t *)from)[i], false);
  case TYPE_UINT16:
    return from_signed(((const uint16_t *)from)[i], false);
  case TYPE_HALF:
  case TYPE_BFLOAT16:
    return from_real(half_widen(((const uint16_t *)from)[i], type == TYPE_BFLOAT16));
  case TYPE_BOOL:
    return from_signed(((const uint8_t *)from)[i] != 0, false);
  default:
    return from_signed(((const uint8_t *)from)[i], false);
  }
}

static bool store_whole(void *to, element_type type, int64_t i, number x) {
  bool has_na = type == TYPE_INTEGER || type == TYPE_LOGICAL || type == TYPE_INT64;
  bool fits = x.is_whole &&
              (x.real < 0 ? (int64_t)x.bits >= types[type].least : x.bits <= types[type].most);
  uint64_t bits = fits ? x.bits : has_na ? (uint64_t)1 << (8 * types[type].size - 1) : 0;
  switch (types[type].size) {
  case 1:
    ((uint8_t *)to)[i] = (uint8_t)bits;
    break;
  case 2:
    ((uint16_t *)to)[i] = (uint16_t)bits;
    break;
  case 4:
    ((uint32_t *)to)[i] = (uint32_t)bits;
    break;
  default:
    ((uint64_t *)to)[i] = bits;
  }
  return fits || (has_na && isnan(x.real));
}

static bool store(void *to, element_type type, int64_t i, number x) {
  if (type == TYPE_FLOAT)
    return narrow((float *)to + i, x.real);
  if (type == TYPE_HALF || type == TYPE_BFLOAT16)
    return half_narrow((uint16_t *)to + i, x.real, type == TYPE_BFLOAT16);
  if (type != TYPE_DOUBLE && type != TYPE_COMPLEX)
    return store_whole(to, type, i, x);
  if (type == TYPE_DOUBLE)
    ((double *)to)[i] = x.real;
  else
    ((Rcomplex *)to)[i] = (Rcomplex){.r = x.real, .i = 0};
  return !x.is_whole || fabs(x.real) < 0x1p53 || from_real(x.real).bits == x.bits;
}

int64_t elements_convert(void *to, element_type to_type, const void *from, element_type from_type,
                         int64_t count) {
  // A kernel may have stored any number in a logical array, and R expects only 0, 1 and NA.
  if (to_type == from_type && to_type != TYPE_LOGICAL) {
    memcpy(to, from, (size_t)count * types[to_type].size);
    return -1;
  }
  if (from_type == TYPE_FLOAT && to_type == TYPE_DOUBLE) {
    for (int64_t i = 0; i < count; i++)
      ((double *)to)[i] = widen(((const float *)from)[i]);
    return -1;
  }
  bool narrowing = from_type == TYPE_DOUBLE && to_type == TYPE_FLOAT;
  int64_t first_lost = -1;
  for (int64_t i = count - 1; i >= 0; i--) {
    bool kept = narrowing
                    ? narrow((float *)to + i, ((const double *)from)[i])
                    : from_type != TYPE_COMPLEX && store(to, to_type, i, load(from, from_type, i));
    first_lost = kept ? first_lost : i;
  }
  return first_lost;
}
