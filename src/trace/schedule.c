#include "trace/plan.h"

static bool is_needed(const planner *self, const operation *own) {
  if (!self->is_final && !is_device_work(own))
    return false;
  EACH (binding, each, own->bindings)
    if (each->writes &&
        (each->to->live_in == self->mark || (!self->is_final && is_visible(each->to))))
      return true;
  return own->has_effect;
}

// Adds the operation's terms that lack the mark, and gives the first of them.
static int reach_terms(tape *own_tape, list *terms, const operation *own, unsigned mark) {
  int first = terms->count;
  for (int i = 0; i < MAX_EXPRESSIONS && own->terms[i]; i++)
    terms_reach(own_tape, terms, own->terms[i], mark);
  return first;
}

static void mark_needs(planner *self, const operation *own) {
  EACH (binding, each, own->bindings) {
    each->to->live_in = self->mark;
    if (!each->writes && own->kind != DOWNLOAD)
      each->to->read_in = self->mark;
  }
  for (int k = reach_terms(self->tape, &self->terms, own, self->mark); k < self->terms.count; k++) {
    variable *read = ((term *)self->terms.items[k])->base.variable;
    if (read)
      read->live_in = read->read_in = self->mark;
  }
}

static int higher(int a, int b) {
  return a > b ? a : b;
}

// The host's steps of a level come before the device's, which keeps to the order of the tape. Level
// 0 has no draws and no work of the device, so a call that fails there has lost nothing.
static void set_levels(planner *self) {
  int reached = 1, last_ordered = 1, highest = 0;
  unsigned mark = new_mark();
  list terms = {0};
  EACH (operation, own, self->live) {
    bool is_queued = is_device_work(own) || own->kind == UPLOAD;
    int level = is_queued ? reached : own->is_ordered ? last_ordered : own->kind == DOWNLOAD;
    terms.count = 0;
    reach_terms(self->tape, &terms, own, mark);
    EACH (term, each, terms)
      level = each->base.variable ? higher(level, each->base.variable->level) : level;
    EACH (binding, each, own->bindings) {
      const variable *to = each->to;
      int of_queued = each->writes ? to->read_level : 0;
      int of_host = to->write_level ? to->write_level + 1 : 0;
      level = higher(level, higher(to->level, is_queued ? of_queued : of_host));
    }
    bool is_result = own->kind == EVALUATION && Rf_isNull(VECTOR_ELT(own->detail, STEP_PATTERN));
    own->level = is_result ? highest + 1 : level;
    EACH (binding, each, own->bindings) {
      variable *to = each->to;
      if (each->writes)
        *(is_queued ? &to->write_level : &to->level) = level;
      else if (!is_queued)
        to->read_level = higher(to->read_level, level);
    }
    reached = is_queued || own->is_barrier ? higher(reached, level) : reached;
    last_ordered = own->is_ordered ? level : last_ordered;
    highest = higher(highest, level);
  }
}

// Answers are read first, before a verb can take their slots.
static int rank_of(const operation *own) {
  bool is_answer = own->kind == DOWNLOAD && binding_at(own, 0)->to->is_answer;
  return is_answer ? 0 : own->kind == UPLOAD ? 2 : is_device_work(own) ? 3 : 1;
}

static int compare_operations(const void *first, const void *second) {
  const operation *a = *(operation *const *)first, *b = *(operation *const *)second;
  if (a->level != b->level)
    return a->level - b->level;
  return rank_of(a) != rank_of(b) ? rank_of(a) - rank_of(b) : a->index - b->index;
}

void plan_schedule(planner *self, int first) {
  self->mark = new_mark();
  for (int i = self->tape->operations.count - 1; i >= first; i--) {
    operation *own = self->tape->operations.items[i];
    if (!is_needed(self, own))
      continue;
    mark_needs(self, own);
    own->level = 0;
    own->members.count = 0;
    own->is_member = false;
    append(self->tape, &self->live, own);
  }
  terms_sort(&self->terms);
  for (int low = 0, high = self->live.count - 1; low < high; low++, high--) {
    void *swapped = self->live.items[low];
    self->live.items[low] = self->live.items[high];
    self->live.items[high] = swapped;
  }
  if (self->is_final) {
    set_levels(self);
    sort_list(&self->live, compare_operations);
  }
}

plan plan_of_checks(tape *self) {
  plan made = {0};
  unsigned mark = new_mark();
  EACH (operation, own, self->operations) {
    bool is_usable = own->kind >= GUARD && !own->is_ordered;
    EACH (binding, each, own->bindings)
      is_usable &= each->writes || each->to->live_in == mark;
    if (!is_usable)
      continue;
    EACH (binding, each, own->bindings)
      each->to->live_in = mark;
    own->level = 0;
    append(self, &made.operations, own);
  }
  return made;
}
