// Tries a function's recordings on a call.
#include "array/answers.h"
#include "array/array.h"
#include "array/vector.h"
#include "core/host.h"
#include "core/queue.h"
#include "core/transfer.h"
#include "trace/entries.h"
#include "trace/pattern.h"
#include "trace/run.h"

#include <Rversion.h>
#include <string.h>

#if R_VERSION < R_Version(4, 5, 0)
#define R_ClosureEnv CLOENV
#endif

// A larger arena goes back to the pool after each call.
#define KEPT_ARENA_BYTES ((size_t)64 << 20)

// What follows the slots in a frame: R's seed before the call, pairs of an input and its copy, and
// an arena that is for this call alone.
enum { FRAME_SEED = 1, FRAME_BACKUPS, FRAME_ARENA, FRAME_EXTRAS = FRAME_ARENA };

typedef struct {
  runner work;
  tape *tape;
  SEXP scope, result;
} replay;

static SEXP frame_symbol(void) {
  static SEXP symbol;
  return symbol ? symbol : (symbol = Rf_install(".frame"));
}

static SEXP slot_of(const replay *self, const variable *own) {
  return VECTOR_ELT(self->work.frame, own->slot - 1);
}

static void set_extra(SEXP frame, int which, SEXP x) {
  SET_VECTOR_ELT(frame, XLENGTH(frame) - which, x);
}

static SEXP extra(SEXP frame, int which) {
  return VECTOR_ELT(frame, XLENGTH(frame) - which);
}

static bool evaluate(replay *self, const operation *own) {
  SEXP where = VECTOR_ELT(own->detail, STEP_WHERE), pattern = VECTOR_ELT(own->detail, STEP_PATTERN);
  if (TYPEOF(where) == INTSXP)
    where = R_ClosureEnv(VECTOR_ELT(self->work.frame, INTEGER(where)[0] - 1));
  // No work may have touched an array that is empty, or whose elements do not matter.
  EACH (binding, each, own->bindings)
    if (each->to->kind == TEMPORARY && Rf_isNull(slot_of(self, each->to)))
      runner_address(&self->work, each->to);
  SEXP x = Rf_eval(VECTOR_ELT(own->detail, STEP_CODE), Rf_isNull(where) ? self->scope : where);
  if (Rf_isNull(pattern)) {
    self->result = Rf_VectorToPairList(PROTECT(x));
    UNPROTECT(1);
    return true;
  }
  bool matches = pattern_match(pattern, PROTECT(x), self->work.frame);
  UNPROTECT(1);
  // A verb's pending result may read a temporary that later work overwrites.
  EACH (binding, each, own->bindings)
    if (matches && own->is_ordered && each->to->kind == INPUT_ARRAY && each->writes)
      value_buffer(slot_value(slot_of(self, each->to)));
  return matches;
}

static bool holds(const replay *self, const operation *own) {
  SEXP x = slot_of(self, binding_at(own, 0)->to);
  size_t bytes = (size_t)XLENGTH(x) * element_size(element_type_of(x));
  return !bytes || memcmp(vector_data(x), vector_data(own->detail), bytes) == 0;
}

static void download(replay *self, const operation *own) {
  variable *from = binding_at(own, 0)->to;
  device *dev = self->tape->base.device;
  transfer what = *(const transfer *)own->data;
  SEXP x = host_vector(what.host_type, what.count);
  SET_VECTOR_ELT(self->work.frame, binding_at(own, 1)->to->slot - 1, x);
  device_enter(dev);
  if (from->place == IN_ANSWER_SLOT) {
    memcpy(REAL(x), answers_await((answer_slot *)from->address, dev),
           sizeof(double) * ANSWER_COUNT);
    return;
  }
  what.stream = dev->stream;
  what.address = runner_address(&self->work, from) + (uint64_t)binding_at(own, 0)->shift;
  transfer_down(what, vector_writable_data(x));
}

static bool upload(replay *self, const operation *own) {
  SEXP x = slot_of(self, binding_at(own, 0)->to);
  device *dev = self->tape->base.device;
  device_enter(dev);
  transfer what = {dev->stream, runner_address(&self->work, binding_at(own, 1)->to),
                   binding_at(own, 0)->type, element_type_of(x), XLENGTH(x)};
  return transfer_up(what, vector_data(x)) < 0;
}

