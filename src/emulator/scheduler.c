// Runs a grid one block at a time. Threads run in order, each until it ends or must wait, so a
// kernel that never waits needs a single fiber.
#include "api/backend.h"
#include "core/r.h"
#include "emulator/emulator.h"
#include "emulator/fiber.h"

#include <stdio.h>
#include <string.h>

#define WARP 32
#define MAX_WATCHED 64

typedef enum { ENDED, READY, AT_BARRIER, AT_EXCHANGE } thread_state;

typedef struct {
  fiber *fiber;
  thread_state state;
  unsigned index[3];
  int line;
  unsigned mask;
  unsigned long long value;
} thread;

static emulated_launch launch;
static thread threads[MAX_BLOCK_THREADS], *running;
static int thread_count, started_count, waiting_count;
static fiber *newest_fiber;
static unsigned long long lane_values[MAX_BLOCK_THREADS];
static int barrier_votes;

// The dynamic shared memory, then the arrays among the arguments.
static allocation watched[MAX_WATCHED];
static int watched_count;

static struct {
  CUresult status;
  char what[1024];
} fault;

#define FAIL(code, ...) \
  (fault.status = (code), snprintf(fault.what, sizeof fault.what, __VA_ARGS__), trap_abandon())

ON_FIBER static void describe_address(const char *verb, const char *address) {
  const allocation *near = allocation_near(address);
  const char *noun = "an array";
  uintptr_t into_shared = (uintptr_t)address - (uintptr_t)watched[0].start;
  if (!near && into_shared + 4096 < (uintptr_t)2 * MAX_SHARED_BYTES) {
    near = &watched[0];
    noun = "dynamic shared memory";
  }
  fault.status = CUDA_ERROR_ILLEGAL_ADDRESS;
  if (near)
    snprintf(fault.what, sizeof fault.what, "%s byte %td of %s of %zu bytes", verb,
             address - near->start, noun, near->bytes);
  else
    snprintf(fault.what, sizeof fault.what, "%s the address 0x%llx, %s", verb,
             (unsigned long long)(uintptr_t)address,
             (uintptr_t)address < (1 << 20) ? "through NULL" : "which is in no array");
}

// Finds the small overruns that stop short of a guard page, while their thread is still known.
ON_FIBER static void check_margins(void) {
  for (int i = launch.shared_bytes ? 0 : 1; i < watched_count; i++) {
    const char *address = allocation_overrun(&watched[i]);
    if (address) {
      describe_address("wrote to", address);
      trap_abandon();
    }
  }
}

ON_FIBER static void make_running(thread *self) {
  running = self;
  for (int i = 0; i < 3; i++)
    launch.runtime->thread[i] = self->index[i];
}

ON_FIBER static void wait_as(thread_state state, int line, unsigned mask,
                             unsigned long long value) {
  thread *self = running;
  check_margins();
  self->state = state;
  self->line = line;
  self->mask = mask;
  self->value = value;
  waiting_count++;
  fiber_yield(self->fiber);
  waiting_count--;
  make_running(self);
}

ON_FIBER static int barrier(int vote, int line) {
  wait_as(AT_BARRIER, line, 0, (unsigned)vote);
  return barrier_votes;
}

ON_FIBER static const unsigned long long *exchange(unsigned mask, unsigned long long value,
                                                   int line, unsigned *present) {
  ptrdiff_t number = running - threads;
  if (mask && !(mask >> number % WARP & 1))
    FAIL(CUDA_ERROR_ILLEGAL_INSTRUCTION, "is not in the mask 0x%08x of its warp function", mask);
  wait_as(AT_EXCHANGE, line, mask, value);
  *present = running->mask;
  return lane_values + number / WARP * WARP;
}

ON_FIBER static void fail(const char *assertion, const char *file, int line) {
  if (assertion)
    FAIL(CUDA_ERROR_ASSERT, "failed assert(%s) at %s:%d", assertion, file, line);
  FAIL(CUDA_ERROR_LAUNCH_FAILED, "called __trap() at %s:%d", file, line);
}

ON_FIBER static void run_threads(void) {
  fiber *self = newest_fiber;
  while (started_count < thread_count) {
    make_running(&threads[started_count++]);
    running->fiber = self;
    launch.kernel->run(launch.parameters);
    check_margins();
    running->state = ENDED;
  }
  fiber_yield(self);
}

// Lets a warp function return if every lane that it names has arrived or ended.
ON_FIBER static bool complete_exchange(int number) {
  const thread leader = threads[number];
  int first = number / WARP * WARP;
  unsigned present = 0;
  for (int lane = 0; lane < WARP && first + lane < thread_count; lane++) {
    const thread *each = &threads[first + lane];
    if (each->state == AT_EXCHANGE && each->mask == leader.mask && each->line == leader.line)
      present |= 1u << lane;
    else if (leader.mask >> lane & 1 && each->state != ENDED)
      return false;
  }
  for (int lane = 0; lane < WARP; lane++) {
    if (present >> lane & 1) {
      lane_values[first + lane] = threads[first + lane].value;
      threads[first + lane].state = READY;
      threads[first + lane].mask = present;
    }
  }
  return true;
}

