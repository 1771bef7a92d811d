#' QR decomposition and least squares
#'
#' `qr()` of a [cuda_array] gives a `cuda_qr`, which `qr.Q()`, `qr.R()`, `qr.coef()`, `qr.fitted()`,
#' `qr.resid()`, `qr.solve()` and `solve()` take with base R's arguments. They give arrays.
#'
#' There is no pivoting. A column is dependent if less than `tol` of its length lies outside the
#' span of the columns before it; the default is `1e-7`, or `1e-4` for floats. If one is, `qr.Q()`
#' and `qr.R()` still work, but solving raises `cuda_linalg_error`, whose `index` is the first such
#' column. Remove that column, or use [svd()][cuda_svd].
#'
#' A `cuda_qr` is a list. Its arrays `qr` and `qraux` are in LAPACK's form, `pivot` is the columns
#' in order, and `dependent` is the first dependent column or `NA`. If there is one, `rank` counts
#' the singular values above `tol` when each column has length 1. A row of R and its column of Q may
#' have the opposite sign to base R's. It is not a base `qr`, so `qr.qy()`, `qr.qty()` and `qr.X()`
#' refuse it: multiply by `qr.Q()` instead. Nor is a base `qr` solved on the device: give it `y[]`.
#'
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' x <- cuda_array(cbind(Intercept = 1, as.matrix(trees[1:2])))
#' decomposition <- qr(x)
#' qr.coef(decomposition, trees$Volume)
#' sum(qr.resid(decomposition, trees$Volume)^2)
#' @name cuda_qr
#' @aliases cuda_qr-class
#' @exportMethod qr.Q qr.R qr.coef qr.fitted qr.resid qr.solve
#' @eval method_aliases(c("qr.Q", "qr.R", "qr.coef", "qr.fitted", "qr.resid", "qr.solve"))
NULL

setOldClass("cuda_qr")

#' @export
qr.cuda_array <- function(x, tol = 1e-7, LAPACK = FALSE, ...) { # nolint: object_name_linter.
  check_dots_empty(...)
  if (check_flag(LAPACK)) {
    stop_argument("`LAPACK = TRUE` asks for pivoting, which qr() of a cuda_array cannot do.")
  }
  x <- real_matrix(x)
  tol <- if (missing(tol) && cuda_type(x) == "float") 1e-4 else check_number(tol)
  longest <- check_all_finite(x) * sqrt(nrow(x))
  found <- householder(working_copy(x))
  pivots <- abs(diagonal_values(found$qr))
  # The bound on the columns' lengths nearly always settles it.
  lengths <- if (all(pivots > tol * longest)) rep(0, ncol(x)) else unname(column_lengths(x))
  dependent <- which(pivots < tol * lengths[seq_along(pivots)] | pivots == 0)[1]
  rank <- if (is.na(dependent)) length(pivots) else numerical_rank(found$qr, lengths, tol)
  structure(class = "cuda_qr", list(
    qr = found$qr, rank = rank, qraux = found$qraux, pivot = seq_len(ncol(x)), dependent = dependent
  ))
}

# Without pivoting, R's diagonal says nothing after the first dependent column.
numerical_rank <- function(packed, lengths, tol) {
  r <- corner_of(packed, min(dim(packed)), ncol(packed), "upper")
  values <- singular_triplets(sweep(r, 2, replace(lengths, lengths == 0, 1), "/"), 0, 0)$d
  sum(values > tol)
}

# The parts may have been downloaded, and take the type that they share with `y`.
qr_operands <- function(qr, y = NULL) {
  operands <- real_operands(qr$qr, qr$qraux, y)
  packed <- as_column_matrix(operands[[1]], "qr$qr")
  if (length(operands[[2]]) != min(dim(packed))) {
    stop_argument("`qr` is damaged: `qraux` does not match the matrix.")
  }
  list(qr = packed, qraux = operands[[2]], y = operands[[3]])
}