// False if the array is also another input, as it was not when it was recorded.
static bool prepare_write(replay *self, const variable *own) {
  SEXP x = slot_of(self, own), frame = self->work.frame;
  array_prepare_write(x);
  EACH (variable, other, self->tape->slots) {
    SEXP content = other->kind == INPUT_ARRAY && other != own ? slot_of(self, other) : R_NilValue;
    if (!Rf_isNull(content) && slot_value(content) == slot_value(x))
      return false;
  }
  for (SEXP each = extra(frame, FRAME_BACKUPS); each != R_NilValue; each = CDR(each))
    if (CAAR(each) == x)
      return true;
  if (self->tape->needs_backup) {
    SEXP pair = Rf_cons(x, value_copy(slot_value(x)));
    set_extra(frame, FRAME_BACKUPS, Rf_cons(pair, extra(frame, FRAME_BACKUPS)));
  }
  return true;
}

static bool run_work(replay *self, operation **all, int count) {
  EACH (variable, own, self->tape->written)
    if (!Rf_isNull(slot_of(self, own)) && !prepare_write(self, own))
      return false;
  for (int i = 0; i < count; i++)
    if (!runner_bind(&self->work, all[i]))
      return false;
  device_enter(self->tape->base.device);
  run_as_graphs(all, count, self->tape->base.device);
  return true;
}

// For the first step past level 0. False if the recording is of no use here.
static bool begin_work(replay *self) {
  tape *own = self->tape;
  EACH (handle, each, own->kernels)
    if (each->closed)
      return false;
  if (own->draws) {
    SEXP call =
        PROTECT(Rf_lang3(Rf_install("[["), R_GlobalEnv, PROTECT(Rf_mkString(".Random.seed"))));
    set_extra(self->work.frame, FRAME_SEED, Rf_eval(call, R_BaseEnv));
    UNPROTECT(2);
  }
  device *dev = own->base.device;
  if (!dev)
    return true;
  device_enter(dev);
  SEXP kept = R_ExternalPtrProtected(own->handle), arena = VECTOR_ELT(kept, KEPT_ARENA);
  arena = Rf_isNull(arena) ? buffer_new(dev, own->final.arena_bytes) : arena;
  if (own->final.arena_bytes > KEPT_ARENA_BYTES)
    set_extra(self->work.frame, FRAME_ARENA, arena);
  else
    SET_VECTOR_ELT(kept, KEPT_ARENA, arena);
  self->work.arena = buffer_address(arena);
  if (own->is_dirty && own->counters)
    queue_zeros(dev->stream, buffer_use(own->counters->memory, dev->stream), own->counters->bytes);
  own->is_dirty = true;
  return true;
}

static void free_own_arena(SEXP frame) {
  if (!Rf_isNull(extra(frame, FRAME_ARENA)))
    handle_close(extra(frame, FRAME_ARENA));
}

static int run_on_device(replay *self, operation **all, int count) {
  if (all[0]->kind == UPLOAD)
    return upload(self, all[0]);
  if (all[0]->kind != DOWNLOAD)
    return run_work(self, all, count) ? count : 0;
  download(self, all[0]);
  return 1;
}

// Runs the operations from this one on that go together. Gives their number, or 0 if one fails.
static int run_next(replay *self, operation **all, int most) {
  int count = 0;
  while (count < most && is_device_work(all[count]))
    count++;
  if (all[0]->level > 0)
    runner_begin_round(&self->work);
  switch (all[0]->kind) {
  case EVALUATION:
    return evaluate(self, all[0]);
  case GUARD:
    return holds(self, all[0]);
  default:
    return self->tape->base.device ? run_on_device(self, all, count) : 0;
  }
}

unsigned long new_ticket(void) {
  static unsigned long tickets;
  return ++tickets;
}

