// The nvJitLink functions that we call.
#pragma once

#include "api/driver.h"

typedef struct nvJitLink *nvJitLinkHandle;

// clang-format off
#define NVJITLINK_FUNCTIONS(X) \
  X(nvJitLinkVersion, , (unsigned *major, unsigned *minor)) \
  X(nvJitLinkCreate, , (nvJitLinkHandle *link, uint32_t count, const char **options)) \
  X(nvJitLinkAddData, , (nvJitLinkHandle link, nvJitLinkInputType type, const void *data, \
                         size_t size, const char *name)) \
  X(nvJitLinkComplete, , (nvJitLinkHandle link)) \
  X(nvJitLinkGetLinkedCubinSize, , (nvJitLinkHandle link, size_t *size)) \
  X(nvJitLinkGetLinkedCubin, , (nvJitLinkHandle link, void *cubin)) \
  X(nvJitLinkGetErrorLogSize, , (nvJitLinkHandle link, size_t *size)) \
  X(nvJitLinkGetErrorLog, , (nvJitLinkHandle link, char *log)) \
  X(nvJitLinkGetInfoLogSize, , (nvJitLinkHandle link, size_t *size)) \
  X(nvJitLinkGetInfoLog, , (nvJitLinkHandle link, char *log))
// clang-format on
