// The emulated device's memory.
#include "api/system.h"
#include "emulator/emulator.h"
#include "emulator/slots.h"

#include <stdlib.h>
#include <string.h>

// Each takes two of the 65,530 mappings that Linux allows a process.
#define MAX_ALLOCATIONS 16384

// The arrays that are too large for a slot, sorted by address.
static allocation allocations[MAX_ALLOCATIONS];
static int allocation_count;
static size_t used_bytes;

// The index of the first allocation whose guard ends after the address.
static int position_of(const void *address) {
  int low = 0, high = allocation_count;
  while (low < high) {
    int middle = (low + high) / 2;
    if ((uintptr_t)allocation_end(&allocations[middle]) + GUARD_BYTES > (uintptr_t)address)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

const allocation *allocation_near(const void *address) {
  int position = position_of(address);
  const allocation *found = &allocations[position];
  if (position < allocation_count && (uintptr_t)address >= (uintptr_t)found->start - GUARD_BYTES)
    return found;
  return slot_near(address);
}

static size_t total_bytes(void) {
  const char *setting = getenv("CUDAR_EMULATOR_MEMORY");
  double bytes = setting ? system_parse_number(setting, NULL) : 0;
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

static bool add_large(allocation *self, size_t bytes) {
  if (!allocation_new(self, bytes))
    return false;
  int position = position_of(self->start);
  memmove(allocations + position + 1, allocations + position,
          (size_t)(allocation_count++ - position) * sizeof *self);
  allocations[position] = *self;
  return true;
}

static void remove_large(allocation self) {
  int position = position_of(self.start);
  allocation_free(self);
  memmove(allocations + position, allocations + position + 1,
          (size_t)(--allocation_count - position) * sizeof self);
}

static CUresult allocate(CUdeviceptr *address, size_t bytes) {
  // The caller may have collected garbage since a failure, instead of raising it.
  emulator_forget_failure();
  if (used_bytes + bytes > total_bytes())
    return CUDA_ERROR_OUT_OF_MEMORY;
  bool is_small = slot_fits(bytes);
  if (is_small ? slots_are_full() : allocation_count == MAX_ALLOCATIONS)
    return emulator_fail(CUDA_ERROR_OUT_OF_MEMORY,
                         "The emulator can hold only %d arrays of %s %zu bytes at a time.\nRemove "
                         "arrays that you no longer need, or join them into larger ones.",
                         is_small ? MAX_SLOTS : MAX_ALLOCATIONS, is_small ? "up to" : "more than",
                         system_page_size() - 2 * ALIGNMENT);
  allocation fresh;
  if (!(is_small ? slot_take(&fresh, bytes) : add_large(&fresh, bytes)))
    return emulator_fail_to_map("an array");
  allocation_poison(&fresh);
  used_bytes += bytes;
  *address = (CUdeviceptr)fresh.start;
  return CUDA_SUCCESS;
}

static CUresult release(CUdeviceptr address) {
  const allocation *found = allocation_near((void *)address);
  if (!found || found->start != (char *)address)
    return CUDA_ERROR_INVALID_VALUE;
  emulator_disturb();
  used_bytes -= found->bytes;
  if (slot_fits(found->bytes))
    slot_give_back(found->start);
  else
    remove_large(*found);
  return CUDA_SUCCESS;
}

static CUresult allocate_on_host(void **address, size_t bytes, unsigned flags) {
  *address = malloc(bytes);
  return *address ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

// With no `from`, every byte is `byte`.
typedef struct {
  void *to;
  const void *from;
  size_t bytes;
  unsigned char byte;
} filling;

static int fill_now(const void *data) {
  const filling *self = data;
  if (self->from)
    memcpy(self->to, self->from, self->bytes);
  else
    memset(self->to, self->byte, self->bytes);
  return CUDA_SUCCESS;
}

static CUresult fill_on(CUstream stream, filling what) {
  return stream->graph ? graph_add_call(stream->graph, fill_now, &what, sizeof what)
                       : (CUresult)fill_now(&what);
}

static CUresult fill(CUdeviceptr to, unsigned char byte, size_t count, CUstream stream) {
  return fill_on(stream, (filling){(void *)to, NULL, count, byte});
}

static CUresult copy_up(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  memcpy((void *)to, from, bytes);
  return CUDA_SUCCESS;
}

static CUresult copy_down(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_up((CUdeviceptr)to, (void *)from, bytes, stream);
}

static CUresult copy_across(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return fill_on(stream, (filling){(void *)to, (void *)from, bytes, 0});
}

void emulator_fill_memory(driver_table *table) {
  table->cuDeviceTotalMem = total_memory;
  table->cuMemGetInfo = memory_info;
  table->cuMemAlloc = allocate;
  table->cuMemFree = release;
  table->cuMemHostAlloc = allocate_on_host;
  table->cuMemsetD8Async = fill;
  table->cuMemcpyHtoDAsync = copy_up;
  table->cuMemcpyDtoHAsync = copy_down;
  table->cuMemcpyDtoDAsync = copy_across;
}