// As on a GPU, threads that have ended do not hold a barrier up.
ON_FIBER static void complete_barrier(void) {
  const thread *first = NULL;
  barrier_votes = 0;
  for (thread *each = threads; each < threads + thread_count; each++) {
    if (each->state == ENDED)
      continue;
    make_running(each);
    first = first ? first : each;
    if (each->state == AT_EXCHANGE)
      FAIL(CUDA_ERROR_LAUNCH_TIMEOUT,
           "waits for ever in a warp function: not every lane in its mask 0x%08x calls it",
           each->mask);
    if (each->line != first->line)
      FAIL(CUDA_ERROR_LAUNCH_TIMEOUT,
           "waits for ever at the barrier on line %d, while others wait at the one on line %d",
           each->line, first->line);
    barrier_votes += (int)each->value;
    each->state = READY;
  }
}

ON_FIBER static void run_block(void) {
  started_count = waiting_count = 0;
  for (int number = 0; started_count < thread_count; number++) {
    newest_fiber = fiber_prepare(number, run_threads);
    if (!newest_fiber)
      FAIL(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, "could not get a stack");
    fiber_resume(newest_fiber);
  }
  while (waiting_count > 0) {
    bool exchanged = false;
    for (int i = 0; i < thread_count; i++)
      exchanged |= threads[i].state == AT_EXCHANGE && complete_exchange(i);
    if (!exchanged)
      complete_barrier();
    for (int i = 0; i < thread_count; i++)
      if (threads[i].state == READY)
        fiber_resume(threads[i].fiber);
  }
}

ON_FIBER static void run_grid(void) {
  unsigned *block = launch.runtime->block;
  const unsigned *grid = launch.runtime->grid_dim;
  for (block[2] = 0; block[2] < grid[2]; block[2]++)
    for (block[1] = 0; block[1] < grid[1]; block[1]++)
      for (block[0] = 0; block[0] < grid[0]; block[0]++) {
        allocation_poison(&watched[0]);
        run_block();
      }
}

static void watch_arguments(void) {
  watched_count = 1;
  for (unsigned i = 0; i < launch.kernel->parameter_count; i++) {
    for (size_t at = 0; at + sizeof(void *) <= launch.kernel->parameter_sizes[i];
         at += sizeof(void *)) {
      const void *address;
      memcpy(&address, (const char *)launch.parameters[i] + at, sizeof address);
      const allocation *found = allocation_near(address);
      if (found && watched_count < MAX_WATCHED)
        watched[watched_count++] = *found;
    }
  }
}

static CUresult report(trap outcome, const void *address) {
  if (outcome == TRAP_ADDRESS) {
    describe_address("read or wrote", address);
  } else if (outcome != TRAP_ABANDONED) {
    fault.status = outcome == TRAP_CODE ? CUDA_ERROR_ILLEGAL_INSTRUCTION : CUDA_ERROR_LAUNCH_FAILED;
    snprintf(fault.what, sizeof fault.what, "%s",
             outcome == TRAP_DIVISION ? "divided an integer by zero"
             : outcome == TRAP_CODE   ? "reached code whose behaviour is undefined"
                                      : "was interrupted");
  }
  // Or the next kernel would get the blame.
  for (int i = 1; i < watched_count; i++)
    allocation_overrun(&watched[i]);
  const unsigned *block = launch.runtime->block, *index = running->index;
  return emulator_fail(fault.status, "In %s(), thread (%u, %u, %u) of block (%u, %u, %u) %s.",
                       launch.kernel->name, index[0], index[1], index[2], block[0], block[1],
                       block[2], fault.what);
}

CUresult emulator_run(emulated_launch what) {
  launch = what;
  if (!allocation_new(&watched[0], launch.shared_bytes))
    return CUDA_ERROR_OUT_OF_MEMORY;
  watch_arguments();
  emulator_runtime *runtime = launch.runtime;
  memcpy(runtime->grid_dim, launch.grid, sizeof launch.grid);
  memcpy(runtime->block_dim, launch.block, sizeof launch.block);
  runtime->cooperative = launch.cooperative;
  runtime->dynamic_shared = watched[0].start;
  runtime->barrier = barrier;
  runtime->exchange = exchange;
  runtime->fail = fail;
  const unsigned *size = runtime->block_dim;
  thread_count = (int)(size[0] * size[1] * size[2]);
  for (unsigned i = 0; i < (unsigned)thread_count; i++)
    threads[i] = (thread){.index = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]}};
  running = threads;
  memset(runtime->block, 0, sizeof runtime->block);

  const void *address;
  trap outcome = trap_run(run_grid, &address);
  CUresult status = outcome == TRAP_NONE ? CUDA_SUCCESS : report(outcome, address);
  allocation_free(watched[0]);
  if (outcome == TRAP_INTERRUPT) {
    emulator_backend.explain();
    R_CheckUserInterrupt();
  }
  return status;
}
