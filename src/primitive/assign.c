// An assignment costs what it changes. Its result takes over the old value's buffer, and the old
// value becomes the result and a patch, which undoes the change if it is ever read.
#include "array/array.h"
#include "array/expression.h"
#include "core/queue.h"
#include "core/recording.h"
#include "primitive/entries.h"
#include "primitive/scatter.h"

// An old value that lives on keeps every later patch. Each counts as at least this much, and once
// they come to half of the array, a copy ends the chain.
#define PATCH_BYTES 65536.0

// A patched value's contents.
enum { LATER_VALUE, PATCH_POSITIONS, PATCH_VALUES, PATCH_PARTS };

static void undo_into(SEXP x, SEXP memory) {
  SEXP patches = R_NilValue;
  PROTECT_INDEX index;
  PROTECT_WITH_INDEX(patches, &index);
  for (; value_of(x)->kind == VALUE_PATCHED; x = VECTOR_ELT(value_contents(x), LATER_VALUE))
    REPROTECT(patches = Rf_cons(value_contents(x), patches), index);
  CUdeviceptr latest = value_address(x), target = buffer_address(memory);
  queue_copy(value_device(x)->stream, target, latest, value_bytes(x));
  for (SEXP each = patches; each != R_NilValue; each = CDR(each))
    scatter(target, VECTOR_ELT(CAR(each), PATCH_POSITIONS), VECTOR_ELT(CAR(each), PATCH_VALUES));
  UNPROTECT(1);
}

static double patch_bytes(SEXP x, SEXP at) {
  size_t each = element_size(value_of(x)->type) + sizeof(int64_t);
  return PATCH_BYTES + (double)value_of(at)->length * (double)each;
}

static bool can_give_buffer(SEXP x, SEXP at) {
  if (value_of(x)->kind != VALUE_STORED || patch_bytes(x, at) > (double)value_bytes(x) / 2)
    return false;
  const buffer *memory = handle_get(value_contents(x), &buffer_kind);
  // A recording must find its inputs as they were, and what has run already.
  bool is_safe = !recording_number || !memory->block;
  return is_safe && !memory->is_exposed;
}

// R's NULL if the assignment is to be made in place.
static SEXP copy_to_change(SEXP x, SEXP at) {
  value *old = value_of(x);
  bool must_copy = !can_give_buffer(x, at);
  if (!must_copy && old->patched_bytes + patch_bytes(x, at) <= (double)value_bytes(x) / 2)
    return R_NilValue;
  SEXP copy = PROTECT(expression_recycled(x, old->length));
  bool is_copied = must_copy || value_store_if_possible(copy);
  UNPROTECT(1);
  if (is_copied)
    return copy;
  // With no room to end the chain, it goes on for as long again.
  old->patched_bytes = 0;
  return R_NilValue;
}

static SEXP assigned_in_copy(SEXP copy, SEXP at, SEXP values) {
  scatter(value_address(PROTECT(copy)), at, values);
  value_of(copy)->may_give_buffer = (double)value_bytes(copy) > 2 * PATCH_BYTES;
  UNPROTECT(1);
  return copy;
}

// The same elements in a value that does not read `x`, which is about to change.
static SEXP apart_from(SEXP x, SEXP part) {
  part = PROTECT(part == x ? value_copy(x) : part);
  if (is_computed(part) && expression_reads_memory(part))
    value_buffer(part);
  UNPROTECT(1);
  return part;
}

static SEXP overwritten_elements(SEXP x, SEXP at) {
  SEXP inside = at;
  if (!node_of(at) || node_of(at)->kind != NODE_LATTICE) {
    SEXP function = Rf_install("index::or_first");
    inside =
        expression_call(function, TYPE_INT64, value_of(at)->length, value_device(x), Rf_list1(at));
  }
  SEXP elements = PROTECT(expression_gather(x, PROTECT(inside)));
  value_buffer(elements);
  UNPROTECT(2);
  return elements;
}

SEXP assigned(SEXP x, SEXP at, SEXP values) {
  SEXP copy = copy_to_change(x, at);
  if (!Rf_isNull(copy))
    return assigned_in_copy(copy, at, values);
  SEXP patch = PROTECT(Rf_allocVector(VECSXP, PATCH_PARTS));
  at = SET_VECTOR_ELT(patch, PATCH_POSITIONS, apart_from(x, at));
  values = PROTECT(apart_from(x, values));
  SET_VECTOR_ELT(patch, PATCH_VALUES, overwritten_elements(x, at));
  value *old = value_of(x);
  SEXP result = value_from_buffer(value_contents(x), old->type, old->length);
  SET_VECTOR_ELT(patch, LATER_VALUE, value_share(result));
  value_of(result)->patched_bytes = old->patched_bytes + patch_bytes(x, at);
  value_of(result)->may_give_buffer = true;
  // The patch undoes any part of the change, so the old value is safe if the launch is cut short.
  R_SetExternalPtrProtected(x, patch);
  old->kind = VALUE_PATCHED;
  old->fill = undo_into;
  old->patched_bytes = 0;
  old->may_give_buffer = false;
  scatter(value_address(result), at, values);
  UNPROTECT(2);
  return result;
}

// The result has this type, and the attributes of `x`.
SEXP r_assign(SEXP x, SEXP at, SEXP values, SEXP type) {
  element_type wanted = as_element_type(type);
  device *dev = value_device(array_value(x));
  SEXP old = PROTECT(expression_operand(x, wanted, dev));
  SEXP same = Rf_install("same");
  if (value_of(old)->type != wanted)
    old = expression_call(same, wanted, value_of(old)->length, dev, Rf_list1(old));
  PROTECT(old);
  SEXP positions = PROTECT(expression_operand(at, TYPE_INT64, dev));
  SEXP result = assigned(old, positions, PROTECT(expression_operand(values, wanted, dev)));
  UNPROTECT(4);
  return array_new(result, x);
}
