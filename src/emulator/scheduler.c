#include "emulator/scheduler.h"

#include "emulator/fiber.h"
#include "emulator/trap.h"
#include "emulator/watch.h"

#define WARP 32

typedef struct {
  unsigned index[3];
  int fiber;
  // Where it waits. Lanes meet in a warp function if both of these agree.
  int line;
  unsigned mask;
  const emulator_exchange *result;
  unsigned long long value;
} thread;

// Sets of lanes. One that is alive, and neither ready nor exchanging, runs or is at a barrier.
typedef struct {
  unsigned alive, ready, exchanging;
  unsigned long long values[WARP];
  // By the first lane of each exchange.
  emulator_exchange results[WARP];
} warp;

static const emulated_launch *launch;
static emulator_runtime *runtime;
static thread threads[MAX_BLOCK_THREADS];
static warp warps[MAX_BLOCK_THREADS / WARP];
static unsigned thread_count, warp_count, started_count, running;
static int newest_fiber, barrier_votes;

ON_FIBER static inline unsigned first_lane(unsigned lanes) {
  return (unsigned)__builtin_ctz(lanes);
}

ON_FIBER static inline void make_running(unsigned number) {
  running = number;
  __builtin_memcpy(runtime->thread, threads[number].index, sizeof runtime->thread);
}

// Lets each warp function return if every lane that it names has arrived or ended.
ON_FIBER static void complete_exchanges(warp *self, thread *lanes) {
  for (unsigned left = self->exchanging; left;) {
    unsigned first = first_lane(left), present = 0, votes = 0;
    unsigned mask = lanes[first].mask;
    int line = lanes[first].line;
    emulator_exchange *result = &self->results[first];
    for (unsigned rest = left; rest; rest &= rest - 1) {
      unsigned lane = first_lane(rest);
      thread *each = &lanes[lane];
      if (each->mask != mask || each->line != line)
        continue;
      present |= rest & -rest;
      votes |= (unsigned)(each->value != 0) << lane;
      self->values[lane] = each->value;
      each->result = result;
    }
    left &= ~present;
    if (mask & self->alive & ~present)
      continue;
    *result = (emulator_exchange){present, votes, self->values};
    self->exchanging &= ~present;
    self->ready |= present;
  }
}

// As on a GPU, threads that have ended do not hold a barrier up.
ON_FIBER static void complete_barrier(void) {
  const thread *first = NULL;
  barrier_votes = 0;
  for (unsigned i = 0; i < warp_count; i++) {
    for (unsigned rest = warps[i].alive; rest; rest &= rest - 1) {
      make_running(i * WARP + first_lane(rest));
      const thread *each = &threads[running];
      first = first ? first : each;
      if (warps[i].exchanging & rest & -rest)
        launch_fail(CUDA_ERROR_LAUNCH_TIMEOUT,
                    "waits for ever in a warp function: not every lane in its mask 0x%08x calls it",
                    each->mask);
      if (each->line != first->line)
        launch_fail(CUDA_ERROR_LAUNCH_TIMEOUT,
                    "waits for ever at the barrier on line %d, while others wait at the one on "
                    "line %d",
                    each->line, first->line);
      barrier_votes += (int)each->value;
    }
    warps[i].ready = warps[i].alive;
  }
}

// The first warp from `start` on that has a ready lane, or else the number of warps.
ON_FIBER static unsigned find_ready(unsigned start) {
  while (start < warp_count && !warps[start].ready)
    start++;
  return start;
}

// For when every thread waits or has ended.
ON_FIBER static void start_round(void) {
  for (size_t i = 0; i < warp_count; i++)
    complete_exchanges(&warps[i], &threads[i * WARP]);
  if (find_ready(0) == warp_count)
    complete_barrier();
}

ON_FIBER static inline int take_ready(unsigned warp_number) {
  unsigned ready = warps[warp_number].ready;
  warps[warp_number].ready = ready & (ready - 1);
  make_running(warp_number * WARP + first_lane(ready));
  return threads[running].fiber;
}

static void run_threads(void);

// The fiber to go on with, when the running thread's warp has no ready lane.
ON_FIBER __attribute__((noinline)) static int next_fiber(void) {
  if (started_count < thread_count) {
    if (!fiber_prepare(++newest_fiber, run_threads))
      trap_leave(TRAP_NO_STACK);
    return newest_fiber;
  }
  unsigned next = find_ready(running / WARP);
  if (next == warp_count) {
    start_round();
    next = find_ready(0);
  }
  return next == warp_count ? GRID_FIBER : take_ready(next);
}

// One thread hands straight over to the next, which halves the switches.
ON_FIBER static inline void give_way(int fiber) {
  unsigned own = running / WARP;
  fiber_switch(fiber, warps[own].ready ? take_ready(own) : next_fiber());
}

ON_FIBER static inline void check_margins(void) {
  if (!watch_is_intact())
    launch_fail_overrun();
}

ON_FIBER static inline const thread *wait_at(int line, unsigned mask, unsigned long long value) {
  check_margins();
  thread *self = &threads[running];
  self->line = line;
  self->mask = mask;
  self->value = value;
  give_way(self->fiber);
  return self;
}

ON_FIBER static int barrier(int vote, int line) {
  wait_at(line, 0, (unsigned)vote);
  return barrier_votes;
}

ON_FIBER static const emulator_exchange *exchange(unsigned mask, unsigned long long value,
                                                  int line) {
  unsigned lane = 1u << running % WARP;
  if (mask && !(mask & lane))
    launch_fail(CUDA_ERROR_ILLEGAL_INSTRUCTION, "is not in the mask 0x%08x of its warp function",
                mask);
  warps[running / WARP].exchanging |= lane;
  return wait_at(line, mask, value)->result;
}

ON_FIBER static const unsigned long long *exchange_1(unsigned mask, unsigned long long value,
                                                     int line, unsigned *present) {
  const emulator_exchange *result = exchange(mask, value, line);
  *present = result->present;
  return result->values;
}

ON_FIBER static void run_threads(void) {
  int fiber = newest_fiber;
  while (started_count < thread_count) {
    make_running(started_count++);
    threads[running].fiber = fiber;
    launch->kernel->run(launch->parameters);
    check_margins();
    warps[running / WARP].alive &= ~(1u << running % WARP);
  }
  give_way(fiber);
}

ON_FIBER void scheduler_run_block(void) {
  for (unsigned i = 0; i < warp_count; i++) {
    unsigned lanes = thread_count - i * WARP;
    warps[i].alive = lanes < WARP ? (1u << lanes) - 1 : ~0u;
    warps[i].ready = warps[i].exchanging = 0;
  }
  started_count = 0;
  newest_fiber = -1;
  fiber_switch(GRID_FIBER, next_fiber());
}

void scheduler_prepare(const emulated_launch *what) {
  launch = what;
  runtime = launch->runtime;
  runtime->barrier = barrier;
  runtime->exchange_1 = exchange_1;
  launch->runtime_2->exchange = exchange;
  thread_count = 0;
  for (unsigned z = 0; z < launch->block[2]; z++)
    for (unsigned y = 0; y < launch->block[1]; y++)
      for (unsigned x = 0; x < launch->block[0]; x++)
        threads[thread_count++] = (thread){.index = {x, y, z}};
  warp_count = (thread_count + WARP - 1) / WARP;
  make_running(0);
}
