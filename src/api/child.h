// Work in a forked process, where a crash or a hang cannot harm R.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct {
  // Zero once the process has been reaped.
  pid_t pid;
  void *data;
  size_t size;
  // The child's `data`, and then a byte that says whether its work succeeded.
  char *shared;
  bool succeeded;
} child;

// Starts `work(data)`, which must not call R. On failure it returns false, and sets errno.
bool child_start(child *self, bool (*work)(void *data), void *data, size_t size);
bool child_has_ended(child *self);
// Kills the process if it still runs. If its work succeeded, copies back the bytes of `data`.
void child_finish(child *self);

// Appends the standard error to a file, for good.
void child_redirect_errors(const char *path);
