#include "array/array.h"

#include "array/entries.h"
#include "array/mirror.h"
#include "array/recording.h"
#include "array/saved.h"
#include "array/vector.h"
#include "core/enum.h"
#include "core/queue.h"

static SEXP array_class(void) {
  static SEXP name;
  if (!name) {
    SEXP made = PROTECT(Rf_mkString("cuda_array"));
    Rf_setAttrib(made, R_PackageSymbol, PROTECT(Rf_mkString("cudar")));
    MARK_NOT_MUTABLE(made);
    R_PreserveObject(made);
    name = made;
    UNPROTECT(2);
  }
  return name;
}

bool has_only_our_class(SEXP x) {
  return Rf_getAttrib(x, R_ClassSymbol) == array_class();
}

static bool has_our_class(SEXP x) {
  static const char *classes[] = {"cuda_array", ""};
  return has_only_our_class(x) || Rf_inherits(x, classes[0]) ||
         (Rf_isS4(x) && R_check_class_etc(x, classes) == 0);
}

bool has_other_class(SEXP x) {
  return Rf_isObject(x) && !has_our_class(x);
}

// What holds the value of an array, or NULL for anything else.
static SEXP holder_of(SEXP x) {
  if (!Rf_isObject(x))
    return NULL;
  if (TYPEOF(x) == S4SXP)
    return has_our_class(x) ? shell_holder(x) : NULL;
  SEXP vector = vector_inside(x);
  return vector && has_our_class(x) && !mirror_was_written(vector) ? vector : NULL;
}

bool is_array(SEXP x) {
  return holder_of(x) != NULL;
}

static SEXP array_holder(SEXP x) {
  SEXP holder = holder_of(x);
  if (!holder)
    raise_argument(text("Expected a cuda_array, not %s.", text_describe(x)));
  return holder;
}

// A write or a release must not reach the array that structure() or `attr<-` made this one from.
static SEXP own_holder(SEXP x) {
  SEXP holder = array_holder(x);
  return holder == x || TYPEOF(x) == S4SXP ? holder : vector_detach(x);
}

void warn_recycling(const char *message) {
  package_eval(Rf_lang2(Rf_install("warn_recycling"), PROTECT(Rf_mkString(message))));
  UNPROTECT(1);
}

_Noreturn void no_kernel(const char *message) {
  package_eval(Rf_lang2(Rf_install("no_kernel"), PROTECT(utf8_string(message))));
  Rf_error("no_kernel() returned");
}

static SEXP with_our_class(SEXP x) {
  if (!Rf_isObject(x))
    Rf_setAttrib(x, R_ClassSymbol, array_class());
  return Rf_asS4(x, TRUE, 0);
}

// A date or a time series means more than its numbers, and has methods of its own.
static SEXP as_model(SEXP x) {
  if (has_other_class(x))
    no_kernel(text("The result cannot be both a cuda_array and %s.", text_describe(x)));
  return array_upgraded(x);
}

SEXP array_new(SEXP held, SEXP shape) {
  PROTECT(shape);
  SEXP x = PROTECT(vector_of(held));
  if (TYPEOF(shape) == VECSXP) {
    shape_apply(x, shape);
  } else if (!Rf_isNull(shape)) {
    SHALLOW_DUPLICATE_ATTRIB(x, PROTECT(as_model(shape)));
    UNPROTECT(1);
  }
  x = with_our_class(x);
  UNPROTECT(2);
  return x;
}

void array_inherit(SEXP x, SEXP model) {
  SEXP class = PROTECT(Rf_getAttrib(x, R_ClassSymbol));
  Rf_copyMostAttrib(PROTECT(as_model(model)), x);
  // A subclass outranks the plain class.
  if (class != array_class())
    Rf_setAttrib(x, R_ClassSymbol, class);
  with_our_class(x);
  UNPROTECT(2);
}

