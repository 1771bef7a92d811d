// Emulated device memory: poisoned, and set against pages that fault.
#include "api/system.h"
#include "emulator/emulator.h"

#include <stdlib.h>
#include <string.h>

// A NaN as a float or a double, and a huge integer.
#define POISON 0x7ff7deadu
#define SIGNALLING_FLOAT 0x7fa5deadu
#define ALIGNMENT ((size_t)16)
#define GUARD_BYTES ((size_t)1 << 20)
// Each takes two of the 65,530 mappings that Linux allows a process.
#define MAX_ALLOCATIONS 16384

// Sorted by address.
static allocation allocations[MAX_ALLOCATIONS];
static int allocation_count;
static size_t used_bytes;

static size_t round_up(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

static size_t mapped_bytes(size_t bytes) {
  return round_up(bytes + 2 * ALIGNMENT, system_page_size());
}

static char *end_of(const allocation *self) {
  return self->start + round_up(self->bytes, ALIGNMENT);
}

// Margins hold signalling NaNs, which even `x[i] += y` changes. No word signals both as a float and
// as half a double, so the last depends on whether the array can be of doubles.
static const char *margin_of(const allocation *self) {
  static const uint32_t margins[2][4] = {
      {SIGNALLING_FLOAT, SIGNALLING_FLOAT, SIGNALLING_FLOAT, POISON},
      {SIGNALLING_FLOAT, SIGNALLING_FLOAT, SIGNALLING_FLOAT, SIGNALLING_FLOAT}};
  return (const char *)margins[self->bytes % sizeof(double) != 0];
}

void allocation_poison(const allocation *self) {
  for (uint32_t *word = (uint32_t *)self->start; (char *)word < end_of(self); word++)
    *word = POISON;
  size_t last = self->bytes % ALIGNMENT;
  memcpy(self->start - ALIGNMENT, margin_of(self), ALIGNMENT);
  if (last)
    memcpy(self->start + self->bytes, margin_of(self) + last, ALIGNMENT - last);
}

bool allocation_new(allocation *self, size_t bytes) {
  size_t mapped = mapped_bytes(bytes);
  char *pages = system_map_guarded(mapped, GUARD_BYTES);
  if (!pages)
    return false;
  *self = (allocation){pages + mapped - round_up(bytes, ALIGNMENT), bytes};
  allocation_poison(self);
  return true;
}

void allocation_free(allocation self) {
  size_t mapped = mapped_bytes(self.bytes);
  system_unmap_guarded(end_of(&self) - mapped, mapped, GUARD_BYTES);
}

// The index of the first allocation whose guard ends after the address.
static int position_of(const void *address) {
  int low = 0, high = allocation_count;
  while (low < high) {
    int middle = (low + high) / 2;
    if ((uintptr_t)end_of(&allocations[middle]) + GUARD_BYTES > (uintptr_t)address)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

const allocation *allocation_near(const void *address) {
  int position = position_of(address);
  if (position == allocation_count)
    return NULL;
  const allocation *found = &allocations[position];
  return (uintptr_t)address >= (uintptr_t)found->start - GUARD_BYTES ? found : NULL;
}

// The margin starts `skip` bytes into the aligned 16 at `line`.
static const char *repair(char *line, size_t skip, const char *expected) {
  if (skip == 0 ? memcmp(line, expected, ALIGNMENT) == 0
                : memcmp(line + skip, expected + skip, ALIGNMENT - skip) == 0)
    return NULL;
  size_t changed = skip;
  while (line[changed] == expected[changed])
    changed++;
  memcpy(line + skip, expected + skip, ALIGNMENT - skip);
  size_t word = changed / sizeof(uint32_t) * sizeof(uint32_t);
  return line + (word > skip ? word : skip);
}

const char *allocation_overrun(const allocation *self) {
  size_t last = self->bytes % ALIGNMENT;
  const char *after = last ? repair(end_of(self) - ALIGNMENT, last, margin_of(self)) : NULL;
  const char *before = repair(self->start - ALIGNMENT, 0, margin_of(self));
  return after ? after : before;
}

static size_t total_bytes(void) {
  const char *setting = getenv("CUDAR_EMULATOR_MEMORY");
  double bytes = setting ? strtod(setting, NULL) : 0;
  return bytes >= 1 && bytes < 0x1p60 ? (size_t)bytes : (size_t)4 << 30;
}

static CUresult total_memory(size_t *bytes, CUdevice device) {
  *bytes = total_bytes();
  return CUDA_SUCCESS;
}

static CUresult memory_info(size_t *available, size_t *total) {
  *total = total_bytes();
  *available = used_bytes < *total ? *total - used_bytes : 0;
  return CUDA_SUCCESS;
}

static CUresult allocate(CUdeviceptr *address, size_t bytes, CUstream stream) {
  allocation fresh;
  if (used_bytes + bytes > total_bytes() || allocation_count == MAX_ALLOCATIONS ||
      !allocation_new(&fresh, bytes))
    return CUDA_ERROR_OUT_OF_MEMORY;
  int position = position_of(fresh.start);
  memmove(allocations + position + 1, allocations + position,
          (size_t)(allocation_count++ - position) * sizeof fresh);
  allocations[position] = fresh;
  used_bytes += bytes;
  *address = (CUdeviceptr)fresh.start;
  return CUDA_SUCCESS;
}

static CUresult release(CUdeviceptr address, CUstream stream) {
  int position = position_of((void *)address);
  if (position == allocation_count || allocations[position].start != (char *)address)
    return CUDA_ERROR_INVALID_VALUE;
  used_bytes -= allocations[position].bytes;
  allocation_free(allocations[position]);
  memmove(allocations + position, allocations + position + 1,
          (size_t)(--allocation_count - position) * sizeof *allocations);
  return CUDA_SUCCESS;
}

static CUresult allocate_on_host(void **address, size_t bytes, unsigned flags) {
  *address = malloc(bytes);
  return *address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult default_pool(CUmemoryPool *pool, CUdevice device) {
  *pool = NULL;
  return CUDA_SUCCESS;
}

// The pool keeps nothing spare: what it has reserved is what is in use.
static CUresult pool_get(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  *(uint64_t *)value = used_bytes;
  return CUDA_SUCCESS;
}

static CUresult pool_set(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  return CUDA_SUCCESS;
}

static CUresult pool_trim(CUmemoryPool pool, size_t keep) {
  return CUDA_SUCCESS;
}

static CUresult fill(CUdeviceptr to, unsigned char byte, size_t count, CUstream stream) {
  memset((void *)to, byte, count);
  return CUDA_SUCCESS;
}

static CUresult copy_up(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  memcpy((void *)to, from, bytes);
  return CUDA_SUCCESS;
}

static CUresult copy_down(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_up((CUdeviceptr)to, (void *)from, bytes, stream);
}

static CUresult copy_across(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  if (stream->graph)
    return graph_add_copy(stream->graph, (void *)to, (void *)from, bytes);
  return copy_up(to, (void *)from, bytes, stream);
}

void emulator_fill_memory(driver_table *table) {
  table->cuDeviceTotalMem = total_memory;
  table->cuMemGetInfo = memory_info;
  table->cuMemAllocAsync = allocate;
  table->cuMemFreeAsync = release;
  table->cuMemHostAlloc = allocate_on_host;
  table->cuDeviceGetDefaultMemPool = default_pool;
  table->cuMemPoolGetAttribute = pool_get;
  table->cuMemPoolSetAttribute = pool_set;
  table->cuMemPoolTrimTo = pool_trim;
  table->cuMemsetD8Async = fill;
  table->cuMemcpyHtoDAsync = copy_up;
  table->cuMemcpyDtoHAsync = copy_down;
  table->cuMemcpyDtoDAsync = copy_across;
}
