// An emulated module is a shared object. Its image is a header line with the size, then its bytes.
#include "api/system.h"
#include "core/r.h"
#include "emulator/emulator.h"

#include <stdlib.h>
#include <string.h>

#define IMAGE_HEADER "cudar emulator image "

struct CUfunc_st {
  const emulator_kernel *kernel;
  emulator_runtime *runtime;
  emulator_runtime_2 *runtime_2;
  int shared_limit;
  bool is_deferred;
};

struct CUmod_st {
  void *library;
  const emulator_unit *units;
  unsigned count;
  struct CUfunc_st functions[];
};

static const char *temporary_folder(void) {
  SEXP folder = PROTECT(package_eval(Rf_lang2(Rf_install("tempdir"), Rf_ScalarLogical(TRUE))));
  const char *path = text("%s", as_strings(folder)[0]);
  UNPROTECT(1);
  return path;
}

static CUresult load(CUmodule *module, const void *image, unsigned option_count,
                     CUjit_option *options, void **values) {
  if (strncmp(image, IMAGE_HEADER, strlen(IMAGE_HEADER)) != 0)
    return emulator_fail(CUDA_ERROR_NOT_SUPPORTED,
                         "The emulator cannot run PTX, cubin or fatbin. Give it the CUDA source.");
  char *line_end;
  size_t size = strtoul((const char *)image + strlen(IMAGE_HEADER), &line_end, 10);
  const char *folder = temporary_folder();
  int write_error;
  void *library = system_open_bytes(line_end + 1, size, folder, &write_error);
  if (write_error)
    return emulator_fail(CUDA_ERROR_OPERATING_SYSTEM,
                         "The emulator cannot write to R's temporary folder, %s: %s.\nMake room "
                         "there, or set TMPDIR to another folder and restart R.",
                         folder, strerror(write_error));
  if (!library)
    return emulator_fail(CUDA_ERROR_INVALID_IMAGE, "The emulator could not load its code: %s.",
                         system_open_error());
  const emulator_unit *const *first = system_symbol(library, "cudar_units");
  const emulator_unit *units = first ? *first : NULL;
  emulator_runtime *runtime = system_symbol(library, "cudar_runtime");
  static emulator_runtime_2 unread;
  emulator_runtime_2 *runtime_2 = system_symbol(library, "cudar_runtime_2");
  unsigned count = 0;
  for (const emulator_unit *unit = units; unit; unit = unit->next)
    for (const emulator_kernel *each = unit->kernels; each->name; each++)
      count++;
  *module = malloc(sizeof **module + count * sizeof(struct CUfunc_st));
  if (!*module) {
    system_close(library);
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  **module = (struct CUmod_st){library, units, count};
  CUfunction next = (*module)->functions;
  for (const emulator_unit *unit = units; unit; unit = unit->next)
    for (const emulator_kernel *each = unit->kernels; each->name; each++)
      *next++ = (struct CUfunc_st){each, runtime, runtime_2 ? runtime_2 : &unread,
                                   DEFAULT_SHARED_BYTES, false};
  return CUDA_SUCCESS;
}

static CUresult unload(CUmodule module) {
  emulator_disturb();
  system_close(module->library);
  free(module);
  return CUDA_SUCCESS;
}

static CUresult function_count(unsigned *count, CUmodule module) {
  *count = module->count;
  return CUDA_SUCCESS;
}

static CUresult list_functions(CUfunction *functions, unsigned count, CUmodule module) {
  for (unsigned i = 0; i < count; i++)
    functions[i] = &module->functions[i];
  return CUDA_SUCCESS;
}

static CUresult find_function(CUfunction *function, CUmodule module, const char *name) {
  for (unsigned i = 0; i < module->count; i++) {
    *function = &module->functions[i];
    if (strcmp((*function)->kernel->name, name) == 0)
      return CUDA_SUCCESS;
  }
  return CUDA_ERROR_NOT_FOUND;
}

static CUresult find_variable(CUdeviceptr *address, size_t *bytes, CUmodule module,
                              const char *name) {
  for (const emulator_unit *unit = module->units; unit; unit = unit->next) {
    for (const emulator_variable *each = unit->variables; each->name; each++) {
      if (each->address && strcmp(each->name, name) == 0) {
        *address = (CUdeviceptr)each->address;
        *bytes = each->bytes;
        return CUDA_SUCCESS;
      }
    }
  }
  return CUDA_ERROR_NOT_FOUND;
}

static CUresult function_name(const char **name, CUfunction function) {
  *name = function->kernel->name;
  return CUDA_SUCCESS;
}

static CUresult parameter_info(CUfunction function, size_t index, size_t *offset, size_t *size) {
  if (index >= function->kernel->parameter_count)
    return CUDA_ERROR_INVALID_VALUE;
  *offset = 0;
  *size = function->kernel->parameter_sizes[index];
  return CUDA_SUCCESS;
}

// Zeros if the kernel has no __cluster_dims__.
static const unsigned *required_cluster(CUfunction function) {
  static const unsigned none[3];
  const emulator_cluster *each = function->runtime_2->required_clusters;
  while (each && each->run != function->kernel->run)
    each = each->next;
  return each ? each->blocks : none;
}

static CUresult attribute_get(int *value, CUfunction_attribute attribute, CUfunction function) {
  unsigned axis = (unsigned)attribute - CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH;
  *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? function->kernel->max_threads
           : attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ? function->shared_limit
           : axis < 3 ? (int)required_cluster(function)[axis]
                      : 0;
  return CUDA_SUCCESS;
}

static CUresult attribute_set(CUfunction function, CUfunction_attribute attribute, int value) {
  if (attribute == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED)
    return CUDA_SUCCESS;
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value > MAX_SHARED_BYTES)
    return CUDA_ERROR_INVALID_VALUE;
  function->shared_limit = value;
  return CUDA_SUCCESS;
}

