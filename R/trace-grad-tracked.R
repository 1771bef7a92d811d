# A tracked value depends on the parameters. Its node has its place on a tape, and the real value.

# NULL unless `x` is tracked.
node_of <- function(x) {
  .Call(C_tracked_node, x)
}

is_tracked <- function(x) {
  !is.null(.Call(C_tracked_node, x))
}

are_tracked <- function(values) {
  .Call(C_are_tracked, values)
}

has_tracked_leaves <- function(arguments) {
  has_inside <- function(x) is_plain_list(x) && has_tracked_leaves(elements_of_list(x))
  any(are_tracked(arguments)) || any(vapply(arguments, has_inside, NA))
}

# Whether it has outlived the derivative that it was made for.
is_stale <- function(node) {
  is.null(node$tape$steps)
}

tracked_class <- "cuda_tracked"

# These follow it, so that a generic finds the method that it would for plain numbers.
implicit_classes <- c("matrix", "array", "double", "numeric")

# `x` is tracked. Gives it these attributes, and the class that goes with them.
with_tracked_attributes <- function(x, kept) {
  kept <- as.list(kept)
  rank <- length(kept[["dim"]])
  own <- kept[["class"]][!kept[["class"]] %in% c(tracked_class, implicit_classes)]
  implicit <- implicit_classes[c(rank == 2, rank > 0, TRUE, TRUE)]
  is_inert <- own %in% inert_classes
  kept[["class"]] <- c(own[!is_inert], tracked_class, own[is_inert], implicit)
  `attributes<-`(x, kept)
}

without_tracked_class <- function(x) {
  own <- oldClass(x)
  is_ours <- own %in% c(tracked_class, implicit_classes)
  if (tracked_class %in% own) `oldClass<-`(x, own[!is_ours]) else x
}

# Without the class of an array, which only the real one has.
own_attributes <- function(x) {
  kept <- as.list(attributes(x))
  if (is_array(x)) {
    kept[["class"]] <- if (inherits(x, "cuda_distances")) "dist"
  }
  kept
}

# `step` is NULL for a parameter. Otherwise see primitive_call().
new_tracked <- function(value, tape, step = NULL) {
  id <- length(tape$steps) + 1L
  tape$steps[id] <- list(step)
  node <- list2env(list(tape = tape, id = id, value = value), parent = emptyenv())
  kept <- if (is.double(value)) own_attributes(value)
  x <- with_tracked_attributes(.Call(C_tracked_new, node, length(value)), kept)
  node$attributes <- attributes(x)
  for (name in names(Filter(function(each) inherits(each, "cuda_ticket"), kept))) {
    attr(x, name) <- the$derivation$attributes[[unclass(kept[[name]])]]
  }
  x
}

# An attribute that is itself tracked stays behind, and this goes through the verb in its place.
ticket_for <- function(x) {
  derivation <- the$derivation
  if (is.null(derivation)) {
    return(untracked(x))
  }
  key <- paste("tracked value", length(derivation$attributes) + 1)
  derivation$attributes[[key]] <- x
  structure(key, class = "cuda_ticket")
}

# The value one level down. R changes attributes with no need of a rule, so they are taken from `x`.
value_under <- function(x, node = node_of(x), may_wait = FALSE) {
  kept <- as.list(attributes(x))
  if (identical(kept, node$attributes)) {
    return(if (may_wait) node$value else awaited(node$value))
  }
  value <- awaited(node$value)
  kept[are_tracked(kept)] <- lapply(kept[are_tracked(kept)], ticket_for)
  if (is_array(value)) {
    others <- `attributes<-`(raw(), kept[!names(kept) %in% c(names(shape_of(x)), "class")])
    return(with_shape(value, shape_of(x), like = if (inherits(x, "dist")) value else others))
  }
  value <- `attributes<-`(value, kept)
  if (is_tracked(value)) value else without_tracked_class(value)
}

untracked <- function(x) {
  while (is_tracked(x)) {
    x <- value_under(x)
  }
  x
}

# What is at the bottom, whatever attributes it has been given since. It may be waiting.
bottom_of <- function(x) {
  while (is_tracked(x)) {
    x <- node_of(x)$value
  }
  x
}

# One number that is computed only if it is needed. A gradient seldom needs the last sums, and to
# fetch them would cut a recording's work in two. `depth` counts those that it waits for in turn.
waiting <- function(code, depth) {
  force(depth)
  list(cuda_waiting = function() code)
}

waiting_depth <- function(x) {
  if (is.list(x) && identical(names(x), "cuda_waiting")) environment(x[[1]])$depth else 0
}

awaited <- function(x) {
  if (waiting_depth(x) > 0) x[[1]]() else x
}
