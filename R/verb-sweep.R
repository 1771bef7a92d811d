# outer(), sweep() and scale(), whose expanded operands are never stored.

# An R vector goes to the other's device, and leaves a float array float.
beside <- function(x, other) {
  if (is_array(x)) {
    return(x)
  }
  on_device(x, array_device(other), if (cuda_type(other) == "float") "float")
}

# nolint start: object_name_linter. These are base R's names.

outer_product <- function(X, Y, FUN, ...) {
  device <- device_of(X, Y)
  sizes <- c(length(X), length(Y))
  spread <- function(x, k, other) gather(beside(x, other), positions_along(sizes, k, device))
  result <- FUN(spread(X, 1, Y), spread(Y, 2, X), ...)
  if (!is_array(result) || length(result) != prod(sizes)) {
    stop_argument("`FUN` must give an array as long as its arguments, not %s.", describe(result))
  }
  extents <- function(x) dim(x) %||% check_extent(length(x))
  labels <- function(x) {
    if (is.array(x)) dimnames(x) %||% vector("list", length(dim(x))) else list(names(x))
  }
  with_shape(result, new_shape(c(extents(X), extents(Y)), c(labels(X), labels(Y))))
}

# Base R takes it as a matrix product, so it is never integer.
real_product <- function(x, y) {
  convert(x, real_type(x, y)) * y
}

array_method("outer", signatures = array_pairs, function(X, Y, FUN = "*", ...) {
  FUN <- if (identical(FUN, "*")) real_product else with_argument_errors(match.fun(FUN))
  outer_product(X, Y, FUN, ...)
})

array_method("%o%", signatures = array_pairs, function(X, Y) outer(X, Y))

swept <- function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  FUN <- with_argument_errors(match.fun(FUN))
  MARGIN <- as_dimensions(x, MARGIN)
  device <- device_of(x, STATS)
  STATS <- beside(STATS, x)
  divides <- length(STATS) > 0 && prod(dim(x)[MARGIN]) %% length(STATS) == 0
  if (check_flag(check.margin) && !divides && length(x) > 0) {
    warn_recycling("STATS does not recycle exactly across MARGIN")
  }
  spread <- if (divides && length(MARGIN) == 1) {
    at <- positions_along(dim(x), MARGIN, device)
    gather(filled(STATS, dim(x)[MARGIN]), at, new_shape(dim(x)))
  } else {
    perm <- c(MARGIN, seq_along(dim(x))[-MARGIN])
    aperm(filled(STATS, dim(x)[perm]), order(perm))
  }
  FUN(x, spread, ...)
}

array_method("sweep", swept, list(
  "cuda_array", c("ANY", "ANY", "cuda_array"), c("cuda_array", "ANY", "cuda_array")
))

# nolint end

# NULL for FALSE.
column_values <- function(given, x, name, default) {
  if (is.logical(given) && length(given) == 1) {
    return(if (check_flag(given, name)) default)
  }
  if (length(given) != ncol(x)) {
    stop_argument("length of '%s' must equal the number of columns of 'x'", name)
  }
  given
}

#' @export
scale.cuda_array <- function(x, center = TRUE, scale = TRUE) {
  x <- if (is.matrix(x)) x else with_shape(x, new_shape(c(length(x), 1), list(names(x), NULL)))
  center <- column_values(center, x, "center", colMeans(x, na.rm = TRUE))
  x <- if (is.null(center)) x else sweep(x, 2, center)
  scale <- column_values(scale, x, "scale", {
    degrees <- pmax(colSums(!is.na(x)) - 1, 1)
    convert(sqrt(colSums(x^2, na.rm = TRUE) / degrees), real_type(x))
  })
  x <- if (is.null(scale)) x else sweep(x, 2, scale, "/")
  attr(x, "scaled:center") <- center
  attr(x, "scaled:scale") <- scale
  x
}
