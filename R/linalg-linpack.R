# Base R's "qr" objects, which are in LINPACK's form. Its Householder vector is LAPACK's times the
# weight, and `qraux` has the weights.

new_base_qr <- function(packed, qraux, pivot, tol, rank) {
  structure(list(qr = packed, qraux = qraux, pivot = pivot, tol = tol, rank = rank), class = "qr")
}

is_device_qr <- function(x) {
  inherits(x, "cuda_qr") ||
    inherits(x, "qr") && is.list(x) && is_array(x[["qr"]]) && is.null(attr(x, "useLAPACK"))
}

# Each element below the diagonal times its column's `weights`, and the others from `upper`.
with_vectors_scaled <- function(packed, weights, upper = packed) {
  weights <- c(weights, numeric(ncol(packed) - length(weights)))
  with_shape(choose_by(lower.tri(packed), sweep(packed, 2, weights, "*"), upper), shape_of(packed))
}

# Of a cuda_qr. LAPACK leaves a column that is already reduced, and LINPACK reflects it, which turns
# the sign of one row. But LINPACK leaves the last row alone, and keeps lengths in its `qraux`.
to_linpack <- function(found, tol) {
  packed <- found$qr
  rows <- nrow(packed)
  tau <- cuda_collect(found$qraux)
  is_last <- seq_along(tau) == rows
  is_turned <- ifelse(is_last, tau != 0, tau == 0 & diagonal_values(packed) != 0)
  signs <- corner_of(beside(as.matrix(1 - 2 * is_turned), packed), rows, 1)
  qraux <- replace(tau, is_turned, 2)
  if (ncol(packed) >= rows) {
    qraux[rows:ncol(packed)] <- abs(cuda_collect(packed[rows, rows:ncol(packed)]))
  }
  packed <- with_vectors_scaled(packed, tau, packed * flat(signs))
  new_base_qr(packed, qraux, found$pivot, tol, found$rank)
}

# list(qr, qraux) in LAPACK's form. Base R's Q is made of only the first `rank` reflections.
from_linpack <- function(packed, qraux, rank) {
  rank <- check_whole(rank, most = min(dim(packed), length(qraux)), name = "qr$rank")
  tau <- numeric(min(dim(packed)))
  used <- seq_len(min(rank, max(nrow(packed) - 1, 0)))
  tau[used] <- qraux[used]
  list(qr = with_vectors_scaled(packed, ifelse(tau == 0, 0, 1 / tau)), qraux = beside(tau, packed))
}
