# Records one call of a function of cuda_jit().

# Inside another recording, the function is only a helper. It has a scope if it was made there.
inlined_function <- function(state) {
  home <- environment(state$f)
  if (is_own_scope(home)) {
    return(state$f)
  }
  known <- the$tracer$known
  known[[state$f]] <- known[[state$f]] %||% in_scope(state$f, home, state$name)
  known[[state$f]]
}

# `miss` says which of the recordings came closest.
record_call <- function(state, given, miss) {
  tracer <- new_tracer()
  level <- compiler::enableJIT(-1)
  on.exit({
    compiler::enableJIT(level)
    # What it has written in place, or put in a condition, is to be as after a plain call.
    if (identical(tracer, the$tracer)) quietly(end_recording(NA))
    if (!is.null(tracer$handle) && !isTRUE(tracer$is_kept)) .Call(C_handle_close, tracer$handle)
  })
  # The function's copies run once, and R would compile them for longer than that takes.
  compiler::enableJIT(0)
  the$tracer <- tracer
  tracer$handle <- .Call(C_record_begin)
  f <- inlined_function(state)
  arguments <- follow(given, c(scope_place(environment(f)), is_input = TRUE))
  add_step(quote(.given), arguments$pattern, site = NULL)
  warned <- function(condition) tracer$warning <- tracer$warning %||% list(site = tracer$site)
  result <- withCallingHandlers(
    withVisible(run_function(f, state, arguments$value)),
    warning = warned
  )
  finish_recording(result, tracer)
  keep_recording(state, tracer, miss)
  if (result$visible) unfollowed(result$value) else invisible(unfollowed(result$value))
}

finish_recording <- function(result, tracer) {
  take_turn(NULL, tracer)
  if (!is_recording(tracer)) {
    return()
  }
  is_printed <- function(x) is.character(x) && any(vapply(tracer$printed, identical, NA, x))
  if (!is.null(tracer$warning)) {
    give_up("raises a warning", tracer$warning$site, may_retry = TRUE)
  } else if (!is_portable(result$value)) {
    give_up("returns a function, an environment or an object with hidden parts", NULL)
  } else if (any(vapply(leaves_of(result$value), is_printed, NA))) {
    give_up(actions$captures)
  } else {
    code <- as.call(list(list, code_of(result$value, is_result = TRUE), result$visible))
    add_step(code, NULL, site = NULL)
    take_turn(NULL)
  }
  if (is_recording(tracer)) {
    end_recording(TRUE)
  }
}

# One that is dropped is left to R's collector, since a replay of it may have led to this call.
keep_recording <- function(state, tracer, miss) {
  refusal <- tracer$refusal
  state$excuse <- if (isTRUE(refusal$may_retry)) refusal
  if (!is.null(state$excuse)) {
    return()
  }
  others <- recordings_of(state)
  # One that failed on the device would do so again, each time after most of its work.
  if (isTRUE(miss$is_late) && miss$which <= length(others)) {
    others <- others[-miss$which]
  }
  others <- utils::head(by_latest_use(others), most_recordings - 1)
  tracer$is_kept <- TRUE
  state$recordings <- .Call(C_unsaved_box, c(structure(tracer$handle, refusal = refusal), others))
  if (!is.null(refusal)) {
    tell_refusal(state, refusal)
  }
}

by_latest_use <- function(recordings) {
  recordings[base::order(-vapply(recordings, function(x) .Call(C_replay_ticket, x), 0))]
}
