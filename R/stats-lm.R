# Linear models. The help page is in R/stats-fits.R.

check_design <- function(x, y, w = NULL) {
  if (!is.matrix(x)) {
    stop_argument("'x' must be a matrix")
  }
  if (nrow(x) == 0) {
    stop_argument("0 (non-NA) cases")
  }
  if (NROW(y) != nrow(x) || length(dim(y)) > 2 || !is.null(w) && length(w) != nrow(x)) {
    stop_argument("incompatible dimensions: `x` has %d rows.", nrow(x))
  }
  if (length(y) == 0) {
    no_kernel("There is no response to fit.")
  }
}

check_lm_options <- function(method, ...) {
  if (check_string(method) != "qr") {
    warn_fit("method = '%s' is not supported. Using 'qr'", method)
  }
  if (...length() > 0) {
    warn_fit("extra arguments will be disregarded")
  }
}

# The numbers of the rows that have weight, or NULL if all have.
rows_with_weight <- function(w) {
  span <- extremes(w)
  if (anyNA(span) || span[1] < 0) {
    stop_argument("missing or negative weights not allowed")
  }
  if (span[2] == 0) {
    no_kernel("No row has any weight.")
  }
  if (span[1] == 0) which(flat(w) != 0)
}

# One column is a vector.
lm_response <- function(y) {
  if (is.matrix(y) && ncol(y) == 1) as_named_vector(y) else y
}

less_offset <- function(y, offset) {
  if (is.null(offset)) {
    return(y)
  }
  if (length(offset) == 0 || length(offset) > length(y)) {
    stop_argument("`offset` has %.0f elements, and `y` has %.0f.", length(offset), length(y))
  }
  y - offset
}

# The factors have the attributes of `x`, or only the names of those `rows` that count.
labelled_factors <- function(qr, x, rows) {
  shape <- shape_of(x)
  shape$dim <- dim(qr$qr)
  if (!is.null(rows) && !is.null(rownames(x))) {
    shape$dimnames[[1]] <- rownames(x)[cuda_collect(rows)]
  }
  if (!is.null(colnames(x))) {
    shape$dimnames[[2]] <- colnames(x)[qr$pivot]
  }
  qr$qr <- with_shape(qr$qr, shape, like = if (is.null(rows)) x)
  qr
}

# The parts of the result of lm.fit() and lm.wfit(). `y` is less the offset.
linear_fit <- function(x, y, w, rows, offset, tol, singular.ok) {
  roots <- if (!is.null(w)) cuda_compute(sqrt(convert(flat(w), "double")))
  problem <- list(x = bare_matrix(x), y = bare_matrix(y), w = roots, rows = rows)
  fit <- least_squares(problem, check_number(tol))
  qr <- fit$qr
  if (!check_flag(singular.ok) && qr$rank < ncol(x)) {
    stop_singular_fit(qr)
  }
  labels <- colnames(x) %||% sprintf("x%d", seq_len(ncol(x)))
  coefficients <- fit$coefficients
  coefficients[qr$pivot[seq_len(ncol(x)) > qr$rank], ] <- NA
  dimnames(coefficients) <- list(labels, colnames(y))
  count <- nrow(qr$qr)
  of_effects <- effect_labels(labels[qr$pivot], qr$rank, count)
  shape <- list(names = of_effects)
  if (is.matrix(y)) {
    shape <- list(dim = dim(fit$effects), dimnames = list(of_effects, colnames(y)))
  }
  residuals <- with_shape(fit$residuals, shape_of(y), like = y)
  fitted <- y - residuals
  if (!is.null(rows)) {
    # A row with no weight may have no response.
    is_spare <- recycled(roots == 0, length(y), shape = shape_of(y))
    fitted <- choose_by(is_spare, problem$x %*% fit$coefficients, fitted)
  }
  list(
    coefficients = if (is.matrix(y)) coefficients else stats::setNames(c(coefficients), labels),
    residuals = residuals, effects = with_shape(fit$effects, shape), rank = qr$rank,
    fitted.values = if (is.null(offset)) fitted else fitted + offset,
    assign = attr(x, "assign"), qr = labelled_factors(qr, x, rows), df.residual = count - qr$rank
  )
}

array_mask("lm.fit", arrays = c("x", "y", "offset"), function(x, y, offset = NULL, method = "qr",
                                                              tol = 1e-7, singular.ok = TRUE, ...) {
  home <- fit_home(x, y, offset)
  check_design(x, y)
  check_lm_options(method, ...)
  y <- fit_data(y, home)
  fit <- if (ncol(x) == 0) {
    list(
      coefficients = numeric(), residuals = y, fitted.values = 0 * y, rank = 0,
      df.residual = length(y)
    )
  } else {
    offset <- if (!is.null(offset)) fit_data(offset, home)
    y <- less_offset(lm_response(y), offset)
    linear_fit(fit_data(x, home), y, NULL, NULL, offset, tol, singular.ok)
  }
  in_home_type(fit, home)
})

weighted_linear_fit <- function(x, y, w, offset = NULL, method = "qr", tol = 1e-7,
                                singular.ok = TRUE, ...) {
  home <- fit_home(x, y, w, offset)
  check_design(x, y, w)
  check_lm_options(method, ...)
  w <- fit_data(w, home)
  rows <- rows_with_weight(w)
  offset <- if (!is.null(offset)) fit_data(offset, home)
  y <- less_offset(lm_response(fit_data(y, home)), offset)
  if (ncol(x) == 0) {
    return(in_home_type(empty_weighted_fit(y, w, rows), home))
  }
  fit <- c(linear_fit(fit_data(x, home), y, w, rows, offset, tol, singular.ok), list(weights = w))
  first <- c("coefficients", "residuals", "fitted.values", "effects", "weights")
  in_home_type(fit[union(first, names(fit))], home)
}

empty_weighted_fit <- function(y, w, rows) {
  if (!is.null(rows)) {
    y <- if (is.matrix(y)) y[rows, , drop = FALSE] else y[rows, drop = FALSE]
    w <- w[rows, drop = FALSE]
  }
  list(
    coefficients = numeric(), residuals = y, fitted.values = 0 * y, weights = w, rank = 0L,
    df.residual = length(y)
  )
}

array_mask("lm.wfit", weighted_linear_fit, arrays = c("x", "y", "offset", "w"))

array_mask(".lm.fit", arrays = c("x", "y"), function(x, y, tol = 1e-7) {
  home <- fit_home(x, y)
  check_design(x, y)
  x <- fit_data(x, home)
  y <- fit_data(y, home)
  fit <- least_squares(list(x = bare_matrix(x), y = bare_matrix(y)), check_number(tol))
  qr <- fit$qr
  coefficients <- fit$coefficients[qr$pivot, , drop = FALSE]
  like <- function(part, model) with_shape(part, shape_of(model), like = model)
  in_home_type(home = home, list(
    qr = like(qr$qr, x), coefficients = if (NCOL(y) > 1) coefficients else c(coefficients),
    residuals = like(fit$residuals, y), effects = like(fit$effects, y), rank = qr$rank,
    pivot = qr$pivot, qraux = qr$qraux, tol = tol, pivoted = is.unsorted(qr$pivot)
  ))
})
