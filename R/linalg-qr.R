#' QR decomposition and least squares
#'
#' `qr()` of a [cuda_array] gives a `cuda_qr`, which `qr.Q()`, `qr.R()`, `qr.X()`, `qr.coef()`,
#' `qr.fitted()`, `qr.resid()`, `qr.qy()`, `qr.qty()`, `qr.solve()` and `solve()` take with base R's
#' arguments. They give arrays. In a package whose `DESCRIPTION` does not name cudar, `qr()` gives
#' base R's result from a download, since that is what the package expects.
#'
#' It pivots as base R does. A column is dependent if less than `tol` of its length lies outside the
#' span of the columns kept before it; the default is `1e-7`, or `1e-4` for floats. Dependent
#' columns move to the end, and `qr.coef()` gives `NA` for them. `qr.solve()` and `solve()` need
#' full rank, and else raise `cuda_linalg_error`, whose `index` is the first dependent column.
#' `LAPACK = TRUE` has no kernel, and gives base R's `qr` of a download.
#'
#' A `cuda_qr` is a list. Its arrays `qr` and `qraux` are in LAPACK's form, `rank` and `pivot` are
#' as in base R, and `dependent` is the first dependent column or `NA`. A row of R and its column of
#' Q may have the opposite sign to base R's. The same functions take the `qr` of a [fit][cuda-fits].
#'
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' x <- cuda_array(cbind(Intercept = 1, as.matrix(trees[1:2])))
#' decomposition <- qr(x)
#' qr.coef(decomposition, trees$Volume)
#' sum(qr.resid(decomposition, trees$Volume)^2)
#' @name cuda_qr
#' @aliases cuda_qr-class
NULL

setOldClass("cuda_qr")

# Our code calls this by name. If it called qr(), R CMD check would take qr.Q() for a method.
qr_of <- function(x, tol = 1e-7, LAPACK = FALSE, ...) { # nolint: object_name_linter.
  check_dots_empty(...)
  if (check_flag(LAPACK)) {
    no_kernel("cuSOLVER has no QR with full pivoting.")
  }
  x <- real_matrix(x)
  tol <- if (missing(tol) && cuda_type(x) == "float") 1e-4 else check_number(tol)
  pivoted_qr(x, tol, check_all_finite(x))
}

# `size` is the largest magnitude in `x`.
pivoted_qr <- function(x, tol, size) {
  longest <- size * sqrt(nrow(x))
  found <- householder(working_copy(x))
  # The bound on the columns' lengths nearly always settles it.
  is_full <- all(abs(diagonal_values(found$qr)) > tol * longest)
  dependent <- if (!is_full) dependent_columns(found$qr, tol)
  pivot <- c(setdiff(seq_len(ncol(x)), dependent), dependent)
  if (is.unsorted(pivot)) {
    rm(found)
    found <- householder(x[, pivot, drop = FALSE])
  }
  structure(class = "cuda_qr", list(
    qr = found$qr, rank = min(nrow(x), ncol(x) - length(dependent)), qraux = found$qraux,
    pivot = pivot, dependent = c(dependent, NA_integer_)[1]
  ))
}

# A package that does not know cudar would hand a cuda_qr to base R's qr.coef(), which refuses it.
array_method("qr", qr_of, test = quote(is_array(x) && knows_cudar(parent.frame())))

knows_cudar <- function(frame) {
  home <- topenv(frame)
  if (!isNamespace(home) || environmentName(home) == "cudar") {
    return(TRUE)
  }
  needs <- utils::packageDescription(environmentName(home))[c("Depends", "Imports", "Suggests")]
  any(grepl("\\bcudar\\b", unlist(needs)))
}

qr_mask <- function(name, verb) {
  array_mask(name, verb, test = quote(is.object(qr) && is_device_qr(qr)))
}

# The parts may have been downloaded, and take the type that they share with `y`.
qr_operands <- function(qr, y = NULL) {
  operands <- real_operands(qr$qr, qr$qraux, y)
  packed <- as_column_matrix(operands[[1]], "qr$qr")
  if (inherits(qr, "qr")) {
    return(c(from_linpack(packed, cuda_collect(qr$qraux), qr$rank), list(y = operands[[3]])))
  }
  if (length(operands[[2]]) != min(dim(packed))) {
    stop_argument("`qr` is damaged: `qraux` does not match the matrix.")
  }
  list(qr = packed, qraux = operands[[2]], y = operands[[3]])
}

qr_sides <- function(parts) {
  sides <- as_column_matrix(parts$y, "y")
  if (nrow(sides) != nrow(parts$qr)) {
    stop_argument("`qr` has %d rows, but `y` has %d.", nrow(parts$qr), nrow(sides))
  }
  sides
}

# The parts of a problem to solve, with Q'y in `rotated`.
qr_problem <- function(qr, y) {
  problem <- qr_operands(qr, y)
  sides <- qr_sides(problem)
  # Version 0.1.0 left a dependent column in its place.
  if (any(qr$dependent %in% qr$pivot[seq_len(qr$rank)])) {
    stop_rank_deficient(qr, "Factor the matrix again with qr(), which will move it.")
  }
  problem$rotated <- reflect(problem, working_copy(sides), transposed = TRUE)
  problem
}

