#include "linalg/entries.h"
#include "linalg/workspace.h"

// Leaves R in the upper triangle of `x`, the reflectors below it, and their weights in `tau`.
SEXP r_qr_factor(SEXP x, SEXP tau, SEXP chosen) {
  matrix a = matrix_write(x), weights = matrix_write(tau);
  solver s = solver_on(a.device, chosen);
  SEXP info = PROTECT(info_new(a.device, 1));
  SOLVE(s, cusolverDnXgeqrf, info, a.rows, a.columns, MATRIX(a), VECTOR(weights), a.type);
  info_read(info);
  UNPROTECT(1);
  return x;
}
