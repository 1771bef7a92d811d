// What an emulated module and the package share. Read as C by one and as C++ by the other.
#pragma once

typedef struct {
  unsigned thread[3], block[3], block_dim[3], grid_dim[3];
  void *dynamic_shared;

  // Waits for the block. Returns how many threads voted yes.
  int (*barrier)(int vote, int line);
  // Waits for the lanes in `mask`, or with 0 for those that reach this line. Returns each lane's
  // value, and sets which lanes took part.
  const unsigned long long *(*exchange)(unsigned mask, unsigned long long value, int line,
                                        unsigned *present);
  // Ends the launch. `assertion` is NULL for a trap.
  void (*fail)(const char *assertion, const char *file, int line);
} emulator_runtime;

// A module's list of these ends with a NULL name.
typedef struct {
  const char *name;
  void (*run)(void **parameters);
  const unsigned *parameter_sizes;
  unsigned parameter_count;
  int max_threads;
  // Its symbol spells the kernel's type, which is how R learns the signature.
  const char *signature;
} emulator_kernel;
