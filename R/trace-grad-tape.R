# Tracked values, the tape of their operations, and the way back along it.
#
# `the$derivation` lasts while any derivative is being taken. Each has a tape of its own, and the
# value under a tracked one may be tracked by an outer tape. So the rules can be applied twice.

# Gives `use(tape)`.
with_tape <- function(use) {
  if (is.null(the$derivation)) {
    add_tracked_methods()
    the$derivation <- list2env(
      list(known = utils::hashtab("address"), memories = utils::hashtab("address"), attributes = list()), parent = emptyenv())
    # The function's copies run once, and R would compile them for longer than that takes.
    level <- compiler::enableJIT(0)
    on.exit({
      the$derivation <- NULL
      compiler::enableJIT(level)
    })
  }
  derivation <- the$derivation
  outer <- derivation$tape
  tape <- list2env(list(steps = list(), depth = (outer$depth %||% 0) + 1), parent = emptyenv())
  derivation$tape <- tape
  on.exit(add = TRUE, {
    derivation$tape <- outer
    tape$steps <- NULL
  })
  result <- withCallingHandlers(use(tape), simpleError = blame_tracked_class)
  # The function may have caught it, and gone on with something else.
  if (is.null(derivation$failure)) result else stop(derivation$failure)
}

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
  any(are_tracked(arguments)) ||
    any(vapply(arguments, function(x) is_plain_list(x) && has_tracked_leaves(elements_of_list(x)), NA))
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
  if (tracked_class %in% own) `oldClass<-`(x, own[!own %in% c(tracked_class, implicit_classes)]) else x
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

# The innermost tape among these. One that is over counts as the present one, so that it is noticed
# if the derivative depends on it. NULL if none is being taken.
innermost_tape <- function(nodes) {
  tapes <- lapply(nodes, function(node) if (is_stale(node)) the$derivation$tape else node$tape)
  if (!is.null(the$derivation)) tapes[[which.max(vapply(tapes, `[[`, 0, "depth"))]]
}

is_on_tape <- function(node, tape) {
  !is.null(node) && (identical(node$tape, tape) || is_stale(node))
}

# The derivative of sum(seed * x) by each of the tape's first `count` values, flat, or NULL if it is
# zero. With `is_last`, steps are dropped as they are passed, and their memory with them.
adjoints_of <- function(x, seed, tape, count, is_last = TRUE) {
  node <- node_of(x)
  if (!is_on_tape(node, tape)) {
    return(vector("list", count))
  }
  check_not_stale(node)
  adjoints <- vector("list", max(node$id, count))
  adjoints[[node$id]] <- placed_like(seed, x)
  has_gaps <- logical(length(adjoints))
  for (id in rev(seq_along(adjoints)[-seq_len(count)])) {
    step <- tape$steps[[id]]
    parts <- if (!is.null(adjoints[[id]])) pulled_back(step, adjoints[[id]], has_gaps[id])
    for (k in which(!vapply(parts, is.null, NA))) {
      to <- step$parents[[k]]$id
      so_far <- adjoints[[to]]
      adjoints[[to]] <- if (is.null(so_far)) parts[[k]] else lifted$`+`(so_far, parts[[k]])
      has_gaps[to] <- has_gaps[to] || has_gaps[id] || !step$uses_all
    }
    adjoints[id] <- list(NULL)
    if (is_last) tape$steps[id] <- list(NULL)
  }
  adjoints[seq_len(count)]
}

# The shares of a step's tracked arguments in `g`, each flat and where that argument is. With
# `has_gaps`, some elements of the step's result may not have been used.
pulled_back <- function(step, g, has_gaps) {
  list2env(step[c("call", "site")], the$derivation)
  # The function has raised its own. Those of a branch that it did not take mean nothing.
  parts <- suppressWarnings(step$rule$pull(c(step, has_gaps = has_gaps), g))
  Map(parts, step$parents, f = function(part, parent) {
    if (is.null(part)) {
      return(NULL)
    }
    check_not_stale(parent)
    if (length(part) != length(parent$value)) {
      stop_no_derivative("There is no rule for operands of these shapes or classes.")
    }
    placed_like(with_dim(part), parent$value)
  })
}

check_not_stale <- function(node) {
  if (is_stale(node)) {
    stop_no_derivative("It uses a value that was kept from an earlier derivative. Compute it again.")
  }
}
