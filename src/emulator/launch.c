// Runs a grid one block at a time, and says what went wrong.
#include "api/backend.h"
#include "core/r.h"
#include "emulator/scheduler.h"
#include "emulator/trap.h"
#include "emulator/watch.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static emulated_launch launch;
static const allocation *shared;
static unsigned long disturbances;
// How a deferred launch goes on, or NULL if there is none.
static trap (*go_on)(void);

static struct {
  CUresult status;
  char what[1024];
} fault;

ON_FIBER _Noreturn void launch_fail(CUresult status, const char *format, ...) {
  trap_hold_pauses();
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(fault.what, sizeof fault.what, format, arguments);
  va_end(arguments);
  fault.status = status;
  trap_leave(TRAP_ABANDONED);
}

ON_FIBER _Noreturn void launch_fail_overrun(void) {
  trap_hold_pauses();
  watch_describe(fault.what, sizeof fault.what, "wrote to", watch_overrun());
  fault.status = CUDA_ERROR_ILLEGAL_ADDRESS;
  trap_leave(TRAP_ABANDONED);
}

ON_FIBER static void fail(const char *assertion, const char *file, int line) {
  if (assertion)
    launch_fail(CUDA_ERROR_ASSERT, "failed assert(%s) at %s:%d", assertion, file, line);
  launch_fail(CUDA_ERROR_LAUNCH_FAILED, "called __trap() at %s:%d", file, line);
}

ON_FIBER static void refuse(const char *action, const char *file, int line) {
  launch_fail(CUDA_ERROR_NOT_SUPPORTED, "is at %s:%d. The emulator cannot %s", file, line, action);
}

ON_FIBER static void run_grid(void) {
  unsigned *block = launch.runtime->block;
  for (block[2] = 0; block[2] < launch.grid[2]; block[2]++)
    for (block[1] = 0; block[1] < launch.grid[1]; block[1]++)
      for (block[0] = 0; block[0] < launch.grid[0]; block[0]++) {
        allocation_poison(shared);
        scheduler_run_block();
      }
}

static trap start_grid(void) {
  return trap_run(run_grid);
}

static CUresult blame_thread(CUresult status, const char *what) {
  const unsigned *block = launch.runtime->block, *index = launch.runtime->thread;
  return emulator_fail(status, "In %s(), thread (%u, %u, %u) of block (%u, %u, %u) %s.",
                       launch.kernel->name, index[0], index[1], index[2], block[0], block[1],
                       block[2], what);
}

static CUresult report(trap outcome) {
  switch (outcome) {
  case TRAP_FINISHED:
    return CUDA_SUCCESS;
  case TRAP_ADDRESS:
    watch_describe(fault.what, sizeof fault.what, "read or wrote", trap_address());
    return blame_thread(CUDA_ERROR_ILLEGAL_ADDRESS, fault.what);
  case TRAP_DIVISION:
    return blame_thread(CUDA_ERROR_LAUNCH_FAILED, "divided an integer by zero");
  case TRAP_CODE:
    return blame_thread(CUDA_ERROR_ILLEGAL_INSTRUCTION,
                        "reached code whose behaviour is undefined");
  case TRAP_NO_STACK:
    return blame_thread(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "could not get a stack");
  default:
    return blame_thread(fault.status, fault.what);
  }
}

void emulator_disturb(void) {
  disturbances++;
  go_on = NULL;
}

CUresult emulator_poll(void) {
  unsigned long before = disturbances;
  R_CheckUserInterrupt();
  if (disturbances == before)
    return CUDA_SUCCESS;
  return emulator_fail(CUDA_ERROR_LAUNCH_FAILED,
                       "A kernel was stopped, since a handler of an interrupt or an event used the "
                       "emulator while it ran.");
}

CUresult emulator_run(emulated_launch what) {
  emulator_disturb();
  launch = what;
  shared = watch_launch(&launch);
  if (!shared)
    return emulator_fail_to_map("a launch");
  emulator_runtime *runtime = launch.runtime;
  *runtime = (emulator_runtime){
      .dynamic_shared = shared->start, .cooperative = launch.cooperative, .fail = fail};
  launch.runtime_2->refuse = refuse;
  launch.runtime_2->hold_pauses = trap_hold_pauses;
  launch.runtime_2->allow_pauses = trap_allow_pauses;
  memcpy(runtime->grid_dim, launch.grid, sizeof launch.grid);
  memcpy(runtime->block_dim, launch.block, sizeof launch.block);
  memcpy(launch.runtime_2->cluster_dim, launch.cluster, sizeof launch.cluster);
  scheduler_prepare(&launch);
  if (launch.is_deferred) {
    go_on = start_grid;
    return CUDA_SUCCESS;
  }

  // A paused kernel holds nothing that needs cleaning up, so R is free to jump away.
  trap outcome = start_grid();
  for (; outcome == TRAP_PAUSED; outcome = trap_resume()) {
    CUresult status = emulator_poll();
    if (status != CUDA_SUCCESS)
      return status;
  }
  return report(outcome);
}

int emulator_resume(void **parameters) {
  if (!go_on || parameters != launch.parameters)
    return STATUS_LOST;
  trap outcome = go_on();
  go_on = outcome == TRAP_PAUSED ? trap_resume : NULL;
  return (int)(go_on ? CUDA_ERROR_NOT_READY : report(outcome));
}
