// The course of a recording: its start, the running of what it has noted, and its end.
#include "trace/entries.h"
#include "trace/plan.h"
#include "trace/run.h"

// Before a flush of more than this, R's collector is asked which temporaries are dead.
#define FEW_OPERATIONS 24
#define FEW_BYTES ((size_t)64 << 20)

bool is_recording;
unsigned recording_number;

bool record_suspend(void) {
  bool was_recording = is_recording;
  if (was_recording)
    the_tape->suspensions++;
  is_recording = false;
  return was_recording;
}

void record_resume(bool was_recording) {
  if (was_recording && the_tape) {
    the_tape->suspensions--;
    is_recording = true;
  }
}

static plan plan_from(tape *self, int first, bool is_final) {
  planner maker = {self, is_final, .mark = 0};
  plan_schedule(&maker, first);
  plan_merge_reductions(&maker);
  plan_choose_stores(&maker);
  plan_emit(&maker);
  plan_place(&maker);
  return maker.made;
}

static bool lacks_memory(const variable *own) {
  return own->bytes && is_visible(own) && !own->memory->block;
}

static size_t missing_bytes(const tape *self) {
  size_t bytes = 0;
  EACH (variable, own, self->held)
    bytes += lacks_memory(own) ? own->bytes : 0;
  return bytes;
}

static size_t few_bytes(const device *dev) {
  return memory_limit(dev) / 16 < FEW_BYTES ? memory_limit(dev) / 16 : FEW_BYTES;
}

static void find_dead(tape *self) {
  device *dev = self->base.device;
  bool is_long = self->device_count > FEW_OPERATIONS;
  if (is_long || missing_bytes(self) > few_bytes(dev))
    collect(dev, is_long);
  if (!is_long && missing_bytes(self) > 4 * few_bytes(dev))
    collect(dev, true);
}

static void run_noted(tape *self) {
  device *dev = self->base.device;
  find_dead(self);
  device_enter(dev);
  EACH (variable, own, self->held)
    if (lacks_memory(own))
      buffer_realize(own->memory);
  plan made = plan_from(self, self->done, false);
  device_enter(dev);
  SEXP arena = PROTECT(buffer_new(dev, made.arena_bytes));
  runner work = {self, NULL, buffer_address(arena), 0};
  runner_begin_round(&work);
  // Work that fails halfway must not be done again.
  self->is_spoilt = true;
  EACH (operation, own, made.operations) {
    runner_bind(&work, own);
    run_directly(own, dev);
  }
  self->is_spoilt = false;
  EACH (variable, own, self->held)
    own->memory->is_unfilled = own->memory->is_unfilled && own->bytes && !own->memory->block;
  handle_close(arena);
  UNPROTECT(1);
}

void tape_flush(tape *self) {
  bool was_recording = record_suspend();
  if ((self->held.count > 0 || self->device_count > 0) && !self->is_spoilt)
    run_noted(self);
  self->done = self->operations.count;
  self->device_count = 0;
  self->new_bytes = 0;
  tape_let_go(self);
  // The variables under old terms may have lost their memory.
  tape_new_epoch(self);
  record_resume(was_recording);
}

static void end_recording(void) {
  tape *self = the_tape;
  if (!self)
    return;
  tape_let_go(self);
  SET_VECTOR_ELT(R_ExternalPtrProtected(self->handle), KEPT_WHILE_RECORDING, R_NilValue);
  is_recording = false;
  recording_number = 0;
  the_tape = NULL;
  R_ReleaseObject(self->handle);
}

// R starts a verb again, with nothing recording, if it can. Then this does not return.
static void offer_to_r(void) {
  package_eval(Rf_lang1(Rf_install("interrupt_reader")));
}

void record_glance(void) {
  the_tape->has_glanced = true;
}

void record_refuse(const char *action) {
  tape_refuse(the_tape, action, false);
}

void record_look(void) {
  offer_to_r();
  record_glance();
  tape_flush(the_tape);
}

void record_stop(const char *action) {
  offer_to_r();
  package_eval(Rf_lang2(Rf_install("give_up"), PROTECT(Rf_mkString(action))));
  UNPROTECT(1);
}

SEXP r_record_begin(void) {
  static unsigned recordings;
  SEXP x = tape_new();
  R_PreserveObject(x);
  the_tape = handle_get(x, &tape_kind);
  recording_number = ++recordings;
  is_recording = true;
  return x;
}

SEXP r_record_end(void) {
  end_recording();
  return R_NilValue;
}

SEXP r_record_flush(void) {
  if (the_tape)
    tape_flush(the_tape);
  return R_NilValue;
}

// For R code that is no part of the recording. It may read the inputs that have been written.
SEXP r_record_pause(SEXP pauses) {
  if (!Rf_asLogical(pauses)) {
    record_resume(true);
    return R_NilValue;
  }
  if (the_tape->written.count > 0)
    tape_flush(the_tape);
  record_suspend();
  return R_NilValue;
}

// Says whether a verb runs from here on. Gives what has happened since the last time.
SEXP r_record_turn(SEXP is_in_verb) {
  tape *self = the_tape;
  // A flush may come inside one of R's reads, where nothing can be collected.
  if (self->new_bytes && self->new_bytes > 4 * few_bytes(self->base.device)) {
    self->new_bytes = 0;
    collect(self->base.device, true);
  }
  if (self->suspensions > 0)
    tape_refuse(self, "goes on after an error of the device", true);
  const char *names[] = {"looks", "has_glanced", "refusal", "may_retry", "count", ""};
  SEXP news = PROTECT(Rf_mkNamed(VECSXP, names));
  int *looks = INTEGER(SET_VECTOR_ELT(news, 0, Rf_allocVector(INTSXP, self->looks.count)));
  EACH (variable, each, self->looks) {
    *looks++ = each->slot;
    each->is_listed = false;
  }
  SET_VECTOR_ELT(news, 1, Rf_ScalarLogical(self->has_glanced));
  SET_VECTOR_ELT(news, 2, self->refusal ? Rf_mkString(self->refusal) : R_NilValue);
  SET_VECTOR_ELT(news, 3, Rf_ScalarLogical(self->may_retry));
  SET_VECTOR_ELT(news, 4, Rf_ScalarInteger(self->operations.count));
  self->looks.count = 0;
  self->has_glanced = false;
  self->is_in_verb = Rf_asLogical(is_in_verb);
  UNPROTECT(1);
  return news;
}

// Makes the plan of a recording whose work has run, or else of one that is given up.
SEXP r_record_plan(SEXP is_replayable) {
  tape *self = the_tape;
  record_suspend();
  self->ticket = new_ticket();
  self->is_replayable = Rf_asLogical(is_replayable);
  self->current = device_chosen();
  self->final = self->is_replayable ? plan_from(self, 0, true) : plan_of_checks(self);
  bool has_worked = false;
  EACH (operation, own, self->final.operations) {
    bool may_fail = own->kind >= GUARD && own != self->operations.items[self->operations.count - 1];
    self->needs_backup |= has_worked && (may_fail || own->kind == DOWNLOAD);
    self->draws |= own->is_ordered;
    has_worked |= is_device_work(own);
  }
  return R_NilValue;
}
