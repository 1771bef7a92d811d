// The emulator: a second filling of the tables, which runs on the CPU. Work is done by the time
// each call returns, unless it is deferred, so its streams and events only keep the books.
#pragma once

#include "api/tables.h"
#include "emulator/runtime.h"

#include <stdbool.h>

// The limits of an H100, so that a launch that is refused there is refused here.
#define MAX_BLOCK_THREADS 1024
#define MAX_BLOCK_DEPTH 64
#define MAX_GRID_HEIGHT 65535
#define MAX_CLUSTER_BLOCKS 16
#define DEFAULT_SHARED_BYTES 49152
#define MAX_SHARED_BYTES 232448

// Keeps the reason for a failure, for the error that follows. Returns `status`.
__attribute__((format(printf, 2, 3))) int emulator_fail(int status, const char *format, ...);
// For when the system has just refused memory for `what`.
CUresult emulator_fail_to_map(const char *what);
void emulator_forget_failure(void);

void emulator_fill_device(driver_table *table);
void emulator_fill_memory(driver_table *table);
void emulator_fill_modules(driver_table *table);
void emulator_fill_graphs(driver_table *table);
void emulator_fill_cublas(cublas_table *table);
void emulator_fill_cusolver(cusolver_table *table);
void emulator_fill_cusparse(cusparse_table *table);
void emulator_fill_cufft(cufft_table *table);
void emulator_fill_curand(curand_table *table);

struct CUstream_st {
  int priority;
  // While it captures, work goes here instead of being done.
  CUgraph graph;
};

typedef struct {
  const emulator_kernel *kernel;
  emulator_runtime *runtime;
  emulator_runtime_2 *runtime_2;
  void **parameters;
  size_t shared_bytes;
  // A cluster of zeros is left to the kernel.
  unsigned grid[3], block[3], cluster[3];
  bool cooperative, is_deferred;
} emulated_launch;

// Runs every thread. R may jump out of it, as out of emulator_poll().
CUresult emulator_run(emulated_launch launch);
// The back end's `defer` and `resume`.
void emulator_defer(CUfunction function);
int emulator_resume(void **parameters);
// Lets R act on an interrupt or a time limit. R's handlers can run any code and then return, so it
// fails if the work in hand has been disturbed.
CUresult emulator_poll(void);
// For whatever frees or reuses something that paused work may need.
void emulator_disturb(void);

CUresult graph_add_launch(CUgraph graph, emulated_launch launch);
// The graph keeps a copy of the data.
CUresult graph_add_call(CUgraph graph, int (*call)(const void *data), const void *data,
                        size_t bytes);
// Fills in the function's part of a launch, and checks the rest.
CUresult launch_complete(emulated_launch *what, CUfunction function);
