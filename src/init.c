#include "array/entries.h"
#include "array/saved.h"
#include "array/vector.h"
#include "code/entries.h"
#include "code/launch.h"
#include "core/entries.h"
#include "core/shape.h"
#include "foreign/entries.h"
#include "linalg/entries.h"
#include "linalg/labels.h"
#include "primitive/entries.h"
#include "random/entries.h"
#include "signal/entries.h"
#include "trace/entries.h"
#include "trace/numbers.h"
#include "trace/tracked.h"
#include "trace/unsaved.h"
#include "translate/entries.h"
#include "verb/entries.h"

#include <R_ext/Visibility.h>

// The cast through void (*)(void) tells the compiler that the change of type is meant.
#define REGISTER(name, count) {#name, (DL_FUNC)(void (*)(void))r_##name, count},

// clang-format off
static const R_CallMethodDef entries[] = {
  CORE_ENTRIES(REGISTER)
  CODE_ENTRIES(REGISTER)
  ARRAY_ENTRIES(REGISTER)
  PRIMITIVE_ENTRIES(REGISTER)
  VERB_ENTRIES(REGISTER)
  LINALG_ENTRIES(REGISTER)
  RANDOM_ENTRIES(REGISTER)
  SIGNAL_ENTRIES(REGISTER)
  TRANSLATE_ENTRIES(REGISTER)
  TRACE_ENTRIES(REGISTER)
  FOREIGN_ENTRIES(REGISTER)
  {NULL, NULL, 0}
};
static const R_ExternalMethodDef external_entries[] = {
  {"launch", (DL_FUNC)(void (*)(void))external_launch, -1},
  {NULL, NULL, 0}
};
// clang-format on

attribute_visible void R_init_cudar(DllInfo *dll);

void R_init_cudar(DllInfo *dll) {
  R_registerRoutines(dll, NULL, entries, NULL, external_entries);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
  vector_register(dll);
  shell_register(dll);
  shape_register(dll);
  labels_register(dll);
  numbers_register(dll);
  tracked_register(dll);
  unsaved_register(dll);
  foreign_register();
}
