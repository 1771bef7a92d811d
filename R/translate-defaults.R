# R works out a default when it is first read. That is the same as doing so at once, unless the
# function changes what the default reads. Such a one waits, and no branch or loop may decide when.

bind_defaults <- function(frame) {
  if (length(frame$defaults) == 0) {
    return(invisible())
  }
  changed <- c(assigned_names(frame$body), unlist(lapply(frame$formals, assigned_names)))
  reads <- function(name, seen = character()) {
    own <- setdiff(all.vars(frame$defaults[[name]][[1]]), seen)
    c(own, unlist(lapply(intersect(own, names(frame$defaults)), reads, c(seen, own))))
  }
  is_steady <- function(name) !any(reads(name) %in% changed) && !always_stops(frame, name)
  for (name in Filter(is_steady, intersect(names(frame$defaults), all.names(frame$body)))) {
    before <- list(lines = tr$lines, defaults = frame$defaults, variables = frame$variables)
    # One that has no translation may never be read.
    tryCatch(force_default(name, frame), cuda_translation_error = function(e) {
      tr$lines <- before$lines
      list2env(before[-1], frame)
    })
  }
}

always_stops <- function(frame, name) {
  code <- frame$defaults[[name]][[1]]
  is.call(code) && identical(code[[1]], quote(stop))
}

force_default <- function(name, frame) {
  default <- frame$defaults[[name]]
  if (is.null(default)) {
    return(invisible())
  }
  caller <- tr$frame
  on.exit(tr$frame <- caller)
  tr$frame <- frame
  if (always_stops(frame, name)) {
    translate(default[[1]])
  }
  if (length(assigned_names(default[[1]])) > 0) {
    refuse(sprintf("The default of `%s` assigns.", name), "Do that in the function's body.")
  }
  frame$defaults[[name]] <- NULL
  value <- translate(default[[1]])
  check_unconditional(name, frame)
  frame$variables[[name]] <- kept_as(variable_key(name), value)
}

# For a variable that is given a value before its default has been read.
drop_default <- function(name, frame) {
  if (!is.null(frame$defaults[[name]]) && !always_stops(frame, name)) {
    check_unconditional(name, frame)
  }
  frame$defaults[[name]] <- NULL
}

check_unconditional <- function(name, frame) {
  if (tr$nesting > frame$nesting) {
    refuse(
      sprintf("The default of `%s` reads a variable that changes, and is first used here.", name),
      sprintf("Write force(%s) before the branch or loop.", name)
    )
  }
}