stop_rank_deficient <- function(qr, advice) {
  message <- "The problem is rank-deficient: column %d depends on those before it.\n%s"
  column <- qr$dependent %||% qr$pivot[qr$rank + 1]
  stop_linalg(sprintf(message, column, advice), column)
}

# nolint next: object_name_linter. The name is base R's.
qr_mask("qr.Q", function(qr, complete = FALSE, Dvec) {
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

qr_mask("qr.R", function(qr, complete = FALSE) {
  packed <- qr_operands(qr)$qr
  rows <- if (check_flag(complete)) nrow(packed) else min(dim(packed))
  r <- corner_of(packed, rows, ncol(packed), "upper")
  shape <- matrix_shape(dim(r), rownames(packed)[seq_len(rows)], colnames(packed))
  if (!is.null(shape$dimnames)) {
    names(shape$dimnames) <- names(dimnames(packed))
  }
  with_shape(r, shape)
})

qr_mask("qr.X", function(qr, complete = FALSE, ncol) {
  parts <- qr_operands(qr)
  size <- dim(parts$qr)
  usual <- if (check_flag(complete)) size[1] else min(size)
  columns <- if (missing(ncol)) usual else check_extent(ncol)
  if (columns < size[2] && is.unsorted(qr$pivot)) {
    stop_argument("Columns were moved, so `ncol` must be at least %d.", size[2])
  }
  triangle <- corner_of(parts$qr, size[1], size[2], "upper")
  x <- reflect(parts, corner_of(triangle, size[1], columns, diagonal = 1))
  labels <- c(colnames(parts$qr), if (!is.null(colnames(parts$qr))) character(columns))
  x <- with_shape(x, matrix_shape(dim(x), rownames(parts$qr), labels[seq_len(columns)]))
  as_given <- c(order(qr$pivot), seq_len(columns)[-qr$pivot])
  if (is.unsorted(qr$pivot)) x[, as_given, drop = FALSE] else x
})

# For the first `rank` columns. Of pending factors, only the triangle is computed.
leading_solution <- function(packed, rotated, rank) {
  r <- if (is_pending(packed)) corner_of(packed, rank, rank) else packed
  divide_by_triangle(r, corner_of(rotated, rank, ncol(rotated)))
}

# The columns beyond the rank get `spare`.
qr_coefficients <- function(qr, y, spare) {
  problem <- qr_problem(qr, y)
  rank <- check_whole(qr$rank, most = length(problem$qraux), name = "qr$rank")
  extents <- c(ncol(problem$qr), ncol(problem$rotated))
  solution <- leading_solution(problem$qr, problem$rotated, rank)
  if (rank < extents[1]) {
    padding <- rep(c(0, spare), c(rank, extents[1] - rank))
    solution <- corner_of(solution, extents[1], extents[2]) + padding
  }
  shape <- matrix_shape(extents, colnames(problem$qr), colnames(problem$rotated))
  solution <- with_shape(solution, shape)
  if (is.unsorted(qr$pivot)) {
    solution <- solution[order(qr$pivot), , drop = FALSE]
  }
  if (length(dim(y)) == 2) solution else as_named_vector(solution)
}

# The part of `y` in the span of the first `k` columns, or the part outside it.
qr_projection <- function(qr, y, k, inside) {
  problem <- qr_problem(qr, y)
  rotated <- problem$rotated
  k <- check_whole(k, most = qr$rank)
  top <- corner_of(corner_of(rotated, k, ncol(rotated)), nrow(rotated), ncol(rotated))
  with_shape(reflect(problem, if (inside) top else rotated - top), problem$y)
}

qr_mask("qr.coef", function(qr, y) qr_coefficients(qr, y, spare = NA))
qr_mask("qr.fitted", function(qr, y, k = qr$rank) qr_projection(qr, y, k, TRUE))
qr_mask("qr.resid", function(qr, y) qr_projection(qr, y, qr$rank, FALSE))

qr_rotation <- function(qr, y, transposed) {
  parts <- qr_operands(qr, y)
  with_shape(reflect(parts, working_copy(qr_sides(parts)), transposed), parts$y)
}

qr_mask("qr.qy", function(qr, y) qr_rotation(qr, y, transposed = FALSE))
qr_mask("qr.qty", function(qr, y) qr_rotation(qr, y, transposed = TRUE))

#' @exportS3Method base::solve
solve.cuda_qr <- function(a, b, ...) {
  packed <- qr_operands(a)$qr
  if (a$rank < min(dim(packed))) {
    stop_rank_deficient(a, "Remove that column, or use qr.coef(), which gives NA for it.")
  }
  if (missing(b)) {
    b <- diagonal_like(packed, nrow(check_square(packed, "a")))
  }
  qr_coefficients(a, b, spare = 0)
}

solve_by_qr <- function(a, b, tol = 1e-7) {
  if (!is_device_qr(a)) {
    if (inherits(a, "qr")) {
      no_kernel("The factors are on the host.")
    }
    a <- real_operands(a, if (!missing(b)) b)[[1]]
    a <- if (missing(tol)) qr_of(a) else qr_of(a, tol)
  }
  solve.cuda_qr(a, b)
}

array_mask("qr.solve", solve_by_qr, test = has_device_system)