SEXP array_upgraded(SEXP x) {
  if (TYPEOF(x) != S4SXP)
    return x;
  SEXP vector = PROTECT(array_new(value_view(array_value(x)), shell_shape(x)));
  Rf_copyMostAttrib(PROTECT(package_eval(Rf_lang2(Rf_install("format_1_model"), x))), vector);
  vector = with_our_class(vector);
  UNPROTECT(2);
  return vector;
}

SEXP array_dim(SEXP x) {
  return TYPEOF(x) == S4SXP ? list_get(shell_shape(x), "dim") : Rf_getAttrib(x, R_DimSymbol);
}

int64_t array_length(SEXP x) {
  return TYPEOF(x) == S4SXP && is_array(x) ? value_of(array_value(x))->length : Rf_xlength(x);
}

static SEXP array_shape(SEXP x) {
  return TYPEOF(x) == S4SXP ? shell_shape(x) : shape_of_vector(x);
}

// R checks no attribute that it reads from a file, and kernels trust them.
static bool shape_fits(SEXP x, const value *held) {
  if (TYPEOF(x) != S4SXP && held->kind != VALUE_RESTORED)
    return dim_fits(array_dim(x), held->length);
  bool fits = shape_is_valid(PROTECT(array_shape(x)), held->length);
  UNPROTECT(1);
  return fits;
}

static bool is_view(SEXP holder) {
  return value_of(holder_value(holder))->kind == VALUE_WINDOW;
}

bool holder_is_freed(SEXP holder) {
  SEXP behind = is_view(holder) ? holder_of(view_array(holder_value(holder))) : holder;
  return !behind || value_of(holder_value(behind))->kind == VALUE_FREED;
}

static SEXP checked_value(SEXP x, SEXP holder) {
  SEXP held = holder_live_value(holder);
  if (!shape_fits(x, value_of(held)))
    raise_handle("This array is damaged: its `dim` or its names do not match its length.");
  return held;
}

SEXP array_value(SEXP x) {
  return checked_value(x, array_holder(x));
}

SEXP array_value_or_null(SEXP x) {
  SEXP holder = holder_of(x);
  return holder ? checked_value(x, holder) : NULL;
}

SEXP array_outline(SEXP x) {
  SEXP holder = holder_of(x);
  return !holder ? NULL : is_view(holder) ? holder_value(holder) : checked_value(x, holder);
}

bool array_is_view(SEXP x) {
  return is_view(array_holder(x));
}

array_part array_behind(SEXP x) {
  SEXP holder = array_holder(x), held = holder_value(holder);
  return is_view(holder) ? (array_part){view_array(held), view_offset(held)} : (array_part){x, 0};
}

// Gives the holder a new value with the same buffer. Returns the old one, if anything still holds
// it.
static SEXP detach_snapshot(SEXP holder, bool collect) {
  SEXP snapshot = PROTECT(holder_value(holder));
  const value *old = value_of(snapshot);
  SEXP own = PROTECT(value_from_buffer(value_contents(snapshot), old->type, old->length));
  SEXP weak = collect ? R_MakeWeakRef(snapshot, R_NilValue, R_NilValue, FALSE) : R_NilValue;
  holder_set(holder, own);
  UNPROTECT(2);
  if (!collect)
    return snapshot;
  PROTECT(weak);
  R_gc();
  UNPROTECT(1);
  return R_WeakRefKey(weak);
}

// The array's address must not change, so it is the snapshot that gets the copy.
static void move_snapshot(SEXP holder) {
  device *dev = value_device(holder_value(holder));
  size_t bytes = value_bytes(holder_value(holder));
  device_enter(dev);
  // A copy costs less than learning whether it is needed, unless there is no room for one.
  SEXP copy = buffer_try_new(dev, bytes);
  if (Rf_isNull(copy)) {
    SEXP snapshot = detach_snapshot(holder, true);
    if (Rf_isNull(snapshot))
      return;
    holder_set(holder, snapshot);
    copy = buffer_new(dev, bytes);
  }
  PROTECT(copy);
  CUdeviceptr from = value_address(holder_value(holder));
  queue_copy(dev->stream, buffer_address(copy), from, bytes);
  value_set_buffer(detach_snapshot(holder, false), copy);
  UNPROTECT(1);
}

