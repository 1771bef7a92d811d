// Gives each array of a plan its place. Temporaries that are never needed at once share memory.
#include "array/answers.h"
#include "trace/plan.h"

#include <stddef.h>

// As cuBLAS wants for its workspace, and for its choice of method not to depend on an address.
#define ALIGNMENT 256

static size_t padded_size(const variable *own) {
  return (own->bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// `answers` counts the slots that the level has taken.
static placing place_of(const planner *self, const variable *own, int *answers) {
  if (!self->is_final)
    return own->memory && (own->memory->block || is_visible(own)) ? IN_BUFFER : IN_ARENA;
  if (own->kind == CONSTANT_ARRAY)
    return IN_BUFFER;
  if (own->slot)
    return IN_FRAME;
  bool is_for_host = own->is_answer && own->read_in != self->mark;
  return is_for_host && ++*answers <= ANSWER_SLOTS / 2 ? IN_ANSWER_SLOT : IN_ARENA;
}

static void add_workspace(tape *self, operation *own) {
  variable *workspace = variable_new(self, TEMPORARY);
  workspace->bytes = own->routine.workspace_bytes;
  operation_bind(self, own, workspace, offsetof(routine_addresses, workspace), true);
}

// Gives the arena's variables, in the order of their first uses.
static list place_variables(planner *self) {
  list temporaries = {0};
  unsigned mark = new_mark();
  int time = 0, answers = 0;
  EACH (operation, own, self->made.operations) {
    answers = is_device_work(own) ? answers : 0;
    if (self->is_final && own->routine.workspace_bytes)
      add_workspace(self->tape, own);
    EACH (binding, each, own->bindings) {
      variable *to = each->to;
      to->last_use = time;
      if (to->kind == HOST_VALUE || to->live_in == mark)
        continue;
      to->live_in = mark;
      to->first_use = time;
      to->place = place_of(self, to, &answers);
      append(self->tape, &self->made.variables, to);
      if (to->place == IN_ARENA)
        append(self->tape, &temporaries, to);
      if (self->is_final && to->place == IN_BUFFER)
        tape_keep(self->tape, to->sample, KEPT_ALWAYS);
    }
    time++;
  }
  return temporaries;
}

// `taken` is in the order of the offsets. The variable gets the first gap that is large enough.
static void take_room(planner *self, list *taken, variable *own) {
  variable **all = (variable **)taken->items;
  int count = 0, place = 0;
  for (int k = 0; k < taken->count; k++)
    if (all[k]->last_use >= own->first_use)
      all[count++] = all[k];
  taken->count = count;
  for (own->offset = 0; place < count && own->offset + own->bytes > all[place]->offset; place++)
    own->offset = all[place]->offset + padded_size(all[place]);
  append(self->tape, taken, own);
  for (int k = count; k > place; k--)
    taken->items[k] = taken->items[k - 1];
  taken->items[place] = own;
  size_t end = own->offset + padded_size(own);
  self->made.arena_bytes = end > self->made.arena_bytes ? end : self->made.arena_bytes;
}

void plan_place(planner *self) {
  list temporaries = place_variables(self), taken = {0};
  EACH (variable, own, temporaries)
    take_room(self, &taken, own);
}
