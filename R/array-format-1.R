# An array saved in format 1 is an S4 object and not a vector, so it needs methods for what R reads
# off a vector by itself. src/array/saved.h has the rest.

# nolint start: object_name_linter. Their generics are internal.

#' @export
is.matrix.cuda_array <- function(x) {
  length(dim(x)) == 2
}

#' @export
is.array.cuda_array <- function(x) {
  !is.null(dim(x))
}

# nolint end

#' @export
is.numeric.cuda_array <- function(x) {
  !type_of(x) %in% c("logical", "raw", "complex")
}

#' @export
length.cuda_array <- function(x) {
  .Call(C_array_length, x)
}

#' @export
dim.cuda_array <- function(x) {
  .Call(C_array_dim, x)
}

#' @export
dimnames.cuda_array <- function(x) {
  shape_of(x)[["dimnames"]]
}

#' @export
names.cuda_array <- function(x) {
  if (length(dim(x)) == 1) dimnames(x)[[1]] else shape_of(x)[["names"]]
}

# `x` as a real vector.
upgraded <- function(x) {
  if (is_array(x)) .Call(C_array_upgraded, x) else x
}

# A vector with the attributes of an array of format 1, other than its shape. C calls this.
format_1_model <- function(x) {
  kept <- attributes(x)
  kept <- c(kept[setdiff(names(kept), c("cell", "shape", "full", "about"))], kept[["about"]])
  `attributes<-`(raw(), cuda_collect(kept))
}
