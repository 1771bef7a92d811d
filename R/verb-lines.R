# The rows or the columns that one of matrixStats' verbs works on, and the shapes of its results.

# `x` has only the chosen rows and columns. `extents` are those from before the choice.
chosen_lines <- function(x, margin, rows, cols, extents, uses_names) {
  common_type(x)
  if (!is.numeric(extents) || length(extents) != 2) {
    stop_argument("`x` must be a matrix, unless `dim.` gives its two extents.")
  }
  extents <- vapply(unname(cuda_collect(extents)), check_extent, 0, "dim.")
  if (prod(extents) != length(x)) {
    stop_argument("`dim.` makes %.0f elements, and `x` has %.0f.", prod(extents), length(x))
  }
  uses_names <- check_flag(uses_names, "useNames")
  labels <- if (uses_names && identical(as.double(dim(x)), extents)) dimnames(x)
  x <- with_shape(x, new_shape(extents, labels))
  x <- if (is.null(rows)) x else x[rows, , drop = FALSE]
  x <- if (is.null(cols)) x else x[, cols, drop = FALSE]
  list(
    x = x, margin = margin, segments = margin_segments(x, margin), extents = extents,
    choices = list(rows, cols), uses_names = uses_names
  )
}

# Of `values`, which has one for each row if `k` is 1 or else each column, those that were chosen.
chosen_values <- function(lines, values, k, name = deparse(substitute(values))) {
  if (!is.numeric(values) && !is.logical(values) || length(values) != lines$extents[k]) {
    stop_argument(
      "`%s` must have a number for each of the %.0f %s, and is %s.",
      name, lines$extents[k], c("rows", "columns")[k], describe(values)
    )
  }
  values <- convert(on_device(flat(values), array_device(lines$x)), "double")
  if (is.null(lines$choices[[k]])) values else extract_vector(values, lines$choices[[k]], FALSE)
}

of_lines <- function(name, lines, ...) {
  segment_functions[[name]](flat(lines$x), lines$segments, ...)
}

by_line <- function(lines, values) {
  with_shape(values, new_shape(names = dimnames(lines$x)[[lines$margin]]))
}

as_real_by_line <- function(lines, values) {
  by_line(lines, convert(values, real_type(lines$x)))
}

real_by_line <- function(lines, ...) {
  by_line(lines, real_reduced(lines$x, lines$segments, ...))
}

# For `size` values of each line.
row_for_each_line <- function(lines, values, size, labels = NULL) {
  labels <- list(labels, dimnames(lines$x)[[lines$margin]])
  t(with_shape(values, new_shape(c(size, segment_count(lines$segments)), labels)))
}

# matrixStats keeps the dimensions' titles only for a whole matrix that has elements.
like_matrix <- function(lines, values) {
  is_whole <- length(values) > 0 && is.null(lines$choices[[1]]) && is.null(lines$choices[[2]])
  labels <- dimnames(lines$x)
  with_shape(values, new_shape(dim(lines$x), if (is_whole) labels else unname(labels)))
}

line_variances <- function(lines, na.rm, center) {
  x <- lines$x
  if (is.null(center)) {
    return(segment_variances(x, lines$segments, na.rm))
  }
  center <- chosen_values(lines, center, lines$margin)
  squares <- (convert(flat(x), "double") - for_elements(center, x, lines$segments))^2
  n <- recycled(counts_taken(x, lines$segments, na.rm), length(center), device = array_device(x))
  choose_by(n > 1, reduced(squares, lines$segments, "total", 0, na.rm) / (n - 1), NA)
}

# An element of no weight is left out, whatever it is.
weighted_by_line <- function(lines, w, na.rm) {
  along <- 3 - lines$margin
  weights <- chosen_values(lines, w, along)
  if (any(w < 0, na.rm = TRUE)) {
    stop_argument("`w` must have no negative weights.")
  }
  x <- convert(flat(lines$x), "double")
  own <- gather(weights, positions_along(dim(lines$x), along, array_device(x)))
  own <- if (check_flag(na.rm)) own * !is.na(x) else own
  totals <- if (na.rm) reduced(own, lines$segments, "total") else reduced(weights, NULL, "total")
  sums <- reduced(choose_by(own == 0, 0, own * x), lines$segments, "total")
  as_real_by_line(lines, sums / totals)
}

# `value` takes the type of `x`, and NA matches what is missing.
matches_of <- function(x, value) {
  value <- cuda_collect(value)
  if (!is.numeric(value) && !is.logical(value) || length(value) != 1) {
    stop_argument("`value` must be one number or logical, not %s.", describe(value))
  }
  value <- suppressWarnings(as.vector(value, typeof(x)))
  if (is.na(value)) is.na(flat(x)) else flat(x) == value
}

# TRUE and FALSE are looked for as any() and all() would.
tested_by_line <- function(name, lines, value, na.rm) {
  x <- if (isTRUE(value) || isFALSE(value)) convert(lines$x, "logical") else lines$x
  by_line(lines, segment_functions[[name]](matches_of(x, value), lines$segments, na.rm = na.rm))
}

line_differences <- function(lines, lag, differences) {
  values <- segment_differences(lines$x, lines$segments, lag, differences)
  along <- 3 - lines$margin
  extents <- dim(lines$x)
  extents[along] <- max(extents[along] - check_whole(lag) * check_whole(differences), 0)
  labels <- unname(dimnames(lines$x))
  if (!is.null(labels)) {
    labels[along] <- list(if (extents[along] > 0) utils::tail(labels[[along]], extents[along]))
  }
  with_shape(values, new_shape(extents, labels))
}
