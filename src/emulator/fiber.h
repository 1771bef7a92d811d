// Fibers give each waiting thread a stack, and traps turn a kernel's signals into a return.
#pragma once

#include <stdbool.h>

// Code that runs on a fiber may be abandoned midway, which AddressSanitizer cannot follow.
#define ON_FIBER __attribute__((no_sanitize_address))

typedef struct fiber fiber;

// Fiber `number`, set to run `start`, which must not return. NULL if there is no memory for it.
fiber *fiber_prepare(int number, void (*start)(void));
// Runs a fiber until it yields.
void fiber_resume(fiber *self);
void fiber_yield(fiber *self);

typedef enum {
  TRAP_NONE,
  TRAP_ABANDONED,
  TRAP_ADDRESS,
  TRAP_DIVISION,
  TRAP_CODE,
  TRAP_INTERRUPT
} trap;

// Runs `work` until it returns, faults or is interrupted. An interrupt is then passed on to R.
trap trap_run(void (*work)(void), const void **address);
_Noreturn void trap_abandon(void);
