// A back end is one filling of the tables, NVIDIA's or the emulator's, with the state that goes
// with it.
#pragma once

#include "api/tables.h"

#include <stdbool.h>

// What `resume` gives if other work has taken the launch's place.
#define STATUS_LOST (-2)

typedef struct backend {
  api_tables tables;
  // Fills one table. Returns NULL, or a sentence that says why it could not.
  const char *(*open)(api_tables *tables, library_id library);
  // Optional: what the back end knows of its last failure beyond the status. Reading clears it.
  const char *(*explain)(void);
  // Optional, for a back end that works in the caller's thread. After `defer`, a launch of the
  // function does nothing until `resume` is called with its parameters, which must stay valid. That
  // works for a moment, and gives the launch's status or CUDA_ERROR_NOT_READY.
  void (*defer)(CUfunction function);
  int (*resume)(void **parameters);
  // Whether a kernel's fault ends all CUDA work in the process.
  bool faults_are_fatal;
  // Whether it catches overruns of each allocation, which must then be exact and never reused.
  bool guards_memory;

  bool opened[LIBRARY_COUNT];
  bool started;
  unsigned started_at_fork;
  CUresult fatal_status;
  const char *fatal_routine;
} backend;

extern backend nvidia_backend;
extern backend emulator_backend;
