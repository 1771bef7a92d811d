# cuda_sapply() and its kin inside a recording. A run waits for its report, so it is a step in R.

# `bound` is a program for the job, with its arguments. What a translation has looked at does not
# matter, since the program's own code finds the arguments again and checks all that it relies on.
recorded_job <- function(job, bound) {
  if (!is_recording()) {
    return(bound)
  }
  unobserved(bound)
  scope <- list2env(parent = topenv(), list(
    as.double = function(x) replayed(base::as.double, x), quietly = shared_step,
    `$` = function(x, name) member_of(x, as.character(substitute(name)), exact = FALSE),
    `[[` = member_of
  ))
  again <- bound_program(bound$program, job, scope)
  if (is.null(again)) {
    give_up("translates a function whose inputs change as they are read")
  }
  again %||% bound
}

member_of <- function(x, name, ...) {
  if (!is.environment(x) || !is_recording() || is_own_scope(x)) {
    return(x[[name, ...]])
  }
  read_outside(as.call(list(`[[`, x, name)), NULL, present_site(), name)
}

# For work that is the same in all elements, which R does at each call.
shared_step <- function(code) {
  symbols <- all.vars(substitute(code))
  arguments <- mget(symbols, parent.frame(), inherits = TRUE)
  formals <- stats::setNames(rep(alist(x = ), length(symbols)), symbols)
  f <- as.function(c(formals, call("quietly", substitute(code))), topenv())
  if (!is_recording() || !is_portable(arguments)) {
    return(quietly(code))
  }
  if (has_device_leaves(arguments)) {
    return(step_in_r(f, arguments))
  }
  do.call(replayed, c(f, arguments), quote = TRUE)
}

recorded_run <- function(plan, arguments, seed, count) {
  if (!is_recording()) {
    return(run_here(plan, arguments, seed, count))
  }
  # A plan is a constant, which must not be taken apart.
  given <- list(placeholder(call("quote", plan)), arguments, seed, count)
  outcome <- NULL
  steady <- step_in_r(steady_run, given, is_exact = TRUE, {
    outcome <- run_here(plan, arguments, seed, count)
    without_cells(outcome)
  })
  # What went wrong is put right by translating again, or else is an error.
  if (!is.null(outcome$failure)) {
    give_up("has to translate a function again", may_retry = TRUE)
  }
  c(steady, outcome["cells"])
}

steady_run <- function(...) {
  without_cells(run_here(...))
}

# The scratch memory that it needed depends on the data.
without_cells <- function(outcome) {
  outcome[names(outcome) != "cells"]
}
