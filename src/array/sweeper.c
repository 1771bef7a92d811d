#include "array/sweeper.h"

#include "array/borrower.h"

// A pairlist: the guard below, and then a weak reference to each thing that is to be swept.
static SEXP entries;
static bool (*sweep_entry)(SEXP x);
static bool is_armed;

static void arm(void);

static void sweep_all(SEXP bait) {
  (void)bait;
  is_armed = false;
  for (SEXP last = borrower_is_waiting() ? R_NilValue : entries; CDR(last) != R_NilValue;) {
    SEXP x = R_WeakRefKey(CADR(last));
    if (x != R_NilValue && sweep_entry(x))
      last = CDR(last);
    else
      SETCDR(last, CDDR(last));
  }
  if (CDR(entries) != R_NilValue)
    arm();
}

// Nothing refers to the bait, so its finalizer follows the next collection. R can lose a finalizer
// that another one registers, unless a live weak reference, the guard, is newer than the running
// one.
static void arm(void) {
  R_RegisterCFinalizer(PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue)), sweep_all);
  SETCAR(entries, R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
  R_MakeWeakRef(CAR(entries), R_NilValue, R_NilValue, FALSE);
  UNPROTECT(1);
  is_armed = true;
}

void sweeper_add(SEXP x, bool (*sweep)(SEXP x)) {
  if (!entries) {
    SEXP list = Rf_list1(R_NilValue);
    R_PreserveObject(list);
    entries = list;
  }
  sweep_entry = sweep;
  SETCDR(entries, Rf_cons(R_MakeWeakRef(x, R_NilValue, R_NilValue, FALSE), CDR(entries)));
  if (!is_armed)
    arm();
}
