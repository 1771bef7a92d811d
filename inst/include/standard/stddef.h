// Device code has size_t, ptrdiff_t and NULL built in.
#pragma once

typedef struct alignas(16) {
  char cudar_bytes[16];
} max_align_t;

// The toolkit's headers have one too, but it is not a constant.
#undef offsetof
#ifdef __CUDAR_EMULATOR__
#define offsetof(type, member) __builtin_offsetof(type, member)
#else
// NVRTC has no __builtin_offsetof, and only this form is a constant there.
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif
