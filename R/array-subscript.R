# Turns R's subscripts, on the host or the device, into positions on the device.

# `at` is negative for NA. `extent` is that of the dimension, once an assignment has made it grow.
new_subscript <- function(at, extent, has_na = FALSE, is_unique = TRUE) {
  list(at = at, extent = extent, has_na = has_na, is_unique = is_unique)
}

range_subscript <- function(first, count, extent, device) {
  new_subscript(position_line(count, device, first), extent)
}

stop_subscript <- function(format, ...) {
  message <- paste("subscript out of bounds:", sprintf(format, ...))
  abort(message, "cuda_argument_error", r_class = "subscriptOutOfBoundsError")
}

stop_out_of_bounds <- function(subscript, extent) {
  stop_subscript("%s, for an extent of %.0f", describe(subscript), extent)
}

# `beyond` is what a subscript past the extent means: "NA", "error" or "grow".
as_subscript <- function(i, extent, labels, device, beyond) {
  if (is.character(i)) {
    found <- match(i, labels, incomparables = c(NA, ""))
    if (beyond == "error" && anyNA(found)) {
      stop_subscript("there is no %s", quoted(i[is.na(found)][1]))
    }
    i <- found
  }
  i <- if (is.factor(i)) factor_codes(i) else i %||% integer()
  if (is_array(i) && is.numeric(i) && !cuda_type(i) %in% number_types) {
    i <- convert(i, "double")
  }
  if (!type_of(i) %in% number_types) {
    no_kernel("A subscript must be numbers, names or logical, not %s.", describe(i))
  }
  if (length(i) == 0) {
    return(range_subscript(0, 0, extent, device))
  }
  read <- if (type_of(i) == "logical") logical_subscript else numeric_subscript
  read(flat(i), extent, device, beyond)
}

logical_subscript <- function(i, extent, device, beyond) {
  if (beyond == "error" && length(i) > extent) {
    stop_argument(
      "The logical subscript has %.0f elements, for an extent of %.0f.", length(i), extent
    )
  }
  n <- max(length(i), extent)
  mask <- recycled(i, n, device = device)
  has_na <- anyNA(i)
  at <- where(if (has_na) mask | is.na(mask) else mask)
  if (has_na) {
    at <- choose_by(gather(mask, at), at, -1, -1, "int64")
  }
  if (n > extent && beyond == "NA") {
    at <- position_by("from_subscript", position_by("to_subscript", at), extent)
    return(new_subscript(at, extent, has_na = TRUE))
  }
  new_subscript(at, n, has_na)
}

# c(least, greatest, has_na), with Inf as NA.
subscript_span <- function(i, extent) {
  if (is_array(i) && known_bound(i) > 0 && known_bound(i) <= extent) {
    return(c(1, extent, FALSE))
  }
  span <- if (is_array(i)) extremes(i) else replayed(span_of, i)
  # Whatever indices a replay has, they are then safe.
  if (is_varying(span) && assumed(is_within, span, extent, .is_barrier = TRUE)) {
    if (is_array(i) && is.integer(i)) bounded(i, extent)
    return(c(1, extent, FALSE))
  }
  if (all(is.finite(span))) {
    # A loop's indices are then checked only once.
    if (is_array(i) && is.integer(i) && span[1] >= 1) bounded(i, span[2])
    return(c(trunc(span), FALSE))
  }
  c(trunc(suppressWarnings(range(i, finite = TRUE))), TRUE)
}

span_of <- function(i) {
  c(min(i), max(i))
}

is_within <- function(span, extent) {
  isTRUE(span[1] >= 1 && span[2] <= extent)
}

