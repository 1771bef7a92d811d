// NVTX, by which Nsight shows named ranges. It has no library: a tool names its own in the
// environment, and that one fills in the tables of functions that we hand it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NVTX_CONSTANTS(X) \
  X(NVTX_VERSION, 3) \
  X(NVTX_MESSAGE_TYPE_ASCII, 1) \
  X(NVTX_ETID_CALLBACKS, 1) \
  X(NVTX_ETID_VERSIONINFO, 3) \
  X(NVTX_CB_MODULE_CORE, 1) \
  X(NVTX_CB_MODULE_CUDA, 2) \
  X(NVTX_CB_MODULE_OPENCL, 3) \
  X(NVTX_CB_MODULE_CUDART, 4) \
  X(NVTX_CB_MODULE_CORE2, 5) \
  X(NVTX_CB_MODULE_SYNC, 6) \
  X(NVTX_CBID_CORE_SIZE, 16) \
  X(NVTX_CBID_CUDA_SIZE, 9) \
  X(NVTX_CBID_OPENCL_SIZE, 15) \
  X(NVTX_CBID_CUDART_SIZE, 7) \
  X(NVTX_CBID_CORE2_SIZE, 16) \
  X(NVTX_CBID_SYNC_SIZE, 7) \
  X(NVTX_CBID_CORE2_DomainRangePushEx, 4) \
  X(NVTX_CBID_CORE2_DomainRangePop, 5) \
  X(NVTX_CBID_CORE2_DomainCreateA, 12)

typedef struct {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  uint64_t payload;
  int32_t messageType;
  const char *message;
} nvtx_attributes;

// Loads the tool, the first time. False if there is none, or if it takes no ranges.
bool nvtx_is_attached(void);
// Ranges nest, in the domain "cudar". With no tool these do nothing.
void nvtx_push(const char *name);
void nvtx_pop(void);
