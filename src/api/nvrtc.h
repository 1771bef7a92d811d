// The NVRTC functions that we call.
#pragma once

#include "api/driver.h"

typedef struct _nvrtcProgram *nvrtcProgram;

// clang-format off
#define NVRTC_FUNCTIONS(X) \
  X(nvrtcVersion, , (int *major, int *minor)) \
  X(nvrtcGetNumSupportedArchs, , (int *count)) \
  X(nvrtcGetSupportedArchs, , (int *architectures)) \
  X(nvrtcCreateProgram, , (nvrtcProgram *program, const char *source, const char *name, int count, \
                           const char *const *headers, const char *const *header_names)) \
  X(nvrtcDestroyProgram, , (nvrtcProgram *program)) \
  X(nvrtcAddNameExpression, , (nvrtcProgram program, const char *expression)) \
  X(nvrtcCompileProgram, , (nvrtcProgram program, int count, const char *const *options)) \
  X(nvrtcGetLoweredName, , (nvrtcProgram program, const char *expression, const char **symbol)) \
  X(nvrtcGetProgramLogSize, , (nvrtcProgram program, size_t *size)) \
  X(nvrtcGetProgramLog, , (nvrtcProgram program, char *log)) \
  X(nvrtcGetPTXSize, , (nvrtcProgram program, size_t *size)) \
  X(nvrtcGetPTX, , (nvrtcProgram program, char *ptx)) \
  X(nvrtcGetCUBINSize, , (nvrtcProgram program, size_t *size)) \
  X(nvrtcGetCUBIN, , (nvrtcProgram program, char *cubin)) \
  X(nvrtcGetLTOIRSize, , (nvrtcProgram program, size_t *size)) \
  X(nvrtcGetLTOIR, , (nvrtcProgram program, char *ltoir))
// clang-format on
