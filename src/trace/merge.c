// Reductions over the same extents have the same grid, so one kernel can do several, each in the
// order that it has alone.
#include "trace/plan.h"

#include <string.h>

#define MOST_PASSED 32

static bool can_merge(const operation *own) {
  const char *name = own->kind == CONSUMPTION ? CHAR(PRINTNAME(own->consumer)) : "";
  bool can = strncmp(name, "reduce<", 7) == 0 || strncmp(name, "margins<", 8) == 0;
  EACH (binding, each, own->bindings)
    can &= (size_t)each->offset < sizeof(reduction_fields);
  return can;
}

static bool can_join(const operation *own, const operation *leader) {
  const size_t common = sizeof(reduction_fields);
  return can_merge(leader) && !leader->is_member && leader->members.count + 1 < MAX_REDUCTIONS &&
         own->size == leader->size &&
         memcmp(own->data + common, leader->data + common, own->size - common) == 0 &&
         term_of(own->terms[0])->ready < leader->index;
}

void plan_merge_reductions(planner *self) {
  operation **live = (operation **)self->live.items;
  for (int i = 0; i < self->live.count; i++) {
    if (!can_merge(live[i]))
      continue;
    for (int k = i - 1; k >= 0 && k >= i - MOST_PASSED && is_device_work(live[k]); k--) {
      if (can_join(live[i], live[k])) {
        append(self->tape, &live[k]->members, live[i]);
        live[i]->is_member = true;
        break;
      }
    }
  }
}
