// Another library's DLPack tensor, held while R copies it to an array.
#include "array/array.h"
#include "core/transfer.h"
#include "foreign/dlpack.h"
#include "foreign/entries.h"

// As many as NumPy allows.
#define MAX_RANK 64

// It has one of the two.
typedef struct {
  handle base;
  dl_managed *managed;
  dl_unversioned *unversioned;
} adopted;

// A copy that was interrupted may still be reading it.
static void release_tensor(handle *base, bool usable) {
  const adopted *self = (adopted *)base;
  if (usable && base->device)
    TRY_DRIVER(base->device, cuStreamSynchronize, (base->device->stream->id));
  if (self->managed && self->managed->deleter)
    self->managed->deleter(self->managed);
  if (self->unversioned && self->unversioned->deleter)
    self->unversioned->deleter(self->unversioned);
}

static const handle_kind tensor_kind = {"tensor", release_tensor};

static SEXP adopt(void *tensor, bool has_version) {
  SEXP x = handle_new(&tensor_kind, sizeof(adopted), NULL);
  adopted *self = handle_get(x, &tensor_kind);
  self->managed = has_version ? tensor : NULL;
  self->unversioned = has_version ? NULL : tensor;
  return x;
}

SEXP tensor_to_array(dl_managed *tensor) {
  if (!tensor)
    raise_argument("The DLPack tensor is NULL.");
  SEXP copier = Rf_install("array_from_tensor");
  return package_eval(Rf_lang2(copier, adopt(tensor, true)));
}

SEXP r_tensor_adopt(SEXP address, SEXP has_version) {
  return adopt((void *)(uintptr_t)Rf_asReal(address), Rf_asLogical(has_version));
}

static bool is_on_host(const dl_tensor *tensor) {
  if (tensor->device_type == DL_CUDA || tensor->device_type == DL_CUDA_MANAGED)
    return false;
  if (tensor->device_type != DL_CPU && tensor->device_type != DL_CUDA_HOST)
    raise_argument(text(
        "The tensor is on neither an NVIDIA GPU nor the CPU: its DLPack device has the type %d.",
        tensor->device_type));
  return true;
}

static const dl_tensor *tensor_of(const adopted *self) {
  return self->managed ? &self->managed->tensor : &self->unversioned->tensor;
}

static uintptr_t first_element(const dl_tensor *tensor) {
  return (uintptr_t)tensor->data + tensor->byte_offset;
}

// CuPy divides a negative stride as if it had no sign. In bytes it wraps round to the right one.
static SEXP strides_of(const dl_tensor *tensor) {
  int64_t size = tensor->bits < 8 ? 1 : tensor->bits / 8;
  int count = tensor->strides ? tensor->rank : 0;
  SEXP x = Rf_allocVector(REALSXP, count);
  for (int i = 0; i < count; i++) {
    int64_t stride = (int64_t)((uint64_t)tensor->strides[i] * (uint64_t)size) / size;
    REAL(x)[i] = (double)stride;
  }
  return x;
}

static SEXP doubles_of(const int64_t *numbers, int count) {
  SEXP x = Rf_allocVector(REALSXP, count);
  for (int i = 0; i < count; i++)
    REAL(x)[i] = (double)numbers[i];
  return x;
}

SEXP r_tensor_describe(SEXP x) {
  foreign_admit();
  adopted *self = handle_get(x, &tensor_kind);
  if (self->managed && self->managed->major != 1)
    raise_argument(
        text("The tensor is of DLPack %u, and cudar reads version 1.", self->managed->major));
  const dl_tensor *tensor = tensor_of(self);
  if (tensor->rank < 0 || tensor->rank > MAX_RANK)
    raise_argument(
        text("The tensor has %d dimensions, and the limit is %d.", tensor->rank, MAX_RANK));
  const char *names[] = {"device", "address", "type", "shape", "strides", "is_on_host", ""};
  SEXP about = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(about, 5, Rf_ScalarLogical(is_on_host(tensor)));
  SEXP where =
      is_on_host(tensor) ? device_to_r(device_current()) : Rf_ScalarInteger(tensor->device_id);
  device *dev = as_device(SET_VECTOR_ELT(about, 0, where));
  device_enter(dev);
  self->base.device = dev;
  SET_VECTOR_ELT(about, 1, Rf_ScalarReal((double)first_element(tensor)));
  SET_VECTOR_ELT(about, 2, doubles_of((int64_t[]){tensor->code, tensor->bits, tensor->lanes}, 3));
  SET_VECTOR_ELT(about, 3, doubles_of(tensor->shape, tensor->rank));
  SET_VECTOR_ELT(about, 4, strides_of(tensor));
  UNPROTECT(1);
  return about;
}

// For a tensor on the host: a raw array of its bytes, starting this many before its first element.
SEXP r_tensor_upload(SEXP x, SEXP before, SEXP bytes) {
  const adopted *self = handle_get(x, &tensor_kind);
  device *dev = self->base.device;
  int64_t count = as_whole(bytes, "bytes", 0, MAX_LENGTH);
  uintptr_t start =
      first_element(tensor_of(self)) - (uintptr_t)as_whole(before, "before", 0, count);
  SEXP held = PROTECT(value_allocate(dev, TYPE_RAW, count));
  CUdeviceptr address = value_address(held);
  transfer_up((transfer){dev->stream, address, TYPE_RAW, TYPE_RAW, count}, (const void *)start);
  SEXP result = array_new(held, shape_none());
  UNPROTECT(1);
  return result;
}
