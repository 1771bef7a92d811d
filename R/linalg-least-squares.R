# Least squares with base R's factors, for the problems of R/linalg-normal.R.
#
# A fit is list(qr, effects, coefficients). The last is an R matrix, in the order of the columns of
# `x`, with zeros for those that are aliased. It has `r` too, if the triangle is on the host.

# The same with `residuals`, which are for every row and not weighted.
least_squares <- function(problem, tol) {
  normal <- if (is_worth_rebuilding(problem)) normal_equations(problem, tol)
  if (is.null(normal)) {
    fit <- householder_fit(problem, tol)
    return(c(fit, list(residuals = reflected_residuals(problem, fit))))
  }
  coefficients <- corrected_solution(problem, normal)
  residuals <- cuda_compute(residuals_at(problem, coefficients))
  c(rebuilt_fit(problem, normal, coefficients, residuals, tol), list(residuals = residuals))
}

householder_fit <- function(problem, tol) {
  x <- counted(problem, problem$x)
  y <- counted(problem, problem$y)
  size <- largest_magnitude(x)
  if (!is.finite(size) || !is.finite(largest_magnitude(y))) {
    stop_argument("NA/NaN/Inf in '%s'", if (is.finite(size)) "y" else "x")
  }
  qr <- to_linpack(pivoted_qr(x, tol, size), tol)
  effects <- qr_rotation(qr, y, transposed = TRUE)
  coefficients <- matrix(0, ncol(x), ncol(y))
  solution <- leading_solution(qr$qr, effects, qr$rank)
  coefficients[qr$pivot[seq_len(qr$rank)], ] <- cuda_collect(solution)
  list(qr = qr, effects = effects, coefficients = coefficients)
}

# Large coefficients of nearly dependent columns would cancel in x %*% b.
reflected_residuals <- function(problem, fit) {
  beyond <- fit$effects * (row(fit$effects) > fit$qr$rank)
  found <- qr_rotation(fit$qr, beyond, transposed = FALSE)
  if (is.null(problem$rows)) {
    return(if (is.null(problem$w)) found else found / problem$w)
  }
  residuals <- residuals_at(problem, fit$coefficients)
  residuals[problem$rows, ] <- found / problem$w[problem$rows]
  residuals
}

# The host's part takes time in the cube of the number of columns.
is_worth_rebuilding <- function(problem) {
  rows <- if (is.null(problem$rows)) nrow(problem$x) else length(problem$rows)
  rows > ncol(problem$x) && ncol(problem$x)^2 <= max(rows, 128^2)
}

# The fit that Householder's QR would give, from a solution of the normal equations. The orthogonal
# factor is x %*% inverse, and its reflections follow from its first rows (Ballard and others,
# 2014). So one product gives all the vectors.
rebuilt_fit <- function(problem, normal, coefficients, residuals, tol) {
  r <- normal$r
  if (normal$growth > slight_growth) {
    # These columns are nearly orthogonal, and factoring them again makes them quite so.
    problem$x <- problem$x %*% normal$inverse
    normal <- normal_equations(problem, 0)
    r <- normal$r %*% r
  }
  p <- ncol(r)
  top_of <- function(part) cuda_collect(counted(problem, part)[seq_len(p), , drop = FALSE])
  top <- top_reflections(top_of(problem$x) %*% normal$inverse)
  r <- r * top$signs
  tau <- diag(top$vectors)
  to_vectors <- normal$inverse %*% backsolve(top$upper, diag(tau, p))
  # Most callers read neither the vectors, which are as large as `x`, nor the effects.
  times <- function(m) .Call(C_blas_deferred_product, problem$x, m)
  vectors <- times(to_vectors)
  packed <- with_top(counted(problem, vectors), ifelse(lower.tri(r), top$vectors, r))
  # The reflections clear the first rows of the residuals, which tells how much of each they take.
  rotated <- residuals - times(to_vectors %*% forwardsolve(top$vectors, top_of(residuals)))
  list(
    qr = new_base_qr(packed, tau, seq_len(p), tol, p), r = r,
    effects = with_top(counted(problem, rotated), r %*% coefficients), coefficients = coefficients
  )
}

# Factors q - diag(signs) as LU. Each sign opposes its pivot, as Householder's does, so no pivot is
# below 1. `vectors` are the columns of L, scaled as LINPACK's are.
top_reflections <- function(q) {
  p <- ncol(q)
  lower <- upper <- matrix(0, p, p)
  signs <- numeric(p)
  for (j in seq_len(p)) {
    later <- seq_len(p) >= j
    row <- (q[j, ] - lower[j, ] %*% upper) * later
    # A zero counts as positive, and rounding must not hide one.
    signs[j] <- if (row[j] < -16 * .Machine$double.eps) 1 else -1
    row[j] <- row[j] - signs[j]
    lower[, j] <- replace((q[, j] - lower %*% upper[, j]) * later / row[j], j, 1)
    upper[j, ] <- row
  }
  list(vectors = lower * rep(abs(diag(upper)), each = p), upper = upper, signs = signs)
}
