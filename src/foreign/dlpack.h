// DLPack's structs, as its version 1 lays them out, and their older form with no version.
#pragma once

#include "core/device.h"

enum { DL_CPU = 1, DL_CUDA = 2, DL_CUDA_HOST = 3, DL_CUDA_MANAGED = 13 };
enum { DL_INT = 0, DL_UINT = 1, DL_FLOAT = 2, DL_COMPLEX = 5, DL_BOOL = 6 };

typedef struct {
  void *data;
  int32_t device_type, device_id, rank;
  uint8_t code, bits;
  uint16_t lanes;
  // Strides count elements. With none, the last index runs fastest.
  int64_t *shape, *strides;
  uint64_t byte_offset;
} dl_tensor;

typedef struct DLManagedTensorVersioned {
  uint32_t major, minor;
  void *context;
  void (*deleter)(struct DLManagedTensorVersioned *self);
  uint64_t flags;
  dl_tensor tensor;
} dl_managed;

typedef struct dl_unversioned {
  dl_tensor tensor;
  void *context;
  void (*deleter)(struct dl_unversioned *self);
} dl_unversioned;

dl_managed *tensor_from_array(SEXP x);
SEXP tensor_to_array(dl_managed *tensor);

// Comes before another library gets an address: no recording or graph could follow what it does.
void foreign_admit(void);
// Comes once it may keep the address, and write there.
void foreign_note(const device *dev);
