// An array as a DLPack tensor.
#include "array/array.h"
#include "core/loan.h"
#include "foreign/dlpack.h"
#include "foreign/entries.h"

typedef struct {
  loan base;
  dl_managed managed;
  dl_unversioned unversioned;
  // The shape, and then the strides.
  int64_t extents[];
} lent_tensor;

static const uint8_t codes[ARRAY_TYPE_COUNT] = {
    [TYPE_DOUBLE] = DL_FLOAT, [TYPE_FLOAT] = DL_FLOAT, [TYPE_INTEGER] = DL_INT,
    [TYPE_LOGICAL] = DL_INT,  [TYPE_RAW] = DL_UINT,    [TYPE_COMPLEX] = DL_COMPLEX,
    [TYPE_INT64] = DL_INT,    [TYPE_UINT32] = DL_UINT, [TYPE_UINT64] = DL_UINT};

static void delete_managed(dl_managed *self) {
  loan_drop(self->context);
}

static void delete_unversioned(dl_unversioned *self) {
  loan_drop(self->context);
}

// Python's own functions, which inst/python/exchange.py passes in.
typedef int (*capsule_test)(void *capsule, const char *name);
typedef void *(*capsule_reader)(void *capsule, const char *name);
static capsule_test capsule_is;
static capsule_reader capsule_address;

// A library that takes the tensor renames its capsule.
static void destroy_capsule(void *capsule) {
  if (capsule_is(capsule, "dltensor_versioned"))
    delete_managed(capsule_address(capsule, "dltensor_versioned"));
  else if (capsule_is(capsule, "dltensor"))
    delete_unversioned(capsule_address(capsule, "dltensor"));
}

// For Python, on any thread: the same tensor for a capsule to hold.
static void *lend_again(dl_managed *managed, int has_version, capsule_test test,
                        capsule_reader reader) {
  capsule_is = test;
  capsule_address = reader;
  lent_tensor *self = managed->context;
  loan_retain(&self->base);
  return has_version ? (void *)managed : (void *)&self->unversioned;
}

// `ready` is from ready_to_lend() in R.
static dl_managed *lend(SEXP ready) {
  SEXP x = list_get(ready, "array");
  CUdeviceptr address = array_expose(x, true, NULL);
  buffer *memory = array_watch(x);
  device *dev = memory->base.device;
  if (array_is_view(x))
    foreign_note(dev);
  // Then it is ready on every stream.
  stream_wait(dev->stream);

  const value *held = value_of(array_outline(x));
  SEXP dim = array_dim(x);
  int rank = Rf_isNull(dim) ? 1 : LENGTH(dim), number = device_number(dev);
  const int *extents = Rf_isNull(dim) ? NULL : INTEGER(dim);
  uint8_t code = Rf_asLogical(list_get(ready, "is_bool")) ? DL_BOOL : codes[held->type];
  lent_tensor *self =
      (lent_tensor *)loan_new(memory, sizeof *self + 2 * (size_t)rank * sizeof(int64_t));
  dl_tensor tensor = {.data = (void *)address,
                      .device_type = number < 0 ? DL_CPU : DL_CUDA,
                      .device_id = number < 0 ? 0 : number,
                      .rank = rank,
                      .code = code,
                      .bits = (uint8_t)(8 * element_size(held->type)),
                      .lanes = 1,
                      .shape = self->extents,
                      .strides = self->extents + rank};
  for (int i = 0; i < rank; i++) {
    tensor.shape[i] = extents ? extents[i] : held->length;
    tensor.strides[i] = i == 0 ? 1 : tensor.strides[i - 1] * tensor.shape[i - 1];
  }
  self->managed = (dl_managed){1, 0, self, delete_managed, 0, tensor};
  self->unversioned = (dl_unversioned){tensor, self, delete_unversioned};
  return &self->managed;
}

dl_managed *tensor_from_array(SEXP x) {
  foreign_admit();
  SEXP quoted = PROTECT(Rf_lang2(Rf_install("quote"), x));
  dl_managed *managed = lend(PROTECT(package_eval(Rf_lang2(Rf_install("ready_to_lend"), quoted))));
  UNPROTECT(2);
  return managed;
}

// The addresses of the tensor, lend_again() and destroy_capsule(). The caller is the first holder.
SEXP r_tensor_lend(SEXP ready) {
  foreign_admit();
  SEXP addresses = PROTECT(Rf_allocVector(REALSXP, 3));
  REAL(addresses)[0] = (double)(uintptr_t)lend(ready);
  REAL(addresses)[1] = (double)(uintptr_t)lend_again;
  REAL(addresses)[2] = (double)(uintptr_t)destroy_capsule;
  UNPROTECT(1);
  return addresses;
}
