// `[` and `[<-` for the usual subscripts: one or two, each left out, a number or a range, or for
// `[` indices that need no check. Both give NULL for any other case, errors included, and
// R/array-subscript.R takes those.
#include "array/array.h"
#include "array/expression.h"
#include "array/types.h"
#include "core/recording.h"
#include "primitive/scatter.h"
#include "verb/entries.h"

// A count of 0 means that the subscript is not a range.
typedef struct {
  int64_t first, count;
  bool was_given;
} range;

typedef struct {
  range rows, columns;
  // The rows of a matrix that has two subscripts, and else 0.
  int64_t height;
} block;

static bool is_consecutive(SEXP x) {
  int chunk[512];
  int64_t next = INTEGER_ELT(x, 0);
  for (R_xlen_t done = 0, count; done < XLENGTH(x); done += count) {
    count = INTEGER_GET_REGION(x, done, 512, chunk);
    for (R_xlen_t i = 0; i < count; i++)
      if (chunk[i] != next++)
        return false;
  }
  return true;
}

// `given` is NULL for a subscript that was left out, and else a list of it.
static range as_range(SEXP given, int64_t extent) {
  if (Rf_isNull(given))
    return (range){0, extent, false};
  SEXP x = VECTOR_ELT(given, 0);
  bool is_number = TYPEOF(x) == INTSXP || (TYPEOF(x) == REALSXP && XLENGTH(x) == 1);
  if (!is_number || Rf_isObject(x) || Rf_isArray(x) || XLENGTH(x) == 0)
    return (range){0};
  // A replay may have other indices.
  if (is_recording && record_sample(x) != x)
    return (range){0};
  double first = TYPEOF(x) == INTSXP ? INTEGER_ELT(x, 0) : REAL_ELT(x, 0);
  bool is_inside = first >= 1 && first + (double)XLENGTH(x) - 1 <= (double)extent;
  if (!is_inside || (XLENGTH(x) > 1 && !is_consecutive(x)))
    return (range){0};
  return (range){(int64_t)first - 1, XLENGTH(x), true};
}

static block as_block(SEXP x, SEXP count, SEXP i, SEXP j) {
  int subscripts = Rf_asInteger(count), rank = Rf_length(Rf_getAttrib(x, R_DimSymbol));
  if (!is_plain_numbers(x) || rank == 1)
    return (block){.height = 0};
  if (subscripts == 1 && !Rf_isNull(i))
    return (block){as_range(i, XLENGTH(x)), {0, 1, true}, 0};
  if (subscripts != 2 || rank != 2)
    return (block){.height = 0};
  const int *dim = INTEGER(Rf_getAttrib(x, R_DimSymbol));
  return (block){as_range(i, dim[0]), as_range(j, dim[1]), dim[0]};
}

static int64_t block_length(block self) {
  return self.rows.count * self.columns.count;
}

static int64_t block_start(block self) {
  return self.rows.first + self.columns.first * self.height;
}

static SEXP block_positions(block self, device *dev) {
  lattice places = {block_start(self), self.rows.count > 1 ? 1 : self.height, 0, self.height};
  if (self.rows.count > 1 && self.rows.count < self.height && self.columns.count > 1)
    places.rows = self.rows.count;
  return expression_lattice(dev, block_length(self), places);
}

static SEXP labels_in(SEXP labels, range part) {
  if (Rf_xlength(labels) == 0)
    return R_NilValue;
  if (part.count == XLENGTH(labels) && Rf_isNull(Rf_getAttrib(labels, R_NamesSymbol)))
    return labels;
  SEXP strings = PROTECT(Rf_coerceVector(labels, STRSXP));
  SEXP kept = PROTECT(Rf_allocVector(STRSXP, part.count));
  for (R_xlen_t i = 0; i < part.count; i++)
    SET_STRING_ELT(kept, i,
                   part.first + i < XLENGTH(strings) ? STRING_ELT(strings, part.first + i)
                                                     : NA_STRING);
  UNPROTECT(2);
  return kept;
}

