// Puts the host's steps on the tape, and the arrays that come from R and go back to it.
#include "array/array.h"
#include "array/expression.h"
#include "array/holder.h"
#include "array/recording.h"
#include "core/host.h"
#include "core/transfer.h"
#include "trace/entries.h"
#include "trace/numbers.h"
#include "trace/pattern.h"

#include <math.h>

// One of the arrays that R gave. Several may share a variable.
typedef struct {
  SEXP array, holder;
  variable *variable;
  int slot;
} input;

static const input *input_with(SEXP x) {
  EACH (const input, each, the_tape->inputs)
    if (each->array == x)
      return each;
  return NULL;
}

static SEXP array_facts(const value *own, int alias, bool is_same) {
  SEXP facts = Rf_allocVector(REALSXP, ARRAY_FACTS);
  REAL(facts)[ARRAY_TYPE] = own->type;
  REAL(facts)[ARRAY_LENGTH] = (double)own->length;
  REAL(facts)[ARRAY_BOUND] = (double)own->bound;
  REAL(facts)[ARRAY_DEVICE] = own->device->index;
  REAL(facts)[ARRAY_ALIAS] = alias;
  REAL(facts)[ARRAY_IS_SAME] = is_same;
  return facts;
}

// Makes an array an input. Gives list(slot, facts).
SEXP r_record_input(SEXP x, SEXP is_from_step) {
  SEXP holder = device_holder(x), held = holder_value(holder);
  bool is_view = value_of(held)->kind == VALUE_WINDOW;
  if (is_view)
    record_refuse("uses a view");
  SEXP source =
      PROTECT(value_source(is_view ? array_value(view_array(held)) : holder_live_value(holder)));
  bool was_recording = record_suspend();
  buffer *memory = handle_get(value_buffer(source), &buffer_kind);
  record_resume(was_recording);
  tape_use_device(the_tape, memory->base.device);
  bool is_known = memory->recording == recording_number;
  if (is_known && !memory->variable->slot)
    tape_refuse(the_tape, "reads an array that it has put outside itself", false);
  const input *same = is_known ? input_with(x) : NULL;
  if (!is_known)
    variable_attach(variable_new(the_tape, INPUT_ARRAY), memory);
  variable *own = memory->variable;
  tape_count_kept(the_tape, !is_known && Rf_asLogical(is_from_step) ? own->bytes : 0);
  own->is_aliased |= is_known && !same;
  int alias = same ? same->slot : own->slot;
  input *made = tape_allocate(the_tape, sizeof *made);
  *made = (input){tape_keep(the_tape, x, KEPT_WHILE_RECORDING), holder, own,
                  variable_add_slot(the_tape, own)};
  append(the_tape, &the_tape->inputs, made);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(result, 0, Rf_ScalarInteger(made->slot));
  SET_VECTOR_ELT(result, 1, array_facts(value_of(source), alias, same));
  UNPROTECT(2);
  return result;
}

void record_write(SEXP x, SEXP holder, bool frees) {
  const input *own = input_with(x);
  if (!own)
    return;
  // An array that borrows its memory is about to get its own, which the next recording will find.
  bool borrows = holder != own->holder || value_of(holder_value(holder))->kind != VALUE_STORED;
  if (frees)
    tape_refuse(the_tape, "frees an array that is not its own", false);
  else if (borrows || own->variable->is_aliased || own->variable->kind != INPUT_ARRAY)
    tape_refuse(the_tape, "writes to an array that shares its memory", true);
  else if (!own->variable->is_written)
    append(the_tape, &the_tape->written, own->variable);
  own->variable->is_written = true;
}

// Has a replay give the array to R. Gives its slot, whether that holds `x` just as it is, and how
// often the variable has been given.
SEXP r_record_export(SEXP x, SEXP is_result) {
  const input *given = input_with(x);
  int slot = given ? given->slot : 0;
  if (!given) {
    SEXP source = PROTECT(value_source(holder_live_value(device_holder(x))));
    variable *own = variable_of(the_tape, handle_get(value_buffer(source), &buffer_kind));
    own->exports++;
    tape_count_kept(the_tape, !own->slot && !Rf_asLogical(is_result) ? own->bytes : 0);
    own->exported = *value_of(source);
    slot = own->slot ? own->slot : variable_add_slot(the_tape, own);
    UNPROTECT(1);
  }
  SEXP result = Rf_mkNamed(INTSXP, (const char *[]){"slot", "is_input", "count", ""});
  INTEGER(result)[0] = slot;
  INTEGER(result)[1] = given != NULL;
  INTEGER(result)[2] = variable_in_slot(the_tape, slot)->exports;
  return result;
}

// A slot for a function.
SEXP r_record_slot(void) {
  return Rf_ScalarInteger(variable_add_slot(the_tape, variable_new(the_tape, HOST_VALUE)));
}

