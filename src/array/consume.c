#include "array/consume.h"

#include "array/array.h"
#include "array/entries.h"

// A value is stored once this many kernels have computed it: a mean and an sd take three.
#define MAX_USES 3

// Stores the outermost such value, if any. Its own operands have been computed just as often, and
// `earlier_uses` keeps them from being stored with it.
static bool store_reused(const program *self, int earlier_uses) {
  for (const visit *each = self->visits; each < self->visits + self->visit_count; each++) {
    if (!each->value || !is_computed(each->value))
      continue;
    if (node_of(each->value)->uses >= earlier_uses + MAX_USES) {
      if (!value_store_if_room(each->value))
        node_of(each->value)->uses = 0;
      return true;
    }
  }
  return false;
}

static void count_uses(const program *self) {
  for (int i = 0; i < self->visit_count; i++) {
    int first = 0;
    while (self->visits[first].value != self->visits[i].value)
      first++;
    if (first == i && self->visits[i].value && node_of(self->visits[i].value))
      node_of(self->visits[i].value)->uses++;
  }
}

// Storing a value drops its operands, so all programs are then built again.
static void build_programs(const consumption *self, program *programs) {
  const node *stored = self->stores ? node_of(self->expressions[0]) : NULL;
  for (int i = 0; i < self->count;) {
    program_build(&programs[i], self->expressions[i]);
    i = store_reused(&programs[i], stored ? stored->uses : 0) ? 0 : i + 1;
  }
}

void consume(consumption *self) {
  device *dev = value_device(self->expressions[0]);
  device_enter(dev);
  program programs[MAX_EXPRESSIONS];
  build_programs(self, programs);
  const kernel *function = compiled_kernel(dev, self->consumer, programs, self->count);
  void *parameters[MAX_EXPRESSIONS + 1] = {self->words};
  for (int i = 0; i < self->count; i++) {
    program_bind(&programs[i]);
    count_uses(&programs[i]);
    parameters[i + 1] = programs[i].words;
  }
  device_enter(dev);
  geometry_launch(&self->layout, function, dev->stream, parameters);
}

// Each of `fields` is a whole number, NULL, or an array that no other value shares.
SEXP r_consume(SEXP consumer, SEXP expressions, SEXP fields, SEXP grid) {
  consumption job = {.layout = {{1, 1, 1}, {THREADS, 1, 1}, 0}, .count = LENGTH(expressions)};
  if (job.count < 1 || job.count > MAX_EXPRESSIONS || LENGTH(fields) > MAX_CONSUMER_WORDS)
    raise_argument(text("A consumer takes 1 to %d expressions, and at most %d fields.",
                        MAX_EXPRESSIONS, MAX_CONSUMER_WORDS));
  job.consumer = Rf_install(as_string(consumer, "consumer"));
  for (int i = 0; i < LENGTH(grid); i++)
    job.layout.grid[i] = as_whole_at(grid, i, "grid", 0, MAX_LENGTH);
  if (job.layout.grid[0] == 0)
    return R_NilValue;
  for (int i = 0; i < job.count; i++) {
    job.expressions[i] = value_source(array_value(VECTOR_ELT(expressions, i)));
    device_check_same(value_device(job.expressions[0]), value_device(job.expressions[i]));
  }
  for (int i = 0; i < LENGTH(fields); i++) {
    SEXP field = VECTOR_ELT(fields, i);
    job.words[i] = is_array(field)    ? array_read(field)
                   : Rf_isNull(field) ? 0
                                      : (uint64_t)Rf_asReal(field);
  }
  consume(&job);
  return R_NilValue;
}