// Gives the operation that failed, or NULL.
static const operation *attempt(replay *self) {
  tape *own = self->tape;
  operation **all = (operation **)own->final.operations.items;
  unsigned long ticket = 0;
  for (int i = 0, count = own->final.operations.count, done; i < count; i += done) {
    if (!ticket && all[i]->level > 0) {
      own->ticket = ticket = new_ticket();
      if (!begin_work(self))
        return all[i];
    }
    done = run_next(self, all + i, count - i);
    // An event handler may have replayed it meanwhile, in the same arena.
    if (!done || (ticket && own->ticket != ticket))
      return all[i];
  }
  if (!own->is_replayable)
    own->ticket = new_ticket();
  return NULL;
}

static bool reads_input(const operation *own) {
  return Rf_isSymbol(VECTOR_ELT(own->detail, STEP_CODE));
}

// For the failure that came latest. `which` is its recording's number, from 1. A call is of a new
// kind if only the types or the shapes of its inputs are new.
static SEXP failure_to_r(int which, const operation *failed, bool is_new_kind) {
  const char *names[] = {"which", "site", "is_late", "is_new_kind", ""};
  SEXP miss = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(miss, 0, Rf_ScalarInteger(which));
  SET_VECTOR_ELT(miss, 1, failed ? failed->site : R_NilValue);
  SET_VECTOR_ELT(miss, 2, Rf_ScalarLogical(failed && failed->level > 0));
  SET_VECTOR_ELT(miss, 3, Rf_ScalarLogical(is_new_kind));
  UNPROTECT(1);
  return miss;
}

// Gives a pairlist of the result and its visibility; FALSE if the call is of a kind that
// cannot be replayed; or else a list that says what failed. `scope` has the call's arguments.
SEXP r_replay(SEXP recordings, SEXP scope) {
  if (capture_is_open)
    return Rf_ScalarLogical(FALSE);
  const operation *latest = NULL;
  int which = 0;
  bool is_new_kind = true;
  for (int k = 0; k < Rf_length(recordings) && !(latest && latest->level > 0); k++) {
    tape *own = handle_get(VECTOR_ELT(recordings, k), &tape_kind);
    if (own->base.device && own->current != device_chosen())
      continue;
    SEXP frame = PROTECT(Rf_allocVector(VECSXP, own->slots.count + FRAME_EXTRAS));
    Rf_defineVar(frame_symbol(), frame, scope);
    replay self = {{own, frame, 0, 0}, own, scope, R_NilValue};
    const operation *failed = attempt(&self);
    UNPROTECT(1);
    if (!failed && !own->is_replayable)
      return Rf_ScalarLogical(FALSE);
    own->is_dirty &= failed && failed->level == 0;
    free_own_arena(frame);
    if (!failed)
      return self.result;
    is_new_kind &= failed->level == 0 && failed->kind == EVALUATION && reads_input(failed) &&
                   pattern_failed_by_shape();
    if (!latest || failed->level > 0 || failed->index > latest->index) {
      latest = failed;
      which = k + 1;
    }
  }
  return failure_to_r(which, latest, is_new_kind);
}

// After a replay that failed: puts back R's seed, and the inputs that were written.
SEXP r_replay_undo(SEXP frame) {
  free_own_arena(frame);
  if (!Rf_isNull(extra(frame, FRAME_SEED)))
    Rf_defineVar(R_SeedsSymbol, extra(frame, FRAME_SEED), R_GlobalEnv);
  for (SEXP each = extra(frame, FRAME_BACKUPS); each != R_NilValue; each = CDR(each)) {
    SEXP copy = CDAR(each);
    CUdeviceptr to = array_write(CAAR(each));
    queue_copy(value_device(copy)->stream, to, value_address(copy), value_bytes(copy));
  }
  return R_NilValue;
}

// The array that a step's code takes from a slot. Only a result that is given once has no view.
SEXP r_replay_array(SEXP content, SEXP model, SEXP is_sole) {
  SEXP held = slot_value(content);
  bool is_own = TYPEOF(content) == EXTPTRSXP && LOGICAL(is_sole)[0];
  SEXP x = PROTECT(vector_of(is_own ? held : value_view(held)));
  SHALLOW_DUPLICATE_ATTRIB(x, model);
  UNPROTECT(1);
  return x;
}

// When each was last used, as a number that rises.
SEXP r_replay_ticket(SEXP x) {
  return Rf_ScalarReal((double)((const tape *)handle_get(x, &tape_kind))->ticket);
}
