#include "array/array.h"

#include "array/cell.h"
#include "array/copy.h"
#include "array/entries.h"
#include "core/enum.h"

static SEXP cell_slot, shape_slot, array_class;

static void find_symbols(void) {
  if (array_class)
    return;
  cell_slot = Rf_install("cell");
  shape_slot = Rf_install("shape");
  SEXP definition = PROTECT(package_class("cuda_array"));
  array_class = R_do_slot(definition, Rf_install("className"));
  R_PreserveObject(array_class);
  UNPROTECT(1);
}

bool is_array(SEXP x) {
  if (TYPEOF(x) != S4SXP)
    return false;
  find_symbols();
  static const char *classes[] = {"cuda_array", ""};
  return Rf_getAttrib(x, R_ClassSymbol) == array_class || R_check_class_etc(x, classes) == 0;
}

SEXP array_new(SEXP held, SEXP shape) {
  PROTECT(held);
  PROTECT(shape);
  find_symbols();
  SEXP x = PROTECT(Rf_allocS4Object());
  Rf_setAttrib(x, cell_slot, PROTECT(cell_new(held)));
  Rf_setAttrib(x, shape_slot, shape);
  Rf_setAttrib(x, R_ClassSymbol, array_class);
  UNPROTECT(4);
  return x;
}

static SEXP array_cell(SEXP x) {
  if (TYPEOF(x) != S4SXP && Rf_inherits(x, "cuda_array"))
    raise_argument("Code that is not meant for a cuda_array has copied its class to an ordinary "
                   "object. Give that code x[] in place of the array.");
  if (!is_array(x))
    raise_argument(text("Expected a cuda_array, not %s.", text_describe(x)));
  return Rf_getAttrib(x, cell_slot);
}

// Whether R would take them as attributes.
static bool labels_fit(SEXP shape, SEXP dim, int64_t length) {
  SEXP names = list_get(shape, "names"), dimnames = list_get(shape, "dimnames");
  if (!Rf_isNull(names) && !(Rf_isVectorAtomic(names) && XLENGTH(names) <= length))
    return false;
  if (Rf_isNull(dimnames))
    return true;
  if (TYPEOF(dimnames) != VECSXP || TYPEOF(dim) != INTSXP || XLENGTH(dimnames) > XLENGTH(dim))
    return false;
  for (R_xlen_t i = 0; i < XLENGTH(dimnames); i++) {
    SEXP side = VECTOR_ELT(dimnames, i);
    if (Rf_xlength(side) > 0 && !(Rf_isVectorAtomic(side) && XLENGTH(side) == INTEGER(dim)[i]))
      return false;
  }
  return true;
}

// A shape can be changed through `@` or damaged in a file, and kernels trust it.
static bool shape_fits(SEXP shape, const value *held) {
  if (shape == shape_none())
    return true;
  if (TYPEOF(shape) != VECSXP)
    return false;
  SEXP dim = list_get(shape, "dim");
  if (held->kind == VALUE_RESTORED && !labels_fit(shape, dim, held->length))
    return false;
  if (TYPEOF(dim) != INTSXP)
    return Rf_isNull(dim);
  double product = 1;
  for (R_xlen_t i = 0; i < XLENGTH(dim); i++)
    product *= INTEGER(dim)[i] < 0 ? R_NaN : INTEGER(dim)[i];
  return product == (double)held->length;
}

SEXP array_value(SEXP x) {
  SEXP held = cell_value(array_cell(x));
  if (Rf_isNull(held))
    raise_handle("This array has been freed.");
  if (!shape_fits(array_shape(x), value_of(held)))
    raise_handle("This array is damaged: its `dim` or its names do not match its length.");
  return held;
}

SEXP array_shape(SEXP x) {
  find_symbols();
  return Rf_getAttrib(x, shape_slot);
}

// Gives the array a new value with the same buffer. Returns the old one, if anything still holds
// it.
static SEXP detach_snapshot(SEXP x, bool collect) {
  SEXP snapshot = PROTECT(array_value(x));
  const value *old = value_of(snapshot);
  SEXP own = PROTECT(value_from_buffer(value_contents(snapshot), old->type, old->length));
  SEXP weak = collect ? R_MakeWeakRef(snapshot, R_NilValue, R_NilValue, FALSE) : R_NilValue;
  cell_set(array_cell(x), own);
  UNPROTECT(2);
  if (!collect)
    return snapshot;
  PROTECT(weak);
  R_gc();
  UNPROTECT(1);
  return R_WeakRefKey(weak);
}

// The array's address must not change, so it is the snapshot that gets the copy.
static void move_snapshot(SEXP x) {
  device *dev = value_device(array_value(x));
  size_t bytes = value_bytes(array_value(x));
  device_enter(dev);
  // A copy costs less than learning whether it is needed, unless there is no room for one.
  SEXP copy = buffer_try_new(dev, bytes);
  if (Rf_isNull(copy)) {
    SEXP snapshot = detach_snapshot(x, true);
    if (Rf_isNull(snapshot))
      return;
    cell_set(array_cell(x), snapshot);
    copy = buffer_new(dev, bytes);
  }
  PROTECT(copy);
  CUdeviceptr from = array_read(x);
  if (bytes)
    DRIVER(dev, cuMemcpyDtoDAsync, (buffer_address(copy), from, bytes, dev->stream->id));
  value_set_buffer(detach_snapshot(x, false), copy);
  UNPROTECT(1);
}

