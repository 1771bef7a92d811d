# apply() with the functions of R/verb-segments.R.

# list(x, segments), with a segment for each slice, in the order of the result.
slices_of <- function(x, margin) {
  extents <- dim(x)
  inner <- seq_along(extents)[-margin]
  segments <- c(count = prod(extents[margin]), length = prod(extents[inner]), apart = 1)
  if (is.unsorted(margin) || any(diff(inner) != 1)) {
    return(list(x = flat(aperm(x, c(inner, margin))), segments = segments))
  }
  before <- if (length(inner) > 0) seq_len(inner[1] - 1)
  list(x = flat(x), segments = replace(segments, "apart", prod(extents[before])))
}

# Sorted slices keep their names only if those come out in the same order in all.
sorted_with_names <- function(x, segments, labels, ...) {
  codes <- recycled(match(labels, labels), length(x), device = array_device(x))
  found <- segment_sort(x, segments, ..., carried = codes)
  first <- slice(found$positions, 0, length(labels))
  list(values = found$values, labels = if (all(found$positions == first)) labels[first[]])
}

# list(values, labels), with the values of each slice together. `labels` are a slice's names, and
# then a result's. `extents` are those of a slice.
applied <- function(.name, .slices, .extents, .labels, ...) {
  f <- segment_functions[[.name]]
  x <- .slices$x
  segments <- .slices$segments
  if (attr(f, "gives") == "each" || .name == "diff") {
    x <- together(x, segments)
    segments <- as_neighbours(segments)
  }
  if (length(.extents) == 2 && .name == "var") {
    no_kernel("var() of a slice that is a matrix has no kernel.")
  }
  if (length(.extents) == 2 && .name == "diff") {
    segments <- segments_along(c(.extents[1], length(x) / .extents[1]), 1)
  }
  if (.name == "sort" && !is.null(.labels)) {
    return(sorted_with_names(x, segments, .labels, ...))
  }
  values <- f(x = x, segments = segments, ...)
  list(values = values, labels = switch(.name,
    cumsum = , cumprod = , cummin = , cummax = , rank = .labels,
    rev = rev(.labels),
    diff = utils::tail(.labels, length(values) / segment_count(segments)),
    attr(f, "labels")(...)
  ))
}

# `labels` name the `size` values that each slice gave.
applied_shape <- function(x, margin, size, labels) {
  if (size == 0) {
    return(list())
  }
  if (size == 1) {
    is_vector <- length(margin) == 1
    return(if (is_vector) new_shape(names = dimnames(x)[[margin]]) else shape_along(x, margin))
  }
  # The first dimension of a slice lends its title to as many labels as it has.
  all_labels <- dimnames(x) %||% vector("list", length(dim(x)))
  first <- utils::head(all_labels[-margin], 1)
  is_titled <- isTRUE(nzchar(names(first))) && length(labels) == length(first[[1]])
  labels <- stats::setNames(list(labels), if (is_titled) names(first))
  new_shape(c(size, dim(x)[margin]), c(labels, all_labels[margin]))
}

# With no elements there is nothing to download, and R has rules of its own.
applied_to_nothing <- function(.x, .margin, .f, ...) {
  empty <- array(vector(typeof(.x)), dim(.x), dimnames(.x))
  result <- with_argument_errors(base::apply(empty, .margin, .f, ...))
  on_device(result, array_device(.x), if (is.double(result)) real_type(.x))
}

# nolint start: object_name_linter. These are base R's names.
array_mask("apply", first = finding_fun, function(X, MARGIN, FUN, ..., simplify = TRUE) {
  FUN <- with_argument_errors(match.fun(FUN))
  # nolint end
  name <- segment_function_name(FUN, NULL)
  margin <- as_dimensions(X, MARGIN)
  if (!isTRUE(simplify) || !is.null(name) && any(...names() %in% c("x", "segments", "carried"))) {
    no_kernel("apply() has no kernel for these arguments.")
  }
  common_type(X)
  if (length(X) == 0) {
    return(applied_to_nothing(X, margin, FUN, ...))
  }
  extents <- dim(X)[-margin]
  labels <- if (length(extents) == 1) dimnames(X)[-margin][[1]]
  found <- if (is.null(name)) {
    translated_slices(FUN, slices_of(X, margin), extents, dimnames(X)[-margin], list(...))
  } else {
    applied(name, slices_of(X, margin), extents, labels, ...)
  }
  size <- length(found$values) / prod(dim(X)[margin])
  with_shape(found$values, applied_shape(X, margin, size, found$labels))
})
