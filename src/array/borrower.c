#include "array/borrower.h"

#include "api/callers.h"
#include "api/system.h"
#include "core/r.h"

#include <string.h>

#define KNOWN_TRAILS 16

static bool is_among(const char *name, const char *const *names) {
  while (*names && strcmp(name, *names) != 0)
    names++;
  return *names != NULL;
}

static bool is_ours(caller each) {
  static const char *file;
  file = file ? file : system_path_of((const void *)&file);
  return strcmp(each.file, file) == 0;
}

static bool is_r(caller each) {
  static const union {
    SEXP (*function)(SEXP, SEXP);
    const void *address;
  } evaluator = {Rf_eval};
  static const char *file;
  file = file ? file : system_path_of(evaluator.address);
  return strcmp(each.file, file) == 0;
}

static bool is_r_package(caller each) {
  static const char *const places[] = {
      "/stats/libs/",   "/utils/libs/",   "/graphics/libs/",    "/grDevices/libs/",   "/grid/libs/",
      "/splines/libs/", "/methods/libs/", "/modules/lapack.so", "/modules//lapack.so"};
  for (size_t i = 0; i < sizeof places / sizeof *places; i++)
    if (strstr(each.file, places[i]))
      return true;
  return false;
}

// The code that asks runs under the nearest evaluation.
static bool look_for_stranger(caller each, void *found) {
  *(bool *)found = !is_ours(each) && !is_r(each) && !is_r_package(each);
  return !*(bool *)found && strcmp(each.function, "Rf_eval") != 0;
}

// A loop asks again for each element, so the answers are kept.
bool borrower_is_stranger(void) {
  static struct {
    trail callers;
    bool is_stranger;
  } known[KNOWN_TRAILS];
  static unsigned next;
  const void *frame = __builtin_frame_address(0);
  for (int i = 0; i < KNOWN_TRAILS; i++)
    if (trail_is_current(&known[i].callers, frame))
      return known[i].is_stranger;
  next = (next + 1) % KNOWN_TRAILS;
  trail_record(&known[next].callers, frame);
  callers_visit(look_for_stranger, &known[next].is_stranger);
  return known[next].is_stranger;
}

typedef struct {
  bool is_past_finalizer, is_found;
} search;

// With an address in hand, R's own functions run R code for a warning, an event or another array.
static bool look_for_waiting(caller each, void *data) {
  static const char *const pauses[] = {"Rf_warning", "Rf_warningcall", "R_ProcessEvents",
                                       "R_CheckUserInterrupt", NULL};
  search *self = data;
  self->is_past_finalizer = self->is_past_finalizer || is_r(each);
  self->is_found = self->is_past_finalizer &&
                   (is_ours(each) || is_r_package(each) || is_among(each.function, pauses));
  return !self->is_found;
}

bool borrower_is_waiting(void) {
  search state = {false, false};
  callers_visit(look_for_waiting, &state);
  return state.is_found;
}
