// The log of the pieces of work. Profiles that nest share it, and each reads from where it began.
#include "core/profile.h"

#include "api/nvtx.h"
#include "api/system.h"
#include "core/entries.h"
#include "core/profile_clock.h"
#include "core/recording.h"

#include <math.h>

// The first piece of work finds out whether there is a tool.
bool is_profiling, work_is_observed = true;

static int open_profiles;
static piece *pieces;
static size_t count, room;
// The driver's status if it could not mark the end of some piece.
static int lost_end;

// The piece between its beginning and its end.
static struct {
  piece timed;
  bool is_open, is_timed;
} now;

static void set_flags(void) {
  is_profiling = open_profiles > 0;
  work_is_observed = is_profiling || nvtx_is_attached();
}

// The emulator can be interrupted before an end, and a handler can queue work in a transfer.
static void abandon_piece(void) {
  if (now.is_open)
    nvtx_pop();
  now.is_open = now.is_timed = false;
}

// This runs R code, which could even queue work, so it comes before anything is begun.
static int call_number(void) {
  return Rf_asInteger(package_eval(Rf_lang1(Rf_install("profiled_call"))));
}

static void make_room(void) {
  if (count < room)
    return;
  pieces = R_Realloc(pieces, 2 * room + 64, piece);
  room = 2 * room + 64;
}

void profile_begin(const stream *queue, work_description what) {
  set_flags();
  device *dev = queue->base.device;
  int call = is_profiling ? call_number() : 0;
  abandon_piece();
  nvtx_push(what.name);
  now.is_open = true;
  if (!is_profiling)
    return;
  device_enter_quietly(dev);
  make_room();
  now.timed = (piece){what, dev, (uintptr_t)queue, call, NAN, NAN};
  clock_start(queue, pieces);
  now.is_timed = true;
}

void profile_end(int status) {
  if (now.is_timed && status == 0) {
    int marked = clock_stop(count);
    lost_end = marked ? marked : lost_end;
    // A library's arguments may take addresses up to the last moment.
    work_description *what = &now.timed.what;
    if (what->kind == WORK_LIBRARY || what->kind == WORK_GRAPH)
      what->bytes = profile_unclaimed_bytes();
    pieces[count++] = now.timed;
  }
  profile_end_claims();
  abandon_piece();
}

void profile_prolong(const char *name) {
  if (count && pieces[count - 1].what.name == name)
    clock_prolong();
}

typedef struct {
  handle base;
  size_t first;
  double start;
} profile;

static void release_profile(handle *base, bool usable) {
  (void)base, (void)usable;
  abandon_piece();
  open_profiles--;
  set_flags();
  if (is_profiling)
    return;
  clock_close();
  R_Free(pieces);
  count = room = 0;
  lost_end = 0;
}

static const handle_kind profile_kind = {"profile", release_profile};

// A device that has failed, or is a parent process's, raises only if the code uses it.
static void wait_for_devices(void) {
  device *all[MAX_DEVICES] = {0};
  for (const stream *each = streams_first(); each; each = each->next)
    all[each->base.device->index] = each->base.device;
  for (int i = 0; i < MAX_DEVICES; i++) {
    if (all[i] && backend_is_usable(all[i]->backend)) {
      device_enter(all[i]);
      streams_wait(all[i]);
    }
  }
}

// Work is timed until the handle is closed.
SEXP r_profile_open(void) {
  refuse_in_capture("profile");
  stop_any_recording("takes a profile");
  wait_for_devices();
  SEXP x = handle_new(&profile_kind, sizeof(profile), NULL);
  profile *self = handle_get(x, &profile_kind);
  self->first = count;
  if (open_profiles++ == 0)
    profile_forget_buffers();
  set_flags();
  self->start = system_seconds();
  return x;
}

static SEXP pieces_to_r(const piece *first, R_xlen_t length, double origin) {
  const char *names[] = {"name", "kind", "call", "device", "stream", "start", "time", "bytes", ""};
  SEXP columns = PROTECT(Rf_mkNamed(VECSXP, names));
  for (int k = 0; k < LENGTH(columns); k++)
    SET_VECTOR_ELT(columns, k, Rf_allocVector(k == 0 ? STRSXP : REALSXP, length));
  for (R_xlen_t i = 0; i < length; i++) {
    const piece *each = first + i;
    SET_STRING_ELT(VECTOR_ELT(columns, 0), i, Rf_mkCharCE(each->what.name, CE_UTF8));
    const device *dev = each->device;
    double numbers[] = {each->what.kind + 1,
                        each->call,
                        dev ? device_number(dev) : NA_REAL,
                        (double)each->stream,
                        fmax(each->start - origin, 0),
                        each->seconds,
                        (double)each->what.bytes};
    for (int k = 1; k < LENGTH(columns); k++)
      REAL(VECTOR_ELT(columns, k))[i] = numbers[k - 1];
  }
  UNPROTECT(1);
  return columns;
}

// Waits for the work. Gives its pieces, on a clock that starts with the profile, and the seconds
// that it all took. The emulator is device -1.
SEXP r_profile_read(SEXP x) {
  const profile *self = handle_get(x, &profile_kind);
  abandon_piece();
  wait_for_devices();
  double seconds = system_seconds() - self->start;
  clock_settle(pieces);
  if (lost_end)
    status_raise(now.timed.device->backend, LIBRARY_DRIVER, "cuEventRecord", lost_end, NULL, NULL);
  R_xlen_t length = (R_xlen_t)(count - self->first);
  const char *names[] = {"pieces", "seconds", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(result, 0, pieces_to_r(length ? pieces + self->first : NULL, length, self->start));
  SET_VECTOR_ELT(result, 1, Rf_ScalarReal(seconds));
  UNPROTECT(1);
  return result;
}

SEXP r_profile_is_wanted(void) {
  set_flags();
  return Rf_ScalarLogical(work_is_observed);
}

// Gives the time, for the end.
SEXP r_profile_compile_begin(SEXP name) {
  abandon_piece();
  nvtx_push(as_string(name, "name"));
  return Rf_ScalarReal(system_seconds());
}

SEXP r_profile_compile_end(SEXP name, SEXP start, SEXP bytes) {
  double seconds = system_seconds() - Rf_asReal(start);
  abandon_piece();
  nvtx_pop();
  if (!is_profiling)
    return R_NilValue;
  work_description what = {WORK_COMPILE, lasting_name(as_string(name, "name")),
                           (size_t)Rf_asReal(bytes)};
  int call = call_number();
  make_room();
  pieces[count++] = (piece){what, NULL, 0, call, Rf_asReal(start), seconds};
  return R_NilValue;
}
