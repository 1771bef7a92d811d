#include "api/nvtx.h"

#include "api/enums.h"
#include "api/system.h"

#include <stdlib.h>
#include <string.h>

enum { NVTX_CONSTANTS(ENUM_MEMBER) };

typedef void (*callback)(void);

// A tool may ask for any module, though we call only three functions of one.
static const unsigned module_sizes[] = {[NVTX_CB_MODULE_CORE] = NVTX_CBID_CORE_SIZE,
                                        [NVTX_CB_MODULE_CUDA] = NVTX_CBID_CUDA_SIZE,
                                        [NVTX_CB_MODULE_OPENCL] = NVTX_CBID_OPENCL_SIZE,
                                        [NVTX_CB_MODULE_CUDART] = NVTX_CBID_CUDART_SIZE,
                                        [NVTX_CB_MODULE_CORE2] = NVTX_CBID_CORE2_SIZE,
                                        [NVTX_CB_MODULE_SYNC] = NVTX_CBID_SYNC_SIZE};

#define MODULES (sizeof module_sizes / sizeof *module_sizes)
#define LARGEST_MODULE NVTX_CBID_CORE_SIZE

static callback callbacks[MODULES][LARGEST_MODULE];
static void *domain;

#define CALLBACK(name) callbacks[NVTX_CB_MODULE_CORE2][NVTX_CBID_CORE2_##name]

// A table has the places of a module's functions, between two null pointers.
static int module_table(unsigned module, callback ***table, unsigned *size) {
  static callback *places[MODULES][LARGEST_MODULE + 1];
  if (module >= MODULES || !module_sizes[module])
    return 0;
  for (unsigned id = 1; id < module_sizes[module]; id++)
    places[module][id] = &callbacks[module][id];
  if (table)
    *table = places[module];
  if (size)
    *size = module_sizes[module];
  return 1;
}

static void ignore_version(uint32_t version) {
  (void)version;
}

static const void *export_table(uint32_t id) {
  static const struct {
    size_t size;
    int (*module_table)(unsigned module, callback ***table, unsigned *size);
  } modules = {sizeof modules, module_table};
  static const struct {
    size_t size;
    uint32_t version, reserved;
    void (*take_tool_version)(uint32_t version);
  } versions = {sizeof versions, NVTX_VERSION, 0, ignore_version};
  if (id == NVTX_ETID_CALLBACKS)
    return &modules;
  return id == NVTX_ETID_VERSIONINFO ? &versions : NULL;
}

static bool attach(void) {
  const char *path = getenv("NVTX_INJECTION64_PATH");
  void *tool = path && *path ? system_open(path) : NULL;
  void *entry = tool ? system_symbol(tool, "InitializeInjectionNvtx2") : NULL;
  int (*initialize)(const void *(*export_table)(uint32_t id));
  memcpy(&initialize, &entry, sizeof entry);
  if (!entry || !initialize(export_table))
    return false;
  if (!CALLBACK(DomainCreateA) || !CALLBACK(DomainRangePushEx) || !CALLBACK(DomainRangePop))
    return false;
  domain = ((void *(*)(const char *))CALLBACK(DomainCreateA))("cudar");
  return true;
}

bool nvtx_is_attached(void) {
  static bool was_tried, is_attached;
  if (!was_tried) {
    was_tried = true;
    is_attached = attach();
  }
  return is_attached;
}

void nvtx_push(const char *name) {
  nvtx_attributes range = {NVTX_VERSION, sizeof range, .messageType = NVTX_MESSAGE_TYPE_ASCII,
                           .message = name};
  if (nvtx_is_attached())
    ((int (*)(void *, const nvtx_attributes *))CALLBACK(DomainRangePushEx))(domain, &range);
}

void nvtx_pop(void) {
  if (nvtx_is_attached())
    ((int (*)(void *))CALLBACK(DomainRangePop))(domain);
}