static void label_block(SEXP result, SEXP x, block chosen, bool drops) {
  if (!chosen.height) {
    Rf_setAttrib(result, R_NamesSymbol, labels_in(Rf_getAttrib(x, R_NamesSymbol), chosen.rows));
    return;
  }
  SEXP dimnames = Rf_getAttrib(x, R_DimNamesSymbol);
  const range parts[] = {chosen.rows, chosen.columns};
  bool is_matrix = !drops || (chosen.rows.count > 1 && chosen.columns.count > 1);
  if (is_matrix) {
    shape_apply(result, PROTECT(shape_of_matrix(chosen.rows.count, chosen.columns.count)));
    UNPROTECT(1);
  }
  if (Rf_length(dimnames) != 2)
    return;
  SEXP kept = PROTECT(Rf_shallow_duplicate(dimnames));
  for (int k = 0; k < 2; k++)
    SET_VECTOR_ELT(kept, k, labels_in(VECTOR_ELT(dimnames, k), parts[k]));
  // One element keeps a name only if it has just one.
  bool is_ambiguous = block_length(chosen) == 1 && !Rf_isNull(VECTOR_ELT(kept, 0)) &&
                      !Rf_isNull(VECTOR_ELT(kept, 1));
  bool side = block_length(chosen) == 1 ? Rf_isNull(VECTOR_ELT(kept, 0)) : chosen.rows.count == 1;
  if (is_matrix)
    Rf_setAttrib(result, R_DimNamesSymbol, kept);
  else if (!is_ambiguous)
    Rf_setAttrib(result, R_NamesSymbol, VECTOR_ELT(kept, side));
  UNPROTECT(1);
}

static SEXP gathered_block(SEXP source, block chosen) {
  SEXP part = expression_gather(source, PROTECT(block_positions(chosen, value_device(source))));
  UNPROTECT(1);
  return part;
}

// A pending value is computed only there.
static SEXP one_element(SEXP x, block chosen) {
  element_type host_type = element_host_type(value_of(x)->type, false);
  if (!node_of(x))
    return value_download(x, host_type, block_start(chosen), 1);
  return value_download(gathered_block(x, chosen), host_type, 0, 1);
}

// NULL unless `i` is a vector on the device that is known to stay inside `x`, which has no names.
static SEXP extract_bounded(SEXP x, SEXP i) {
  SEXP indices = TYPEOF(i) == INTSXP && TYPEOF(x) != S4SXP ? array_value_or_null(i) : NULL;
  int64_t bound = indices ? value_of(value_source(indices))->bound : 0;
  if (bound == 0 || bound > XLENGTH(x) || XLENGTH(i) < 2 || Rf_isArray(i) ||
      Rf_length(array_dim(x)) == 1 || !Rf_isNull(Rf_getAttrib(x, R_NamesSymbol)))
    return R_NilValue;
  SEXP source = PROTECT(value_share(array_value(x)));
  device *dev = value_device(source);
  SEXP operands = PROTECT(Rf_list1(expression_operand(i, TYPE_NONE, dev)));
  SEXP function = Rf_install("index::from_index");
  SEXP at = PROTECT(expression_call(function, TYPE_INT64, XLENGTH(i), dev, operands));
  SEXP result = expression_gather(source, at);
  UNPROTECT(3);
  return array_new(result, shape_none());
}

// `count` is the number of subscripts.
SEXP r_extract_ranges(SEXP x, SEXP count, SEXP i, SEXP j, SEXP drop) {
  block chosen = as_block(x, count, i, j);
  bool drops = as_flag(drop, "drop");
  if (!block_length(chosen))
    return Rf_asInteger(count) == 1 && !Rf_isNull(i) ? extract_bounded(x, VECTOR_ELT(i, 0))
                                                     : R_NilValue;
  bool is_one =
      drops && block_length(chosen) == 1 && chosen.rows.was_given && chosen.columns.was_given;
  SEXP source = PROTECT((is_one ? value_source : value_share)(array_value(x)));
  SEXP result = PROTECT(is_one ? one_element(source, chosen)
                               : array_new(gathered_block(source, chosen), shape_none()));
  label_block(result, x, chosen, drops);
  UNPROTECT(2);
  return result;
}

SEXP r_assign_ranges(SEXP x, SEXP count, SEXP i, SEXP j, SEXP given) {
  block chosen = as_block(x, count, i, j);
  if (!block_length(chosen) || !is_plain_numbers(given) ||
      (XLENGTH(given) != 1 && XLENGTH(given) != block_length(chosen)))
    return R_NilValue;
  element_type type = common_type((SEXP[]){x, given}, 2);
  if (type != value_of(array_value(x))->type)
    return R_NilValue;
  SEXP old = PROTECT(value_share(array_value(x)));
  device *dev = value_device(old);
  SEXP values = PROTECT(expression_operand(given, type, dev));
  SEXP result = assigned(old, PROTECT(block_positions(chosen, dev)), values);
  UNPROTECT(3);
  return array_new(result, x);
}
