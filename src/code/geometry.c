#include "code/geometry.h"

#include "code/entries.h"
#include "core/memory.h"
#include "core/queue.h"

#include <limits.h>

#define WARP 32
#define PORTABLE_CLUSTER_BLOCKS 8

static int function_attribute(const kernel *function, CUfunction_attribute attribute) {
  int value = 0;
  DRIVER(function->base.device, cuFuncGetAttribute, (&value, attribute, function->id));
  return value;
}

static _Noreturn void raise_limit(const kernel *function, int status, const char *asked,
                                  int64_t amount, int64_t limit, const char *name) {
  status_raise(function->base.device->backend, LIBRARY_DRIVER, "cuLaunchKernel", status,
               text("The launch asks for %lld %s, and the limit is %lld (%s).", (long long)amount,
                    asked, (long long)limit, name),
               NULL);
}

static void check_limit(const kernel *function, const char *asked, int64_t amount, int attribute) {
  int limit = device_attribute(function->base.device, (CUdevice_attribute)attribute);
  if (amount > limit)
    raise_limit(function, CUDA_ERROR_INVALID_VALUE, asked, amount, limit,
                enum_name(ENUM_CUdevice_attribute, attribute));
}

// Runs only once a launch has failed, since the driver's own check is free.
static void check_limits(const geometry *self, const kernel *function) {
  for (int i = 0; i < 3; i++) {
    check_limit(function, text("threads along %c in `.block`", 'x' + i), self->block[i],
                CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + i);
    check_limit(function, text("blocks along %c in `.grid`", 'x' + i), self->grid[i],
                CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + i);
  }
  int64_t threads = self->block[0] * self->block[1] * self->block[2];
  check_limit(function, "threads in a block", threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  int limit = function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (threads > limit)
    raise_limit(function, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "threads in a block", threads, limit,
                "set by this kernel's registers or its __launch_bounds__");
}

// Past 48 KB, a kernel must opt in.
static void allow_shared(kernel *function, int64_t bytes) {
  int fixed = function_attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  check_limit(function, "bytes of shared memory", bytes + fixed,
              CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  // Other kernel objects may share the function, and must not lose what they have set.
  CUfunction_attribute attribute = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  if (bytes > function_attribute(function, attribute))
    DRIVER(function->base.device, cuFuncSetAttribute, (function->id, attribute, (int)bytes));
  function->shared_limit = (int)bytes;
}

// The block of best occupancy, made smaller if that would leave multiprocessors idle.
static int64_t choose_block(kernel *function, int64_t threads, int shared) {
  if (!function->best.block || function->best.shared != shared) {
    DRIVER(function->base.device, cuOccupancyMaxPotentialBlockSize,
           (&function->best.grid, &function->best.block, function->id, NULL, (size_t)shared, 0));
    function->best.shared = shared;
  }
  int64_t spread = (threads / function->base.device->multiprocessors / WARP + 1) * WARP;
  return spread < function->best.block ? spread : function->best.block;
}

static void read_extents(int64_t *extents, SEXP x, const char *name, int least) {
  if (Rf_isNull(x))
    return;
  R_xlen_t count = Rf_isVectorAtomic(x) ? XLENGTH(x) : 0;
  if (count < 1 || count > 3)
    raise_argument(text("`%s` must be one to three numbers, not %s.", name, text_describe(x)));
  for (R_xlen_t i = 0; i < count; i++)
    extents[i] = as_whole_at(x, i, name, least, MAX_LENGTH);
}

geometry as_geometry(kernel *function, SEXP n, SEXP grid, SEXP block, SEXP shared) {
  geometry self = {{1, 1, 1}, {1, 1, 1}, 0};
  if (Rf_isNull(n) && Rf_isNull(grid) && Rf_isNull(block))
    raise_argument("Say how many threads to run: give `.n`, or `.grid` and `.block`.");
  if (!Rf_isNull(n) && !Rf_isNull(grid))
    raise_argument("Give `.n` or `.grid`, not both.");
  self.shared = Rf_isNull(shared) ? 0 : as_whole(shared, ".shared", 0, MAX_LENGTH);
  if (self.shared > function->shared_limit)
    allow_shared(function, self.shared);
  read_extents(self.grid, grid, ".grid", 0);
  read_extents(self.block, block, ".block", 1);
  if (Rf_isNull(n))
    return self;

  int64_t threads = as_whole(n, ".n", 0, MAX_LENGTH);
  if (Rf_isNull(block))
    self.block[0] = choose_block(function, threads, (int)self.shared);
  else if (self.block[1] > 1 || self.block[2] > 1)
    raise_argument("`.n` makes a one-dimensional launch. Give `.grid` with this `.block`.");
  self.grid[0] = (threads + self.block[0] - 1) / self.block[0];
  return self;
}

static int resident_blocks(const kernel *function, int64_t threads, int64_t shared) {
  int blocks = 0;
  DRIVER(function->base.device, cuOccupancyMaxActiveBlocksPerMultiprocessor,
         (&blocks, function->id, (int)threads, (size_t)shared));
  return blocks;
}

static double cluster_blocks(const int64_t *cluster) {
  return (double)cluster[0] * (double)cluster[1] * (double)cluster[2];
}

static void read_required_cluster(int64_t *cluster, const kernel *function) {
  for (int i = 0; i < 3; i++)
    cluster[i] = function_attribute(function, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH + i);
}

void plan_cluster(launch_plan *self, SEXP cluster, bool grid_is_chosen) {
  device *dev = self->function->base.device;
  int64_t width = self->function->cluster_width;
  if (!Rf_isNull(cluster)) {
    self->cluster[1] = self->cluster[2] = 1;
    read_extents(self->cluster, cluster, ".cluster", 1);
    width = self->cluster[0];
    if (!device_attribute(dev, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH))
      status_raise(dev->backend, LIBRARY_DRIVER, "cuLaunchKernelEx", CUDA_ERROR_NOT_SUPPORTED,
                   "This GPU has no clusters, which need compute capability 9.0.", NULL);
  }
  if (cluster_blocks(self->cluster) > PORTABLE_CLUSTER_BLOCKS)
    DRIVER(dev, cuFuncSetAttribute,
           (self->function->id, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
  if (grid_is_chosen && width > 1)
    self->layout.grid[0] = (self->layout.grid[0] + width - 1) / width * width;
}

static _Noreturn void raise_cluster(const launch_plan *self, const char *message) {
  status_raise(self->function->base.device->backend, LIBRARY_DRIVER, "cuLaunchKernelEx",
               CUDA_ERROR_INVALID_CLUSTER_SIZE, message, NULL);
}

static void check_cluster(const launch_plan *self) {
  int64_t required[3] = {0};
  if (self->function->cluster_width)
    read_required_cluster(required, self->function);
  for (int i = 0; i < 3; i++) {
    long long blocks = self->layout.grid[i];
    long long extent = self->cluster[i] ? self->cluster[i] : required[i];
    if (required[i] && extent != required[i])
      raise_cluster(self, text("`.cluster` has %lld blocks along %c, and the kernel's "
                               "__cluster_dims__ has %lld.",
                               extent, 'x' + i, (long long)required[i]));
    if (extent && blocks % extent)
      raise_cluster(self, text("The grid has %lld blocks along %c, which is no whole number of "
                               "clusters of %lld.",
                               blocks, 'x' + i, extent));
  }
}

void plan_check(const launch_plan *self) {
  const int64_t *grid = self->layout.grid, *block = self->layout.block;
  const kernel *function = self->function;
  check_limits(&self->layout, function);
  check_cluster(self);
  if (!self->cooperative)
    return;
  int64_t blocks = grid[0] * grid[1] * grid[2];
  int64_t limit = (int64_t)function->base.device->multiprocessors *
                  resident_blocks(function, block[0] * block[1] * block[2], self->layout.shared);
  if (blocks > limit)
    raise_limit(function, CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, "blocks that run at once",
                blocks, limit, "`resident_blocks` in cuda_attributes() of the kernel");
}

static int try_clusters(const launch_plan *self, const stream *queue, void **parameters) {
  const int64_t *grid = self->layout.grid, *block = self->layout.block, *cluster = self->cluster;
  if (cluster_blocks(cluster) > INT_MAX)
    return CUDA_ERROR_INVALID_CLUSTER_SIZE;
  CUlaunchAttribute attributes[] = {
      {CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
       {.clusterDim = {(unsigned)cluster[0], (unsigned)cluster[1], (unsigned)cluster[2]}}},
      {CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {.cooperative = 1}}};
  CUlaunchConfig config = {(unsigned)grid[0],
                           (unsigned)grid[1],
                           (unsigned)grid[2],
                           (unsigned)block[0],
                           (unsigned)block[1],
                           (unsigned)block[2],
                           (unsigned)self->layout.shared,
                           queue->id,
                           attributes,
                           self->cooperative ? 2 : 1};
  return TRY_DRIVER(queue->base.device, cuLaunchKernelEx,
                    (&config, self->function->id, parameters, NULL));
}

int plan_try(const launch_plan *self, const stream *queue, void **parameters) {
  const int64_t *grid = self->layout.grid, *block = self->layout.block;
  if (!grid[0] || !grid[1] || !grid[2])
    return CUDA_SUCCESS;
  if ((grid[0] | grid[1] | grid[2] | block[0] | block[1] | block[2]) > INT_MAX)
    return CUDA_ERROR_INVALID_VALUE;
  if (self->cluster[0])
    return try_clusters(self, queue, parameters);
  const device *dev = self->function->base.device;
#define SHARED_ARGUMENTS \
  self->function->id, (unsigned)grid[0], (unsigned)grid[1], (unsigned)grid[2], (unsigned)block[0], \
      (unsigned)block[1], (unsigned)block[2], (unsigned)self->layout.shared, queue->id, parameters
  return self->cooperative ? TRY_DRIVER(dev, cuLaunchCooperativeKernel, (SHARED_ARGUMENTS))
                           : TRY_DRIVER(dev, cuLaunchKernel, (SHARED_ARGUMENTS, NULL));
}

static size_t array_bytes(const kernel *function, void **parameters) {
  size_t bytes = 0;
  for (int i = 0; i < function->count; i++)
    bytes += profile_claim_bytes(parameters[i], function->parameters[i].size);
  return bytes;
}

void plan_launch_as(const char *name, const launch_plan *self, const stream *queue,
                    void **parameters) {
  const char *routine = self->cluster[0]    ? "cuLaunchKernelEx"
                        : self->cooperative ? "cuLaunchCooperativeKernel"
                                            : "cuLaunchKernel";
  work_description what = {WORK_KERNEL, name,
                           is_profiling ? array_bytes(self->function, parameters) : 0};
  queue_admit(queue, routine, what);
  int status = queue_end(plan_try(self, queue, parameters));
  // A launch may have to enlarge the threads' stacks.
  if (memory_yields_to(queue->base.device, status)) {
    queue_admit(queue, routine, what);
    status = queue_end(plan_try(self, queue, parameters));
  }
  if (status == CUDA_SUCCESS)
    return;
  if (status == CUDA_ERROR_INVALID_VALUE || status == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ||
      status == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE ||
      status == CUDA_ERROR_INVALID_CLUSTER_SIZE)
    plan_check(self);
  if (status == CUDA_ERROR_INVALID_CLUSTER_SIZE && self->cluster[0])
    raise_cluster(self, text("The device cannot hold a cluster of %.0f such blocks. %d is the most "
                             "that every GPU with clusters allows.",
                             cluster_blocks(self->cluster), PORTABLE_CLUSTER_BLOCKS));
  status_raise(queue->base.device->backend, LIBRARY_DRIVER, routine, status, NULL, NULL);
}

void plan_launch(const launch_plan *self, const stream *queue, void **parameters) {
  plan_launch_as(self->function->label, self, queue, parameters);
}

void geometry_launch(const geometry *self, const kernel *function, stream *queue,
                     void **parameters) {
  plan_launch(&(launch_plan){.layout = *self, .function = function}, queue, parameters);
}

// The threads in a block, by default those of best occupancy, and the blocks that a multiprocessor
// then holds.
SEXP r_kernel_occupancy(SEXP x, SEXP block, SEXP shared) {
  kernel *function = handle_get(x, &kernel_kind);
  device_enter(function->base.device);
  geometry self = {{1, 1, 1}, {1, 1, 1}, as_whole(shared, "shared", 0, MAX_LENGTH)};
  if (self.shared > function->shared_limit)
    allow_shared(function, self.shared);
  read_extents(self.block, block, "block", 1);
  if (Rf_isNull(block))
    self.block[0] = choose_block(function, MAX_LENGTH, (int)self.shared);
  check_limits(&self, function);
  int64_t threads = self.block[0] * self.block[1] * self.block[2];
  int blocks = resident_blocks(function, threads, self.shared);
  SEXP result = Rf_allocVector(INTSXP, 2);
  INTEGER(result)[0] = (int)threads;
  INTEGER(result)[1] = blocks;
  return result;
}
