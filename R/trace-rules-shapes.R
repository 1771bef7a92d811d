# The rules of the verbs that only move elements.

# The elements stay as they are.
derivative(
  c(
    "as.array", "as.double", "as.numeric", "as.vector", "cuda_array", "cuda_clone", "cuda_collect",
    "cuda_compute", "drop", "on_device", "unname"
  ),
  alist(x = , ... = ),
  x = g, .rule = list(uses_all = always)
)

# R needs no rule for these, but the class goes with the number of dimensions.
add_rule(c("attr<-", "dim<-", "structure"), whole = function(name, arguments) {
  arguments[[1]] <- without_tracked_class(arguments[[1]])
  shaped <- called_on(r_function(name), arguments)
  if (is_tracked(shaped)) with_tracked_attributes(shaped, attributes(shaped)) else shaped
}, applies = function(arguments) length(arguments) > 0 && is_tracked(arguments[[1]]))

derivative("t", alist(x = ), x = t(g), .rule = list(uses_all = always))
derivative("rev", alist(x = ), x = rev(g))
derivative("array", alist(data = , ... = ), data = folded(g, length(data)))

derivative("matrix", alist(data = , nrow = , ncol = , byrow = FALSE, dimnames = ),
  data = folded(if (byrow) t(g) else g, length(data)),
  .rule = list(uses_all = function(arguments) length(arguments) <= 2)
)

derivative(c("rep", "rep.int"), alist(x = , times = 1, length.out = , each = 1, ... = ),
  x = if (length(times) == 1 && is_count(each)) folded(g, length(x), each) else traced_back(step, g)
)

is_count <- function(x) {
  length(x) == 1 && isTRUE(x >= 1 && x %% 1 == 0)
}

derivative("rep_len", alist(x = , length.out = ), x = folded(g, length(x)))
derivative("aperm", alist(a = , ... = ), a = traced_back(step, g, repeats = FALSE))
derivative(c("embed", "toeplitz"), alist(x = , dimension = ), x = {
  if (step$name == "toeplitz" && !missing(dimension)) stop_other_arguments()
  traced_back(step, g)
})

derivative(c("head", "tail", "length<-"), alist(x = , ... = ),
  x = traced_back(step, g, repeats = FALSE)
)

# The general rule. The verb moves each element's own number, which shows where it went. `blank` is
# the place of another argument with elements that it moves.
traced_back <- function(step, g, place = step$tracked[1], blank = NULL, repeats = TRUE) {
  values <- lapply(step$values, untracked)
  count <- length(values[[place]])
  values[[place]] <- numbered_like(values[[place]])
  values[blank] <- lapply(values[blank], numbered_like, slope = 0)
  unpicked(g, plain_call(step$name, values), count, repeats)
}

numbered_like <- function(x, slope = 1) {
  if (!is_array(x)) {
    numbers <- recorded_call(seq.int, list(slope, by = slope, length.out = length(x)), TRUE)
    return(with_shape_of(numbers, if (is.null(x)) list() else shape_of(x)))
  }
  numbers <- position_line(length(x), array_device(x), slope, slope)
  with_shape(convert(numbers, "double"), shape_of(x))
}

subscripts_in <- function(step, others) {
  step$values[-1][!tags_of(step$values)[-1] %in% others]
}

may_repeat <- function(subscripts) {
  repeats <- function(i) {
    is_single <- identical(i, absent) || is.logical(i) || length(i) <= 1
    !is_single && (has_device_elements(i) || assumed(has_duplicates, i))
  }
  any(vapply(subscripts, repeats, NA))
}

has_duplicates <- function(i) {
  anyDuplicated(if (is.numeric(i)) trunc(as.vector(i)) else as.vector(i)) > 0
}

# A list is only a container.
holds_numbers <- function(arguments) {
  any(are_tracked(arguments)) && (is.atomic(arguments[[1]]) || is.null(arguments[[1]]))
}

# R ignores the names of subscripts, but a method would match them with its formals.
with_unnamed_subscripts <- function(arguments) {
  is_option <- names(arguments) %in% c("drop", "exact", "value")
  names(arguments) <- if (any(is_option)) replace(names(arguments), !is_option, "")
  beside_others(arguments)
}

# mapply() counts by changing its subscript in place.
with_own_subscripts <- function(arguments) {
  is_counter <- function(i) is.numeric(i) && length(i) == 1 && !.Call(C_any_followed, list(i))
  with_unnamed_subscripts(lapply(arguments, function(i) if (is_counter(i)) i + 0L else i))
}

