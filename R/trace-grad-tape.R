# The tape of the operations on tracked values, and the way back along it.
#
# `the$derivation` lasts while any derivative is being taken. Each has a tape of its own, and the
# value under a tracked one may be tracked by an outer tape. So the rules can be applied twice.

# Gives `use(tape)`.
with_tape <- function(use) {
  if (is.null(the$derivation)) {
    add_tracked_methods()
    the$derivation <- list2env(parent = emptyenv(), list(
      known = utils::hashtab("address"), memories = utils::hashtab("address"), attributes = list()
    ))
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
