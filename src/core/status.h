// Calls through a back end's tables, and the one check of their statuses.
#pragma once

#include "api/backend.h"
#include "core/condition.h"

// What a call gives when its library lacks the function.
#define STATUS_MISSING (-1)

// Opens a library on first use, or raises cuda_unavailable.
api_tables *backend_open(backend *back_end, library_id library);
// Initializes the driver on first use. Raises in a forked child and after a fatal error.
void backend_start(backend *back_end);
// False in a forked child and after a fatal error, when nothing may be released.
bool backend_is_usable(const backend *back_end);

// Raises a failed status. `message` and `log` are optional.
_Noreturn void status_raise(backend *back_end, library_id library, const char *routine, int status,
                            const char *message, const char *log);

static inline void status_check(backend *back_end, library_id library, const char *routine,
                                int status) {
  if (status != 0)
    status_raise(back_end, library, routine, status, NULL, NULL);
}

// Gives the status, and touches no R: for threads, releases and statuses that are answers.
#define TRY(backend, table, name, arguments) \
  ((backend)->tables.table.name ? (int)(backend)->tables.table.name arguments : STATUS_MISSING)

#define CALL(backend, library, table, name, arguments) \
  (backend_open(backend, library), \
   status_check(backend, library, #name, TRY(backend, table, name, arguments)))

#define DRIVER(device, name, arguments) \
  status_check((device)->backend, LIBRARY_DRIVER, #name, \
               TRY((device)->backend, driver, name, arguments))
#define TRY_DRIVER(device, name, arguments) TRY((device)->backend, driver, name, arguments)