static CUresult best_block(int *grid, int *block, CUfunction function, CUoccupancyB2DSize shared_of,
                           size_t shared, int limit) {
  *grid = 1;
  *block = function->kernel->max_threads;
  return CUDA_SUCCESS;
}

// Blocks run one at a time.
static CUresult resident_blocks(int *blocks, CUfunction function, int block, size_t shared) {
  *blocks = 1;
  return CUDA_SUCCESS;
}

void emulator_defer(CUfunction function) {
  function->is_deferred = true;
}

static bool settle_cluster(emulated_launch *what, const unsigned *required) {
  double blocks = 1;
  for (int i = 0; i < 3; i++) {
    unsigned *extent = &what->cluster[i];
    *extent = *extent ? *extent : required[i] ? required[i] : 1;
    if (what->grid[i] % *extent || (required[i] && required[i] != *extent))
      return false;
    blocks *= *extent;
  }
  return blocks <= MAX_CLUSTER_BLOCKS;
}

CUresult launch_complete(emulated_launch *what, CUfunction function) {
  const unsigned *grid = what->grid, *block = what->block;
  double threads = (double)block[0] * block[1] * block[2];
  if (threads < 1 || threads > function->kernel->max_threads || block[2] > MAX_BLOCK_DEPTH ||
      !grid[0] || !grid[1] || !grid[2] || grid[1] > MAX_GRID_HEIGHT || grid[2] > MAX_GRID_HEIGHT ||
      what->shared_bytes > (size_t)function->shared_limit)
    return CUDA_ERROR_INVALID_VALUE;
  if (what->cooperative && (grid[0] | grid[1] | grid[2]) > 1)
    return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
  if (!settle_cluster(what, required_cluster(function)))
    return CUDA_ERROR_INVALID_CLUSTER_SIZE;
  what->kernel = function->kernel;
  what->runtime = function->runtime;
  what->runtime_2 = function->runtime_2;
  what->is_deferred = function->is_deferred;
  return CUDA_SUCCESS;
}

static CUresult start(CUfunction function, emulated_launch what, CUstream stream) {
  CUresult status = launch_complete(&what, function);
  if (status != CUDA_SUCCESS)
    return status;
  return stream->graph ? graph_add_launch(stream->graph, what) : emulator_run(what);
}

#define LAUNCH_OF_ARGUMENTS \
  .parameters = parameters, .shared_bytes = shared, .grid = {grid_x, grid_y, grid_z}, \
  .block = {block_x, block_y, block_z}

static CUresult launch(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                       unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                       CUstream stream, void **parameters, void **extra) {
  return start(function, (emulated_launch){LAUNCH_OF_ARGUMENTS}, stream);
}

static CUresult launch_together(CUfunction function, unsigned grid_x, unsigned grid_y,
                                unsigned grid_z, unsigned block_x, unsigned block_y,
                                unsigned block_z, unsigned shared, CUstream stream,
                                void **parameters) {
  return start(function, (emulated_launch){LAUNCH_OF_ARGUMENTS, .cooperative = true}, stream);
}

static CUresult launch_configured(const CUlaunchConfig *config, CUfunction function,
                                  void **parameters, void **extra) {
  emulated_launch what = {.parameters = parameters,
                          .shared_bytes = config->sharedMemBytes,
                          .grid = {config->gridDimX, config->gridDimY, config->gridDimZ},
                          .block = {config->blockDimX, config->blockDimY, config->blockDimZ}};
  for (unsigned i = 0; i < config->numAttrs; i++) {
    const CUlaunchAttribute *each = &config->attrs[i];
    if (each->id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
      what.cooperative = each->value.cooperative;
    else
      memcpy(what.cluster, &each->value.clusterDim, sizeof what.cluster);
  }
  return start(function, what, config->hStream);
}

void emulator_fill_modules(driver_table *table) {
  table->cuModuleLoadDataEx = load;
  table->cuModuleUnload = unload;
  table->cuModuleGetFunctionCount = function_count;
  table->cuModuleEnumerateFunctions = list_functions;
  table->cuModuleGetFunction = find_function;
  table->cuModuleGetGlobal = find_variable;
  table->cuFuncGetName = function_name;
  table->cuFuncGetParamInfo = parameter_info;
  table->cuFuncGetAttribute = attribute_get;
  table->cuFuncSetAttribute = attribute_set;
  table->cuOccupancyMaxPotentialBlockSize = best_block;
  table->cuOccupancyMaxActiveBlocksPerMultiprocessor = resident_blocks;
  table->cuLaunchKernel = launch;
  table->cuLaunchKernelEx = launch_configured;
  table->cuLaunchCooperativeKernel = launch_together;
}
