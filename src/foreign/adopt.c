// Another library's DLPack tensor, held while R copies it to an array.
#include "core/stream.h"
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
  return package_eval(Rf_lang2(Rf_install("array_from_tensor"), adopt(tensor, true)));
}

SEXP r_tensor_adopt(SEXP address, SEXP has_version) {
  return adopt((void *)(uintptr_t)Rf_asReal(address), Rf_asLogical(has_version));
}

static SEXP device_of_tensor(const dl_tensor *tensor) {
  if (tensor->device_type == DL_CUDA || tensor->device_type == DL_CUDA_MANAGED)
    return Rf_ScalarInteger(tensor->device_id);
  if (tensor->device_type != DL_CPU || foreign_device_number(device_current()) >= 0)
    raise_argument(text("The tensor is not on an NVIDIA GPU: its DLPack device has the type %d.",
                        tensor->device_type));
  return Rf_mkString("emulator");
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
  const dl_tensor *tensor = self->managed ? &self->managed->tensor : &self->unversioned->tensor;
  if (tensor->rank < 0 || tensor->rank > MAX_RANK)
    raise_argument(
        text("The tensor has %d dimensions, and the limit is %d.", tensor->rank, MAX_RANK));
  const char *names[] = {"device", "address", "type", "shape", "strides", ""};
  SEXP about = PROTECT(Rf_mkNamed(VECSXP, names));
  device *dev = as_device(SET_VECTOR_ELT(about, 0, device_of_tensor(tensor)));
  device_enter(dev);
  self->base.device = dev;
  SET_VECTOR_ELT(about, 1, Rf_ScalarReal((double)((uintptr_t)tensor->data + tensor->byte_offset)));
  SET_VECTOR_ELT(about, 2, doubles_of((int64_t[]){tensor->code, tensor->bits, tensor->lanes}, 3));
  SET_VECTOR_ELT(about, 3, doubles_of(tensor->shape, tensor->rank));
  if (tensor->strides)
    SET_VECTOR_ELT(about, 4, doubles_of(tensor->strides, tensor->rank));
  UNPROTECT(1);
  return about;
}
