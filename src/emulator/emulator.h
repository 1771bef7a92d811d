// The emulator: a second filling of the tables, which runs on the CPU. Work is done by the time
// each call returns, so its streams and events only keep the books.
#pragma once

#include "api/tables.h"
#include "emulator/runtime.h"

#include <stdbool.h>

// The limits of an H100, so that a launch that is refused there is refused here.
#define MAX_BLOCK_THREADS 1024
#define MAX_BLOCK_DEPTH 64
#define MAX_GRID_HEIGHT 65535
#define DEFAULT_SHARED_BYTES 49152
#define MAX_SHARED_BYTES 232448

// Keeps the reason for a failure, for the error that follows. Returns `status`.
__attribute__((format(printf, 2, 3))) int emulator_fail(int status, const char *format, ...);

void emulator_fill_device(driver_table *table);
void emulator_fill_memory(driver_table *table);
void emulator_fill_modules(driver_table *table);
void emulator_fill_graphs(driver_table *table);
void emulator_fill_cublas(cublas_table *table);
void emulator_fill_cusolver(cusolver_table *table);
void emulator_fill_curand(curand_table *table);

struct CUstream_st {
  int priority;
  // While it captures, work goes here instead of being done.
  CUgraph graph;
};

// An allocation ends at most 15 bytes before a page that faults. Those bytes, and a margin before
// its start, hold poison.
typedef struct {
  char *start;
  size_t bytes;
} allocation;

bool allocation_new(allocation *self, size_t bytes);
void allocation_poison(const allocation *self);
void allocation_free(allocation self);
// The array's allocation whose pages or guards hold the address, or NULL.
const allocation *allocation_near(const void *address);
// The address of a changed byte in the margins, or NULL. The poison is put back.
const char *allocation_overrun(const allocation *self);

typedef struct {
  const emulator_kernel *kernel;
  emulator_runtime *runtime;
  void **parameters;
  size_t shared_bytes;
  unsigned grid[3], block[3];
  bool cooperative;
} emulated_launch;

// Runs every thread.
CUresult emulator_run(emulated_launch launch);

CUresult graph_add_launch(CUgraph graph, emulated_launch launch);
CUresult graph_add_copy(CUgraph graph, void *to, const void *from, size_t bytes);