derivative(c("[", "[["), alist(x = , ... = ),
  x = if (all(are_absent(subscripts_in(step, "drop")))) {
    g
  } else {
    traced_back(step, g, repeats = may_repeat(subscripts_in(step, c("drop", "exact"))))
  },
  .each = NULL,
  .rule = list(applies = holds_numbers, prepare = with_own_subscripts)
)

assignment_pull <- in_verbs(function(step, g) {
  last <- length(step$values)
  subscripts <- step$values[-c(1, last)]
  lapply(step$tracked, function(k) {
    if (k == 1) {
      whole <- with_shape_of(g, shape_of(step$result))
      cleared <- lifted_call(step$name, c(list(whole), subscripts, value = 0))
      if (length(g) > length(step$values[[1]])) cleared[seq_along(step$values[[1]])] else cleared
    } else if (k == last) {
      count <- length(lifted_call("[", c(list(untracked(step$result)), subscripts)))
      traced_back(step, g, last, blank = 1, repeats = count > length(step$values[[last]]))
    }
  })
})

add_rule(
  c("[<-", "[[<-"),
  pull = assignment_pull, applies = holds_numbers, prepare = with_unnamed_subscripts
)

derivative("diag", alist(x = , ... = ), x = {
  if (is.matrix(x)) diag(g, nrow(x), ncol(x)) else diagonal_adjoint(step, g)
})

derivative("cuda_diag", alist(x = , ... = ), x = diagonal_adjoint(step, g))

# One number alone is a size.
diagonal_adjoint <- in_verbs(function(step, g) {
  count <- length(step$values[[step$tracked]])
  if (count > 1 || length(step$values) > 1) folded(diag(g), count)
})

derivative("diag<-", alist(x = , value = ),
  x = `diag<-`(g, value = 0), value = folded(diag(g), length(value))
)

derivative("c", alist(... = , recursive = , use.names = ),
  .first = ends <- cumsum(lengths(list(...))),
  .each = if (length(piece) > 0) g[(ends[[place]] - length(piece) + 1):ends[[place]]],
  .rule = list(prepare = function(arguments) beside_others(Filter(Negate(is.null), arguments)))
)

# The columns or rows that each piece fills.
bound_spans <- function(pieces, margin, g) {
  # Time series are lined up by their times.
  if (any(vapply(pieces, function(x) inherits(x, "ts") && NROW(x) != dim(g)[3 - margin], NA))) {
    stop_other_arguments()
  }
  has_rows <- any(vapply(pieces, function(x) NROW(x) > 0, NA))
  width <- function(x) if (is.matrix(x)) dim(x)[margin] else as.integer(length(x) > 0 || !has_rows)
  widths <- vapply(pieces, width, 0L)
  Map(function(end, width) seq_len(width) + (end - width), cumsum(widths), widths)
}

derivative("cbind", alist(... = , deparse.level = ),
  .first = spans <- bound_spans(list(...), 2, g),
  .each = if (length(piece) > 0) folded(g[, spans[[place]], drop = FALSE], length(piece))
)

derivative("rbind", alist(... = , deparse.level = ),
  .first = spans <- bound_spans(list(...), 1, g),
  .each = if (length(piece) > 0) folded(g[spans[[place]], , drop = FALSE], length(piece))
)

derivative("sort", alist(x = , decreasing = FALSE, na.last = NA, ... = ),
  x = unpicked(g, order(x, decreasing = decreasing, na.last = na.last), length(x), repeats = FALSE),
  # A whole sort is a partial one too.
  .rule = list(prepare = function(given) given[is.na(pmatch(tags_of(given), "partial"))])
)

composite("as.list", function(x, ...) {
  x <- cuda_collect(x)
  stats::setNames(lapply(seq_along(x), function(k) x[[k]]), names(x))
})

composite("unlist", applies = has_tracked_leaves, function(x, recursive = TRUE, use.names = TRUE) {
  if (!is.list(x)) {
    return(x)
  }
  pieces <- if (recursive) lapply(x, unlist) else as.list(x)
  lifted_call("c", c(pieces, list(use.names = use.names)))
})

# What sapply() and its kin make of their results.
tracked_results <- function(results, how, is_model) {
  if (is_model && !all(lengths(results) == length(how) & vapply(results, is.numeric, NA))) {
    checked_results(lapply(results, untracked), how)
  }
  if (!is_model && isFALSE(how)) {
    return(results)
  }
  lifted$simplify2array(results, higher = if (is_model) is.array(how) else how == "array")
}
