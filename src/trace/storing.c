// Chooses the terms to store. Costs are in a large GPU's additions of doubles.
#include "array/program.h"
#include "trace/plan.h"

#include <math.h>
#include <string.h>

#define LAUNCH_COST 3e7
// An estimate counts shared parts again, so it must stop somewhere.
#define MOST_COST 1e4

static double move_cost(const term *own) {
  double bytes = (double)value_bytes(own->self), size = (double)element_size(own->base.base.type);
  return size * (bytes <= 0x1p16 ? 0.25 : bytes <= 0x1p24 ? 2 : 6);
}

// By the start of the function's name.
static double function_cost(SEXP function) {
  static const struct {
    const char *start;
    double cost;
  } costs[] = {{"arith::divide", 20}, {"arith::power", 100},
               {"arith::", 1},        {"logic::", 1},
               {"index::", 2},        {"linalg::", 4},
               {"math::abs", 1},      {"math::sqrt", 20},
               {"math::", 40},        {"random::", 100},
               {"search::", 100},     {"to_", 1},
               {"same", 0},           {"is_", 1}};
  const char *name = CHAR(PRINTNAME(function));
  for (size_t k = 0; k < sizeof costs / sizeof *costs; k++)
    if (strncmp(name, costs[k].start, strlen(costs[k].start)) == 0)
      return costs[k].cost;
  return 200;
}

static void estimate_cost(term *own) {
  node_kind kind = own->base.kind;
  own->cost = kind == NODE_CALL || kind == NODE_SEARCH ? function_cost(own->base.function)
              : kind == NODE_CONSTANT                  ? 0
                                                       : 2;
  for (SEXP rest = value_contents(own->self); rest != R_NilValue; rest = CDR(rest)) {
    const term *each = term_of(CAR(rest));
    own->cost += each->is_leaf || each->home || each->is_chosen ? move_cost(each) : each->cost;
  }
  own->cost = fmin(own->cost, MOST_COST);
}

// Kernels beyond those that it remembers count as more work for the first.
static void add_demand(term *own, const void *reader, double elements) {
  int k = 0;
  while (k < own->demand_count && k < MAX_DEMANDS && own->demands[k].kernel != reader)
    k++;
  if (k == MAX_DEMANDS) {
    own->demands[0].elements += elements;
    return;
  }
  elements = k < own->demand_count ? fmax(elements, own->demands[k].elements) : elements;
  own->demands[k].kernel = reader;
  own->demands[k].elements = elements;
  own->demand_count += k == own->demand_count;
}

static void add_root_demands(operation *own, const operation *leader) {
  variable *out = stored_variable(own);
  term *root = out ? term_of(own->terms[0]) : NULL;
  // A store that has to be made anyway, and that nothing changes, serves all who need the term.
  if (root && out->writes == 1 && !root->home && is_computed(root->self)) {
    root->home = out;
    return;
  }
  // The shorter of two is read again along the longer.
  double elements = 0;
  for (int i = 0; i < MAX_EXPRESSIONS && own->terms[i]; i++)
    elements = fmax(elements, (double)value_of(own->terms[i])->length);
  for (int i = 0; i < MAX_EXPRESSIONS && own->terms[i]; i++)
    add_demand(term_of(own->terms[i]), leader, elements);
}

// A store shares the launch of another of its length that needs it.
static bool has_free_launch(const term *own, const list *stores) {
  for (int k = 0; k < own->demand_count; k++)
    for (int i = stores->count - 1; i >= 0 && i >= stores->count - 16; i--)
      if (own->demands[k].kernel == stores->items[i] &&
          ((term *)stores->items[i])->base.base.length == own->base.base.length)
        return true;
  return false;
}

static bool is_worth_storing(const term *own, const list *stores) {
  const value *held = &own->base.base;
  if (!is_computed(own->self) || value_bytes(own->self) > memory_limit(held->device) / 8)
    return false;
  double length = (double)held->length, elements = 0;
  for (int k = 0; k < own->demand_count; k++)
    elements += own->demands[k].elements;
  double saved = (elements - length) * own->cost, moves = (length + elements) * move_cost(own);
  if (has_free_launch(own, stores))
    return saved > moves || (own->is_chosen && elements > length);
  return saved > LAUNCH_COST + moves;
}

// From the results down, so that of the parts that two kernels share, the largest is stored.
static void choose_by_cost(planner *self) {
  list stores = {0};
  for (int i = self->terms.count - 1; i >= 0; i--) {
    term *own = self->terms.items[i];
    own->is_chosen = own->home || is_worth_storing(own, &stores);
    if (own->is_chosen) {
      append(self->tape, &stores, own);
      own->demand_count = 0;
      add_demand(own, own, (double)own->base.base.length);
    }
    for (SEXP rest = value_contents(own->self); rest != R_NilValue; rest = CDR(rest))
      for (int k = 0; k < own->demand_count; k++)
        add_demand(term_of(CAR(rest)), own->demands[k].kernel, own->demands[k].elements);
  }
}

// So that programs load it.
static void pretend_stored(term *own) {
  own->is_chosen = true;
  own->base.size = 1;
  own->base.base.kind = VALUE_STORED;
}

static term *largest_operand(const term *own) {
  term *largest = term_of(CAR(value_contents(own->self)));
  for (SEXP rest = value_contents(own->self); rest != R_NilValue; rest = CDR(rest))
    largest = term_of(CAR(rest))->base.size > largest->base.size ? term_of(CAR(rest)) : largest;
  return largest;
}

static void fit_programs(planner *self) {
  EACH (term, own, self->terms) {
    own->base.size = own->is_leaf || own->base.kind == NODE_CONSTANT ? 1 : 5;
    for (SEXP rest = value_contents(own->self); rest != R_NilValue; rest = CDR(rest))
      own->base.size += term_of(CAR(rest))->base.size + 3;
    if (own->base.size > MAX_STEPS) {
      program exact;
      while (!program_build(&exact, own->self))
        pretend_stored(largest_operand(own));
      own->base.size = program_size(&exact);
    }
    if (own->is_chosen)
      pretend_stored(own);
  }
  EACH (term, own, self->terms)
    if (own->is_chosen)
      term_set_stored(own, NULL);
}

static void choose_once(planner *self) {
  EACH (term, own, self->terms) {
    own->home = NULL;
    own->demand_count = 0;
  }
  EACH (operation, own, self->live) {
    if (!own->is_member)
      add_root_demands(own, own);
    EACH (operation, member, own->members)
      add_root_demands(member, own);
  }
  EACH (term, own, self->terms)
    estimate_cost(own);
  choose_by_cost(self);
}

void plan_choose_stores(planner *self) {
  EACH (term, own, self->terms)
    own->is_chosen = false;
  // A term costs less once its costly parts are stored, which only a first choice can tell.
  choose_once(self);
  choose_once(self);
  fit_programs(self);
}