void array_prepare_write(SEXP x) {
  value *current = value_of(array_value(x));
  if (current->kind == VALUE_VIEW) {
    SEXP copy = PROTECT(value_copy(array_value(x)));
    cell_set(array_cell(x), copy);
    UNPROTECT(1);
    return;
  }
  value_buffer(array_value(x));
  if (current->shared)
    move_snapshot(x);
  else
    current->bound = 0;
}

CUdeviceptr array_read(SEXP x) {
  return value_address(array_value(x));
}

CUdeviceptr array_write(SEXP x) {
  array_prepare_write(x);
  return array_read(x);
}

SEXP r_array_upload(SEXP x, SEXP type, SEXP where) {
  element_type wanted = Rf_isNull(type) ? TYPE_NONE : as_element_type(type);
  SEXP held = PROTECT(value_upload(as_device(where), x, wanted, "`x`"));
  SEXP result = array_new(held, shape_of_vector(x));
  UNPROTECT(1);
  return result;
}

// With `zeroed` false, the elements are uninitialized.
SEXP r_array_allocate(SEXP length, SEXP type, SEXP shape, SEXP where, SEXP zeroed) {
  int64_t count = as_whole(length, "length", 0, MAX_LENGTH);
  element_type element = as_element_type(type);
  device *dev = as_device(where);
  SEXP x = PROTECT(array_new(value_allocate(dev, element, count), shape));
  if (Rf_asLogical(zeroed) && count > 0)
    DRIVER(dev, cuMemsetD8Async, (array_read(x), 0, value_bytes(array_value(x)), dev->stream->id));
  UNPROTECT(1);
  return x;
}

// With `bits`, 64-bit integers come as an integer64.
SEXP r_array_download(SEXP x, SEXP bits) {
  const value *self = value_of(array_value(x));
  element_type host_type = element_host_type(self->type, Rf_asLogical(bits));
  SEXP vector = PROTECT(value_download(array_value(x), host_type, 0, self->length));
  shape_apply(vector, array_shape(x));
  UNPROTECT(1);
  return vector;
}

// Elements from a 0-based position on, with no shape.
SEXP r_array_download_range(SEXP x, SEXP from, SEXP length, SEXP bits) {
  const value *self = value_of(array_value(x));
  int64_t first = as_whole(from, "from", 0, self->length);
  int64_t count = as_whole(length, "length", 0, self->length - first);
  element_type host_type = element_host_type(self->type, Rf_asLogical(bits));
  return value_download(array_value(x), host_type, first, count);
}

SEXP r_array_reshape(SEXP x, SEXP shape) {
  return array_new(value_view(array_value(x)), shape);
}

SEXP r_array_clone(SEXP x) {
  return array_new(value_copy(array_value(x)), array_shape(x));
}

// The array on the current device.
SEXP r_array_move(SEXP x) {
  SEXP source = array_value(x);
  if (value_device(source) == device_current())
    return r_array_reshape(x, array_shape(x));
  return array_new(copy_to_device(source, device_current()), array_shape(x));
}

SEXP r_array_compute(SEXP x) {
  array_read(x);
  return x;
}

SEXP r_array_free(SEXP x) {
  SEXP held = cell_value(array_cell(x));
  if (!Rf_isNull(held) && value_is_writable(held))
    handle_close(value_contents(held));
  cell_set(array_cell(x), R_NilValue);
  return enum_success();
}

SEXP r_array_is_freed(SEXP x) {
  return Rf_ScalarLogical(Rf_isNull(cell_value(array_cell(x))));
}

SEXP r_array_type(SEXP x) {
  return Rf_mkString(element_name(value_of(array_value(x))->type));
}

SEXP r_array_length(SEXP x) {
  return scalar_length(value_of(array_value(x))->length);
}

// Without `place`, NULL for an array that was read from a file and is on no device yet.
SEXP r_array_device(SEXP x, SEXP place) {
  SEXP held = array_value(x);
  const device *dev = Rf_asLogical(place) ? value_device(held) : value_of(held)->device;
  return dev ? device_to_r(dev) : R_NilValue;
}

// NULL for an empty array.
static stream *last_stream(SEXP x) {
  const buffer *memory = handle_get(value_buffer(array_value(x)), &buffer_kind);
  device_enter(memory->base.device);
  return memory->stream;
}

SEXP r_array_is_done(SEXP x) {
  const stream *queue = last_stream(x);
  return Rf_ScalarLogical(!queue || stream_is_done(queue));
}

SEXP r_array_wait(SEXP x) {
  stream *queue = last_stream(x);
  if (queue)
    stream_synchronize(queue);
  return enum_success();
}
