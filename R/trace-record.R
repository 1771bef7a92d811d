# Records one call of a function of cuda_jit().

# Inside another recording, the function is only a helper.
inlined_function <- function(state) {
  known <- the$tracer$inlined
  known[[state]] <- known[[state]] %||% in_scope(state$f, environment(state$f), state$name)
  known[[state]]
}

# `miss` says which of the recordings came closest.
record_call <- function(state, given, miss) {
  # The function's copies run once, and R would compile them for longer than that takes.
  level <- compiler::enableJIT(0)
  tracer <- new_tracer()
  on.exit({
    compiler::enableJIT(level)
    # What it has written in place, or put in a condition, is to be as after a plain call.
    if (identical(tracer, the$tracer)) quietly(end_recording(NA))
    if (!isTRUE(tracer$is_kept)) .Call(C_handle_close, tracer$handle)
  })
  f <- inlined_function(state)
  place <- list(name = state$name, formals = formals(f), body = body(f), srcref = attr(f, "srcref"))
  arguments <- follow(given, c(place, is_input = TRUE))
  add_step(quote(.given), arguments$pattern, site = NULL)
  warned <- function(condition) tracer$warning <- tracer$warning %||% list(site = tracer$site)
  result <- withCallingHandlers(withVisible(call_with(f, state, arguments$value)), warning = warned)
  if (is_recording(tracer)) {
    result$value <- finish_recording(result, tracer)
  }
  keep_recording(state, tracer, miss)
  if (result$visible) result$value else invisible(result$value)
}

# Gives the result, as plain values.
finish_recording <- function(result, tracer) {
  take_turn(NULL)
  if (!is.null(tracer$warning)) {
    give_up("raises a warning", tracer$warning$site, may_retry = TRUE)
  }
  if (is_recording(tracer) && !is_portable(result$value)) {
    give_up("returns a function or an environment", NULL)
  }
  if (is_recording(tracer)) {
    add_step(as.call(list(pairlist, code_of(result$value, is_result = TRUE), result$visible)), NULL, site = NULL)
    take_turn(NULL)
  }
  if (is_recording(tracer)) {
    end_recording(TRUE)
  }
  unfollowed(result$value)
}

unfollowed <- function(x) {
  if (is_plain_list(x) && length(x) > 0) {
    return(.Call(C_with_model, lapply(elements_of_list(x), unfollowed), x))
  }
  unwatched(.Call(C_numbers_plain, x))
}

keep_recording <- function(state, tracer, miss) {
  refusal <- tracer$refusal
  state$excuse <- if (isTRUE(refusal$may_retry)) refusal
  if (!is.null(state$excuse)) {
    return()
  }
  others <- recordings_of(state)
  uses <- vapply(others, function(handle) .Call(C_replay_ticket, handle), 0)
  # One that failed on the device would do so again, each time after most of its work.
  dropped <- if (isTRUE(miss$is_late)) miss$which else if (length(others) >= most_recordings) which.min(uses)
  lapply(others[dropped], function(handle) .Call(C_handle_close, handle))
  tracer$is_kept <- TRUE
  attr(tracer$handle, "refusal") <- refusal
  state$recordings <- .Call(C_weak_new, state, c(tracer$handle, others[setdiff(seq_along(others), dropped)]))
  if (!is.null(refusal)) {
    tell_refusal(state, refusal)
  }
}
