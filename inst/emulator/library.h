// The C library's functions that take a lock. R runs while a kernel is paused, and may never resume
// it, so no pause may fall inside them.
#pragma once

#define CUDAR_QUOTE(prefix) #prefix
#define CUDAR_SYMBOL(prefix, name) __asm__(CUDAR_QUOTE(prefix) name)

namespace cudar_emulator {

int system_print(const char *, __builtin_va_list) CUDAR_SYMBOL(__USER_LABEL_PREFIX__, "vprintf");
void *system_allocate(size_t) CUDAR_SYMBOL(__USER_LABEL_PREFIX__, "malloc");
void system_release(void *) CUDAR_SYMBOL(__USER_LABEL_PREFIX__, "free");

struct unpaused {
  unpaused() { cudar_runtime_2.hold_pauses(); }
  ~unpaused() { cudar_runtime_2.allow_pauses(); }
};

} // namespace cudar_emulator

inline int printf(const char *format, ...) {
  cudar_emulator::unpaused scope;
  __builtin_va_list arguments;
  __builtin_va_start(arguments, format);
  int count = cudar_emulator::system_print(format, arguments);
  __builtin_va_end(arguments);
  return count;
}

inline void *malloc(size_t bytes) {
  cudar_emulator::unpaused scope;
  return cudar_emulator::system_allocate(bytes);
}

inline void free(void *address) {
  cudar_emulator::unpaused scope;
  cudar_emulator::system_release(address);
}
