# What happens when a tracked value reaches code that has no rule.

stop_no_derivative <- function(reason, call = the$derivation$call) {
  what <- if (is.null(call)) "the function" else sprintf("`%s`", code_line(call))
  failure <- tryCatch(
    abort(sprintf("Cannot differentiate %s.\n%s", what, reason), "cuda_derivative_error"),
    cuda_derivative_error = identity
  )
  failure$call <- call %||% failure$call
  if (!is.null(the$derivation)) {
    the$derivation$failure <- the$derivation$failure %||% failure
  }
  stop(failure)
}

stop_no_rule <- function(call = the$derivation$call) {
  stop_no_derivative(paste(
    "A value that depends on the parameters reaches it, and it has no rule for that.",
    "See ?cuda_grad for what has one."
  ), call)
}

# Text has no derivative to lose.
text_functions <- c(
  "cat", "format", "formatC", "gettextf", "message", "paste", "paste0", "prettyNum", "print",
  "sprintf", "stop", "str", "toString", "warning"
)

# C calls this when R code asks for the elements. See src/trace/tracked.c.
read_tracked <- function(node) {
  is_over <- is.null(the$derivation)
  reader <- if (!is_over) tracked_reader()
  is_reader <- function(name) identical(reader$f, r_function(name))
  if (!is_over && !any(vapply(text_functions, is_reader, NA))) {
    stop_no_rule(reader$call)
  }
  node$elements <- node$elements %||%
    interlude(as.vector(cuda_collect(untracked(awaited(node$value)))))
  list(node$elements, is_over)
}

# list(f, call) for the latest call that the function's own code has made. A primitive has no frame,
# and the call that it is in then stands for it.
tracked_reader <- function() {
  frames <- sys.frames()
  callers <- c(globalenv(), frames)[sys.parents() + 1]
  is_written <- function(k) {
    call <- sys.call(k)
    is.language(call[[1]]) && !identical(call[[1]], quote(`(`)) && !is_forwarded(call)
  }
  is_called <- function(k) is_overloaded(callers[[k]]) && is_written(k)
  k <- Find(is_called, seq_along(frames), right = TRUE)
  if (!is.null(k)) {
    list(f = unwatched(sys.function(k)), call = as_user_wrote(sys.call(k)))
  }
}

is_forwarded <- function(call) {
  length(call) == 2 && identical(call[[2]], quote(...))
}

# A recording puts brackets around the arguments of a call that it watches, and do.call() puts values
# in the place of code.
as_user_wrote <- function(call, name = NULL) {
  parts <- as.list(call)
  for (k in seq_along(parts)) {
    while (is.call(parts[[k]]) && identical(parts[[k]][[1]], quote(`(`)) && is.null(name)) {
      parts[[k]] <- parts[[k]][[2]]
    }
  }
  are_values <- vapply(parts, function(x) is.object(x) || is.list(x) || length(x) > 1, NA)
  parts[are_values & !vapply(parts, is.language, NA) | are_tracked(parts)] <- list(quote((value)))
  as.call(c(if (is.null(name)) parts[[1]] else as.name(name), parts[-1]))
}
