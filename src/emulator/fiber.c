#ifdef __APPLE__
#define _XOPEN_SOURCE 700
#endif

#include "emulator/fiber.h"

#include "api/system.h"
#include "emulator/emulator.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

// Twice the local memory that CUDA allows a thread. Only the pages touched are real.
#define STACK_BYTES ((size_t)1 << 20)

struct fiber {
  ucontext_t context;
  void *stack;
};

static fiber fibers[MAX_BLOCK_THREADS];
static ucontext_t scheduler, escape;

// Not swapcontext(), which AddressSanitizer makes very slow.
ON_FIBER static void switch_context(ucontext_t *from, const ucontext_t *to) {
  volatile bool back = false;
  getcontext(from);
  if (!back) {
    back = true;
    setcontext(to);
  }
}

fiber *fiber_prepare(int number, void (*start)(void)) {
  fiber *volatile self = &fibers[number];
  if (!self->stack)
    self->stack = system_map_guarded(STACK_BYTES, STACK_BYTES);
  if (!self->stack)
    return NULL;
  getcontext(&self->context);
  self->context.uc_stack = (stack_t){.ss_sp = self->stack, .ss_size = STACK_BYTES};
  self->context.uc_link = NULL;
  makecontext(&self->context, start, 0);
  return self;
}

ON_FIBER void fiber_resume(fiber *self) {
  switch_context(&scheduler, &self->context);
}

ON_FIBER void fiber_yield(fiber *self) {
  switch_context(&self->context, &scheduler);
}

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGINT};
#define SIGNAL_COUNT ((int)(sizeof signals / sizeof *signals))

static struct sigaction previous_actions[SIGNAL_COUNT];
static pthread_t owner;
static volatile trap caught;
static const void *volatile fault_address;

static void restore_actions(void) {
  for (int i = 0; i < SIGNAL_COUNT; i++)
    sigaction(signals[i], &previous_actions[i], NULL);
}

ON_FIBER static void on_signal(int number, siginfo_t *info, void *context) {
  if (!pthread_equal(pthread_self(), owner)) {
    // Another thread's fault is not ours: it repeats, and then meets the usual handler.
    if (number == SIGINT)
      pthread_kill(owner, SIGINT);
    else
      restore_actions();
    return;
  }
  fault_address = info->si_addr;
  caught = number == SIGINT                        ? TRAP_INTERRUPT
           : number == SIGFPE                      ? TRAP_DIVISION
           : number == SIGSEGV || number == SIGBUS ? TRAP_ADDRESS
                                                   : TRAP_CODE;
  setcontext(&escape);
}

ON_FIBER _Noreturn void trap_abandon(void) {
  caught = TRAP_ABANDONED;
  setcontext(&escape);
  __builtin_unreachable();
}

ON_FIBER trap trap_run(void (*work)(void), const void **address) {
  // A kernel that overflows its stack leaves none for the handler.
  static char handler_stack[1 << 17];
  static stack_t previous_stack;
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, &previous_stack);
  owner = pthread_self();
  caught = TRAP_NONE;
  for (int i = 0; i < SIGNAL_COUNT; i++)
    sigaction(signals[i], NULL, &previous_actions[i]);
  getcontext(&escape);
  if (caught == TRAP_NONE) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int i = 0; i < SIGNAL_COUNT; i++)
      sigaction(signals[i], &action, NULL);
    work();
  }
  restore_actions();
  sigaltstack(&previous_stack, NULL);
  if (caught == TRAP_INTERRUPT)
    raise(SIGINT);
  *address = fault_address;
  return caught;
}