# The same for a problem to solve, with Q'y in `rotated`.
qr_problem <- function(qr, y) {
  problem <- qr_operands(qr, y)
  sides <- as_column_matrix(problem$y, "y")
  if (nrow(sides) != nrow(problem$qr)) {
    stop_argument("`qr` has %d rows, but `y` has %d.", nrow(problem$qr), nrow(sides))
  }
  if (!is.na(qr$dependent)) {
    message <- paste(
      "The problem is rank-deficient: column %d depends on those before it, and qr() of a",
      "cuda_array does not pivot.\nRemove that column, or use svd()."
    )
    stop_linalg(sprintf(message, qr$dependent), qr$dependent)
  }
  problem$rotated <- reflect(problem, working_copy(sides), transposed = TRUE)
  problem
}

# nolint next: object_name_linter. The name is base R's.
array_method("qr.Q", signatures = "cuda_qr", function(qr, complete = FALSE, Dvec) {
  parts <- qr_operands(qr)
  rows <- nrow(parts$qr)
  columns <- if (check_flag(complete)) rows else length(parts$qraux)
  start <- diagonal_like(parts$qr, rows, columns)
  if (!missing(Dvec)) {
    weights <- cuda_collect(Dvec)
    if (!is.numeric(weights) || length(weights) < columns) {
      stop_argument("`Dvec` must have %d numbers, not be %s.", columns, describe(Dvec))
    }
    start <- diagonal_like(start, rows, columns, rep_len(weights, rows))
  }
  reflect(parts, start)
})

array_method("qr.R", signatures = "cuda_qr", function(qr, complete = FALSE, ...) {
  check_dots_empty(...)
  packed <- qr_operands(qr)$qr
  rows <- if (check_flag(complete)) nrow(packed) else min(dim(packed))
  r <- corner_of(packed, rows, ncol(packed), "upper")
  shape <- matrix_shape(dim(r), rownames(packed)[seq_len(rows)], colnames(packed))
  if (!is.null(shape$dimnames)) {
    names(shape$dimnames) <- names(dimnames(packed))
  }
  with_shape(r, shape)
})

# The columns of a wide matrix beyond its rank get `spare`.
qr_coefficients <- function(qr, y, spare) {
  problem <- qr_problem(qr, y)
  rank <- length(problem$qraux)
  extents <- c(ncol(problem$qr), ncol(problem$rotated))
  solution <- divide_by_triangle(problem$qr, corner_of(problem$rotated, rank, extents[2]))
  if (rank < extents[1]) {
    padding <- rep(c(0, spare), c(rank, extents[1] - rank))
    solution <- corner_of(solution, extents[1], extents[2]) + padding
  }
  shape <- matrix_shape(extents, colnames(problem$qr), colnames(problem$rotated))
  solution <- with_shape(solution, shape)
  if (length(dim(y)) == 2) solution else as_named_vector(solution)
}

# The part of `y` in the span of the first `k` columns, or the part outside it.
qr_projection <- function(qr, y, k, inside) {
  problem <- qr_problem(qr, y)
  rotated <- problem$rotated
  k <- check_whole(k, most = length(problem$qraux))
  top <- corner_of(corner_of(rotated, k, ncol(rotated)), nrow(rotated), ncol(rotated))
  with_shape(reflect(problem, if (inside) top else rotated - top), problem$y@shape)
}

array_method("qr.coef", function(qr, y) qr_coefficients(qr, y, spare = NA), "cuda_qr")
array_method("qr.fitted", function(qr, y, k = qr$rank) qr_projection(qr, y, k, TRUE), "cuda_qr")
array_method("qr.resid", function(qr, y) qr_projection(qr, y, qr$rank, FALSE), "cuda_qr")

#' @method solve cuda_qr
#' @export
solve.cuda_qr <- function(a, b, ...) {
  if (missing(b)) {
    packed <- check_square(qr_operands(a)$qr, "a")
    b <- diagonal_like(packed, nrow(packed))
  }
  qr_coefficients(a, b, spare = 0)
}

solve_by_qr <- function(a, b, tol = 1e-7) {
  if (inherits(a, "qr")) {
    return(base::qr.solve(a, b, tol))
  }
  if (!inherits(a, "cuda_qr")) {
    a <- real_operands(a, if (!missing(b)) b)[[1]]
    a <- if (missing(tol)) qr.cuda_array(a) else qr.cuda_array(a, tol)
  }
  solve.cuda_qr(a, b)
}

array_method("qr.solve", solve_by_qr, c(array_pairs, "cuda_qr", list(c("cuda_qr", "cuda_array"))))
