#include "api/child.h"

#include "api/system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

// Exiting would run the parent's clean-up.
static void end_abruptly(void) {
  raise(SIGKILL);
}

// So that a crash runs none of R's handlers and leaves no core. Ctrl-C is left to the parent.
static void detach_from_r(void) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  atexit(end_abruptly);
  for (int number = 1; number < NSIG; number++)
    signal(number, number == SIGINT ? SIG_IGN : SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, NULL);
}

bool child_start(child *self, bool (*work)(void *data), void *data, size_t size) {
  *self = (child){.data = data, .size = size, .shared = system_map_shared(size + 1)};
  if (!self->shared)
    return false;
  fflush(NULL);
  sigset_t all, previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  self->pid = fork();
  if (self->pid == 0) {
    detach_from_r();
    bool succeeded = work(data);
    memcpy(self->shared, data, size);
    self->shared[size] = (char)succeeded;
    end_abruptly();
  }
  int reason = errno;
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  if (self->pid < 0)
    munmap(self->shared, size + 1);
  errno = reason;
  return self->pid > 0;
}

// Waiting fails if another package's handler of SIGCHLD has reaped the process.
bool child_has_ended(child *self) {
  if (self->pid > 0 && waitpid(self->pid, NULL, WNOHANG) != 0)
    self->pid = 0;
  return self->pid == 0;
}

void child_finish(child *self) {
  if (!child_has_ended(self)) {
    kill(self->pid, SIGKILL);
    while (waitpid(self->pid, NULL, 0) < 0 && errno == EINTR)
      continue;
  }
  self->succeeded = self->shared[self->size];
  if (self->succeeded)
    memcpy(self->data, self->shared, self->size);
  munmap(self->shared, self->size + 1);
}

void child_redirect_errors(const char *path) {
  int file = open(path, O_WRONLY | O_CREAT | O_APPEND, 0600);
  if (file < 0)
    return;
  dup2(file, STDERR_FILENO);
  close(file);
}
