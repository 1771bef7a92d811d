# An array's shape is a named list of those of `dim`, `dimnames` and `names` that it has.

new_shape <- function(dim = NULL, dimnames = NULL, names = NULL) {
  shape <- list()
  shape$dim <- if (!is.null(dim)) `storage.mode<-`(dim, "integer")
  shape[["dimnames"]] <- if (!is.null(c(unlist(dimnames), names(dimnames)))) dimnames
  shape$names <- names
  shape
}

format_extents <- function(x) {
  paste(sprintf("%.0f", as.double(dim(x) %||% length(x))), collapse = " x ")
}

# The same elements in another shape. Nothing is copied.
with_shape <- function(x, shape) {
  .Call(C_array_reshape, x, shape)
}

shape_of <- function(x) {
  if (is_array(x)) x@shape else .Call(C_shape_of, x)
}

# Positions from 0 in this shape, which take no memory, and on which base R applies its own rules.
blank <- function(length, shape = list()) {
  .Call(C_shape_blank, length, shape)
}

blank_like <- function(x) {
  blank(length(x), shape_of(x))
}

reshape_by <- function(x, change, ...) {
  stand_in <- blank_like(x)
  list(...)
  with_shape(x, shape_of(with_argument_errors(change(stand_in, ...))))
}

# The length and shape that a `dim` argument asks for.
as_extent <- function(dim, name = "dim") {
  if (is_array(dim) || !is.numeric(dim) || length(dim) < 2) {
    return(list(length = check_whole(dim, name = name), shape = list()))
  }
  dim <- vapply(unname(dim), check_whole, 0, most = .Machine$integer.max, name = name)
  if (prod(dim) > 2^52) {
    stop_argument("An array has at most 2^52 elements, and `%s` asks for %g.", name, prod(dim))
  }
  list(length = prod(dim), shape = list(dim = as.integer(dim)))
}

flat <- function(x) {
  if (is_array(x)) with_shape(x, list()) else as.vector(x)
}

# The shape of the first operand that is as long as the result.
leading_shape <- function(...) {
  operands <- list(...)
  sizes <- vapply(operands, function(x) as.double(length(x)), 0)
  shape_of(operands[[if (all(sizes > 0)) which.max(sizes) else which.min(sizes)]])
}

#' @export
is.matrix.cuda_array <- function(x) { # nolint: object_name_linter. Its generic is internal.
  length(dim(x)) == 2
}

#' @export
is.array.cuda_array <- function(x) { # nolint: object_name_linter. Its generic is internal.
  !is.null(dim(x))
}

#' @export
is.numeric.cuda_array <- function(x) {
  !cuda_type(x) %in% c("logical", "raw", "complex")
}

#' @export
length.cuda_array <- function(x) {
  .Call(C_array_length, x)
}

#' @export
dim.cuda_array <- function(x) {
  # write.csv() copies the class to an ordinary vector, which this refuses with the cause.
  if (!isS4(x)) {
    cuda_type(x)
  }
  x@shape[["dim"]]
}

#' @export
dimnames.cuda_array <- function(x) {
  x@shape[["dimnames"]]
}

#' @export
names.cuda_array <- function(x) {
  if (length(dim(x)) == 1) dimnames(x)[[1]] else x@shape[["names"]]
}

#' @export
`dim<-.cuda_array` <- function(x, value) {
  reshape_by(x, `dim<-`, value)
}

#' @export
`dimnames<-.cuda_array` <- function(x, value) {
  reshape_by(x, `dimnames<-`, value)
}

#' @export
`names<-.cuda_array` <- function(x, value) {
  reshape_by(x, `names<-`, value)
}
