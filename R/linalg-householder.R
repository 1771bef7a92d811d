# Householder's QR factors, which svd() uses too.

# Overwrites `x`.
householder <- function(x, chosen = NULL) {
  tau <- new_like(x, min(dim(x)))
  if (length(x) > 0) {
    .Call(C_qr_factor, x, tau, chosen)
  }
  list(qr = x, qraux = tau)
}

# Overwrites `y` with Q y or Q'y. cuSOLVER's routines for this count in 32 bits, which a tall matrix
# soon exceeds. So take the reflections in blocks V, each of which is I - V solve(S) V', where S is
# the upper triangle of V'V with half its diagonal (Joffrain and others, 2006).
reflect <- function(factors, y, transposed = FALSE) {
  total <- length(factors$qraux)
  if (total == 0 || length(y) == 0) {
    return(y)
  }
  # Wider blocks cost more to set up, which only many columns repay.
  width <- if (ncol(y) > 128) 512 else 128
  starts <- seq(0, total - 1, by = width)
  for (first in if (transposed) starts else rev(starts)) {
    block <- reflector_block(factors, first, min(width, total - first))
    weights <- crossprod(block$vectors, y)
    .Call(C_blas_solve_triangular, block$link, weights, TRUE, transposed)
    multiply_into(y, block$vectors, weights, ncol(block$vectors), subtract = TRUE)
    lapply(c(block, list(weights)), cuda_free)
  }
  y
}

reflector_block <- function(factors, first, count) {
  rows <- as.double(nrow(factors$qr))
  type <- cuda_type(factors$qr)
  device <- array_device(factors$qr)
  tau <- run_of(factors$qraux, count, skip = first)
  vectors <- fused(
    "linalg::reflector", type, positions(rows * count, device), rows, first,
    run_of(factors$qr, rows * count, skip = rows * first),
    gather(tau, positions_along(c(rows, count), 2, device)),
    as = c("int64", "int64", "int64", type, type), shape = matrix_shape(c(rows, count))
  )
  link <- fused(
    "linalg::reflector_link", type, positions(count^2, device), count, crossprod(vectors), tau,
    as = c("int64", "int64", type, type), shape = matrix_shape(c(count, count))
  )
  list(vectors = vectors, link = link)
}
