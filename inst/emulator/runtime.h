// What an emulated module and the package share. Read as C by one and as C++ by the other.
// Saved images have these layouts, so none may change: more fields need a further struct.
#pragma once

typedef struct {
  // The lanes that took part, and those of them whose value was not 0.
  unsigned present, votes;
  const unsigned long long *values;
} emulator_exchange;

typedef struct {
  unsigned thread[3], block[3], block_dim[3], grid_dim[3];
  void *dynamic_shared;
  int cooperative;

  // Waits for the block. Returns how many threads voted yes.
  int (*barrier)(int vote, int line);
  // For the images of format 1: `exchange` below, giving the values and setting `present`.
  const unsigned long long *(*exchange_1)(unsigned mask, unsigned long long value, int line,
                                          unsigned *present);
  // Ends the launch. `assertion` is NULL for a trap.
  void (*fail)(const char *assertion, const char *file, int line);
} emulator_runtime;

// For a kernel that has __cluster_dims__.
typedef struct emulator_cluster {
  void (*run)(void **parameters);
  unsigned blocks[3];
  const struct emulator_cluster *next;
} emulator_cluster;

// The images of format 1 lack this.
typedef struct {
  const emulator_cluster *required_clusters;
  unsigned cluster_dim[3];
  // Waits for the lanes in `mask`, or with 0 for those that reach this line.
  const emulator_exchange *(*exchange)(unsigned mask, unsigned long long value, int line);
  // Ends the launch as not supported. `action` completes "The emulator cannot ...".
  void (*refuse)(const char *action, const char *file, int line);
  // These go around a call that takes one of the C library's locks, where a kernel must not stop.
  void (*hold_pauses)(void), (*allow_pauses)(void);
} emulator_runtime_2;

typedef struct {
  const char *name;
  void (*run)(void **parameters);
  const unsigned *parameter_sizes;
  unsigned parameter_count;
  int max_threads;
  // Its symbol spells the kernel's type, which is how R learns the signature.
  const char *signature;
} emulator_kernel;

typedef struct {
  const char *name;
  // NULL for a constant, which is in memory that cannot be written.
  volatile void *address;
  unsigned long bytes;
  const char *signature;
} emulator_variable;

// What one source defines. A module has a unit for each source that was linked into it.
typedef struct emulator_unit {
  // Both lists end with a NULL name.
  const emulator_kernel *kernels;
  const emulator_variable *variables;
  const struct emulator_unit *next;
} emulator_unit;