numeric_subscript <- function(i, extent, device, beyond) {
  span <- subscript_span(i, extent)
  if (span[1] < 0) {
    if (span[2] > 0 || span[3]) {
      stop_argument("Negative subscripts cannot be mixed with positive ones or NA.")
    }
    return(excluding_subscript(-i, extent, device))
  }
  if (span[1] == 0) {
    return(as_subscript(i[!is.finite(i) | i >= 1], extent, NULL, device, beyond))
  }
  if (span[2] > extent && beyond == "error") {
    stop_out_of_bounds(span[2], extent)
  }
  extent <- if (beyond == "grow") max(extent, span[2]) else extent
  has_na <- span[3] || span[2] > extent
  if (!has_na && !is_varying(i) && is_range(i, span)) {
    return(range_subscript(span[1] - 1, length(i), extent, device))
  }
  new_subscript(subscript_positions(i, extent, device), extent, has_na, length(i) == 1)
}

# Negative for what is NA or outside the extent.
subscript_positions <- function(i, extent, device) {
  fused("index::from_subscript", "int64", i, extent, as = c(NA, "int64"), device = device)
}

is_range <- function(i, span) {
  !is_array(i) && span[2] - span[1] + 1 == length(i) &&
    (length(i) == 1 || is.integer(i) && !is.unsorted(i, strictly = TRUE))
}

excluding_subscript <- function(excluded, extent, device) {
  if (!is_array(excluded)) {
    excluded <- unique(trunc(excluded[excluded >= 1 & excluded < extent + 1]))
    count <- length(excluded)
    if (all(excluded <= count) || all(excluded > extent - count)) {
      return(range_subscript(if (1 %in% excluded) count else 0, extent - count, extent, device))
    }
  }
  at <- subscript_positions(excluded, extent, device)
  new_subscript(where(!scatter(zeros_on(device, extent, "logical"), at, TRUE)), extent)
}

strides_of <- function(extents) {
  cumprod(c(1, extents))[seq_along(extents)]
}

is_matrix_subscript <- function(x, i) {
  is.matrix(i) && ncol(i) == length(dim(x)) && (is.numeric(i) || is.character(i))
}

# The vector subscript that means the same as a matrix with a column for each dimension.
matrix_to_vector_subscript <- function(x, i) {
  if (!is_array(i)) {
    return(as.vector(with_argument_errors(blank_like(x)[i])) + 1)
  }
  linear <- 1
  has_zero <- FALSE
  for (k in seq_len(ncol(i))) {
    column <- trunc(convert(column_of(i, k), "double"))
    span <- extremes(column, na.rm = TRUE)
    if (span[1] < 0 || span[2] > dim(x)[k]) {
      stop_out_of_bounds(if (span[1] < 0) span[1] else span[2], dim(x)[k])
    }
    linear <- linear + (column - 1) * strides_of(dim(x))[k]
    has_zero <- if (span[1] == 0) has_zero | column == 0 else has_zero
  }
  linear * !has_zero
}

# One for each dimension. `given` has NULL where a subscript was left out, and else a list of it.
dimension_subscripts <- function(x, given) {
  if (length(given) != length(dim(x))) {
    stop_argument("There are %d subscripts for %s.", length(given), describe_extents(x))
  }
  device <- array_device(x)
  lapply(seq_along(given), function(k) {
    if (is.null(given[[k]])) {
      return(range_subscript(0, dim(x)[k], dim(x)[k], device))
    }
    as_subscript(given[[k]][[1]], dim(x)[k], dimnames(x)[[k]], device, "error")
  })
}

# The position of each element that one subscript for each dimension selects.
combined_positions <- function(places, strides, device) {
  extents <- lengths(places)
  at <- 0
  for (k in seq_along(places)) {
    place <- gather(places[[k]], positions_along(extents, k, device))
    at <- if (k == 1 && strides[1] == 1) place else position_by("advance", at, place, strides[k])
  }
  at
}

# Names live on the host, so the positions come to them.
labels_at <- function(labels, at) {
  if (!is.null(labels)) labels[cuda_collect(convert(position_by("to_subscript", at), "double"))]
}

# Code for the first two of `...`, each NULL if it is left out and else in a list.
two_subscripts <- alist(
  if (...length() > 0 && !missing(..1)) list(..1), if (...length() > 1 && !missing(..2)) list(..2)
)