void array_prepare_write(SEXP x) {
  SEXP holder = own_holder(x);
  if (is_view(holder)) {
    x = view_array(holder_value(holder));
    holder = own_holder(x);
  }
  SEXP held = checked_value(x, holder);
  if (is_recording)
    record_write(x, holder, false);
  watched_note_change(held);
  if (value_of(held)->kind == VALUE_VIEW) {
    holder_set(holder, value_copy(held));
  } else {
    value_buffer(held);
    if (value_of(held)->shared)
      move_snapshot(holder);
    else
      value_of(held)->bound = 0;
  }
  mirror_outdate(holder);
}

CUdeviceptr array_expose(SEXP x, bool is_written, stream *queue) {
  array_part part = array_behind(x);
  // A reshaped array borrows its memory, which may move. Its own never does.
  if (is_written || value_of(array_value(part.array))->kind == VALUE_VIEW)
    array_prepare_write(x);
  // R's wrapper around a view may just have become an array of its own.
  part = array_behind(x);
  buffer *memory = handle_get(value_buffer(array_value(part.array)), &buffer_kind);
  device *dev = memory->base.device;
  device_enter(dev);
  return buffer_expose(memory, queue ? queue : dev->stream) + part.offset;
}

buffer *array_watch(SEXP x) {
  SEXP behind = array_behind(x).array;
  mirror_watch(array_holder(behind));
  buffer *memory = handle_get(value_buffer(array_value(behind)), &buffer_kind);
  memory->is_watched = true;
  return memory;
}

CUdeviceptr array_read(SEXP x) {
  return value_address(array_value(x));
}

CUdeviceptr array_write(SEXP x) {
  array_prepare_write(x);
  return array_read(x);
}

SEXP r_is_array(SEXP x) {
  return Rf_ScalarLogical(is_array(x));
}

SEXP r_any_array(SEXP list) {
  for (R_xlen_t i = 0; i < XLENGTH(list); i++)
    if (is_array(VECTOR_ELT(list, i)))
      return Rf_ScalarLogical(TRUE);
  return Rf_ScalarLogical(FALSE);
}

static bool is_on_device(SEXP x) {
  return is_array(x) || (Rf_inherits(x, "cuda_factor") && vector_inside(x));
}

// Whether there is an array or a device's factor in the list, or in a list or a data frame in it.
SEXP r_any_on_device(SEXP list) {
  for (R_xlen_t i = 0; i < XLENGTH(list); i++) {
    SEXP x = VECTOR_ELT(list, i);
    bool is_found = is_on_device(x);
    for (R_xlen_t k = 0; !is_found && TYPEOF(x) == VECSXP && k < XLENGTH(x); k++)
      is_found = is_on_device(VECTOR_ELT(x, k));
    if (is_found)
      return Rf_ScalarLogical(TRUE);
  }
  return Rf_ScalarLogical(FALSE);
}

SEXP r_array_shape(SEXP x) {
  return is_array(x) ? array_shape(x) : shape_of_vector(x);
}

SEXP r_array_dim(SEXP x) {
  return array_dim(x);
}

SEXP r_array_upgraded(SEXP x) {
  return array_upgraded(x);
}

SEXP r_array_free(SEXP x) {
  SEXP holder = own_holder(x), held = holder_value(holder);
  if (is_recording)
    record_write(x, holder, true);
  watched_note_change(held);
  if (value_is_writable(held))
    value_release(held);
  holder_set(holder, value_freed(value_of(held)->type, value_of(held)->length));
  mirror_outdate(holder);
  return enum_success();
}

SEXP r_array_is_freed(SEXP x) {
  return Rf_ScalarLogical(holder_is_freed(array_holder(x)));
}