SEXP record_download(SEXP x, element_type host_type, int64_t first, int64_t count) {
  x = PROTECT(value_source(x));
  element_type type = value_of(x)->type;
  buffer *memory = handle_get(value_buffer(x), &buffer_kind);
  variable *source = variable_original(the_tape, variable_of(the_tape, memory));
  SEXP sample = PROTECT(host_vector(host_type, count));
  transfer what = {NULL, 0, type, host_type, count};
  operation *own = operation_new(the_tape, DOWNLOAD, &what, sizeof what);
  operation_bind(the_tape, own, source, -1, false)->shift = first * (int64_t)element_size(type);
  SEXP numbers = PROTECT(numbers_new(sample, true));
  operation_bind(the_tape, own, numbers_variable(numbers), -1, true);
  operation_add(the_tape, own);
  tape_flush(the_tape);
  bool was_recording = record_suspend();
  value_read(x, first, count, host_type, vector_writable_data(sample));
  record_resume(was_recording);
  if (type == TYPE_DOUBLE && count > 0 && count <= ANSWER_COUNT) {
    SEXP at = expression_lattice(value_device(x), count, (lattice){.start = first, .step = 1});
    numbers_set_twin(numbers, expression_gather(value_share(x), PROTECT(at)));
    UNPROTECT(1);
  }
  UNPROTECT(3);
  return numbers;
}

static void add_guard(variable *own, SEXP site) {
  operation *guard = operation_new(the_tape, GUARD, NULL, 0);
  // An optimiser's C code may change its vector in place.
  guard->detail = tape_keep(the_tape, Rf_duplicate(own->sample), KEPT_ALWAYS);
  guard->site = tape_keep(the_tape, site, KEPT_ALWAYS);
  guard->has_effect = true;
  operation_bind(the_tape, guard, own, -1, false);
  operation_add(the_tape, guard);
}

void record_assumption(SEXP numbers) {
  SEXP site = PROTECT(package_eval(Rf_lang1(Rf_install("present_site"))));
  add_guard(numbers_variable(numbers), site);
  UNPROTECT(1);
}

// For numbers that were looked at. False, with no guard, if they are from the device.
SEXP r_record_guard(SEXP slot, SEXP site) {
  variable *own = variable_in_slot(the_tape, Rf_asInteger(slot));
  if (!own->is_from_device && !own->is_fixed) {
    add_guard(own, site);
    own->is_fixed = true;
  }
  return Rf_ScalarLogical(own->is_fixed);
}

// Whether the numbers are from the device, or have a fraction, and so are no size.
SEXP r_record_is_data(SEXP slot) {
  const variable *own = variable_in_slot(the_tape, Rf_asInteger(slot));
  bool is_data = own->is_from_device || TYPEOF(own->sample) == CPLXSXP;
  for (R_xlen_t i = 0; !is_data && TYPEOF(own->sample) == REALSXP && i < XLENGTH(own->sample); i++)
    is_data = REAL_ELT(own->sample, i) > floor(REAL_ELT(own->sample, i));
  return Rf_ScalarLogical(is_data);
}

static void bind_slot(operation *own, int slot, bool writes) {
  variable *to = variable_in_slot(the_tape, slot);
  operation_bind(the_tape, own, to, -1, writes && to->slot == slot);
}

// Code finds a slot as .frame[[k]].
static void bind_code(operation *own, SEXP code) {
  if (TYPEOF(code) != LANGSXP || CAR(code) == R_QuoteSymbol)
    return;
  if (CADR(code) == Rf_install(".frame"))
    bind_slot(own, Rf_asInteger(CADDR(code)), false);
  else
    for (; code != R_NilValue; code = CDR(code))
      bind_code(own, CAR(code));
}

static void bind_pattern(operation *own, SEXP pattern) {
  pattern_kind kind = (pattern_kind)pattern_number(pattern, PATTERN_KIND);
  if (kind != EXACT && kind != LIST && kind != SPARSE)
    bind_slot(own, pattern_number(pattern, PATTERN_SLOT), true);
  for (int part = kind == LIST ? PATTERN_DETAIL : PATTERN_ATTRIBUTES; part <= PATTERN_ATTRIBUTES;
       part++)
    for (R_xlen_t k = 0; k < Rf_xlength(VECTOR_ELT(pattern, part)); k++)
      bind_pattern(own, VECTOR_ELT(VECTOR_ELT(pattern, part), k));
}

// `parts` is list(code, where, pattern), and `flags` are those of an operation, in their order.
SEXP r_record_step(SEXP parts, SEXP flags, SEXP site) {
  operation *own = operation_new(the_tape, EVALUATION, NULL, 0);
  own->detail = tape_keep(the_tape, parts, KEPT_ALWAYS);
  own->site = tape_keep(the_tape, site, KEPT_ALWAYS);
  own->has_effect = LOGICAL(flags)[0];
  own->is_ordered = LOGICAL(flags)[1];
  own->is_barrier = LOGICAL(flags)[2];
  bind_code(own, VECTOR_ELT(parts, STEP_CODE));
  if (TYPEOF(VECTOR_ELT(parts, STEP_WHERE)) == INTSXP)
    bind_slot(own, Rf_asInteger(VECTOR_ELT(parts, STEP_WHERE)), false);
  if (!Rf_isNull(VECTOR_ELT(parts, STEP_PATTERN)))
    bind_pattern(own, VECTOR_ELT(parts, STEP_PATTERN));
  operation_add(the_tape, own);
  return R_NilValue;
}

// For a verb that starts again in R: its draws and checks from this operation on need not run.
SEXP r_record_cancel(SEXP first) {
  for (int i = Rf_asInteger(first); i < the_tape->operations.count; i++) {
    operation *own = the_tape->operations.items[i];
    own->has_effect &= !own->is_ordered;
    EACH (binding, each, own->bindings)
      own->has_effect &= is_device_work(own) || !each->to->is_from_device;
  }
  return R_NilValue;
}
