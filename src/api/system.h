// What depends on the operating system, apart from the processes of child.h.
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool system_file_exists(const char *path);

// A library opened here is never unmapped.
void *system_open(const char *file);
// Loads a shared object held in memory, by way of a file in `folder`.
void *system_open_bytes(const void *bytes, size_t size, const char *folder);
void system_close(void *library);
const char *system_open_error(void);
void *system_symbol(void *library, const char *name);
const char *system_path_of(const void *address);

// The C++ declaration behind a symbol, to be freed by the caller, or NULL.
char *system_demangle(const char *symbol);

// Grows by one in each forked child. Much cheaper than asking for the process id.
unsigned system_forks(void);

// The CPUs that this process may use, by its affinity mask and its control group's quota.
int system_cpus(void);
// The bytes that this process could still fill, by the system's memory and its control group's
// limit. Infinite if that is not known.
double system_free_memory(void);
double system_seconds(void);
void system_sleep(double seconds);

size_t system_page_size(void);
void system_prefer_huge_pages(void *start, size_t bytes);
// Zeroed pages between two runs of `guard` bytes that fault when touched. Sizes are whole pages.
void *system_map_guarded(size_t bytes, size_t guard);
void system_unmap_guarded(void *start, size_t bytes, size_t guard);

// Sends the process's standard output to a file. Returns what restores it, or -1.
int system_redirect_output(const char *path);
void system_restore_output(int saved);

// Zeroed memory that forked children share, or NULL.
void *system_map_shared(size_t bytes);
