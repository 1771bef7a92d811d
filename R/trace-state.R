# The recording that is in progress. src/trace/ has its tape, and this has what R knows of it.

new_tracer <- function() {
  tracer <- list2env(list(seed = random_state(), is_paused = FALSE), parent = emptyenv())
  # By slot, where numbers came from; and by address, what has been read or made.
  tracer$origins <- utils::hashtab()
  tracer$known <- utils::hashtab("address")
  tracer
}

# Of the present recording, or else of this one.
is_recording <- function(tracer = the$tracer) {
  !is.null(tracer) && identical(tracer, the$tracer) && !tracer$is_paused
}

# The user's call that is running, or else the latest. C calls this.
present_site <- function() {
  tracer <- the$tracer
  (if (is.null(tracer$verb)) reader_site()) %||% tracer$site
}

random_state <- function() {
  globalenv()[[".Random.seed"]]
}

# Whether R's generator has moved on, but not for a step of the recording.
has_drawn <- function() {
  !identical(random_state(), the$tracer$seed)
}

# `code` is no part of the recording, and does its work at once.
while_paused <- function(code) {
  tracer <- the$tracer
  .Call(C_record_pause, TRUE)
  tracer$is_paused <- TRUE
  was_in_step <- !has_drawn()
  on.exit({
    tracer$is_paused <- FALSE
    # An earlier draw on the host is still to be found.
    tracer$seed <- if (was_in_step) random_state() else NA
    .Call(C_record_pause, FALSE)
  })
  code
}

# Runs what has been noted, and closes the tape. With NA, it gets no plan.
end_recording <- function(is_replayable) {
  tracer <- the$tracer
  on.exit({
    .Call(C_record_end)
    the$tracer <- NULL
    # A closure may outlive the recording, and must not keep its inputs.
    utils::clrhash(tracer$known)
    tracer$methods <- NULL
  })
  tracer$verb <- NULL
  .Call(C_record_flush)
  if (!is.na(is_replayable)) {
    .Call(C_record_plan, is_replayable)
  }
}

# The function goes on as plain R. `action` completes "it ...". C calls this too.
give_up <- function(action, site = the$tracer$site, may_retry = FALSE) {
  tracer <- the$tracer
  if (!is.null(tracer)) {
    tracer$refusal <- list(action = action, site = site, may_retry = may_retry)
    end_recording(if (may_retry) NA else FALSE)
  }
}

actions <- list(
  looks = "branches on device data, or reads it in other R code",
  sizes = "makes a size from device data",
  draws = "draws random numbers on the host",
  assigns = "assigns outside itself",
  reads = "reads an environment from outside",
  captures = "uses what it has printed",
  writes = "uses files or other programs",
  dispatches = "calls an S4 method, which a recording cannot see into"
)

# From here on this verb runs, or with NULL the function's own code. What was looked at until now
# goes to the account of the one that ran.
take_turn <- function(verb, tracer = the$tracer) {
  if (!is_recording(tracer)) {
    return()
  }
  news <- .Call(C_record_turn, !is.null(verb))
  last <- tracer$verb
  tracer$verb <- verb
  tracer$count <- news$count
  if (!is.null(last)) {
    last$looks <- unique(c(last$looks, news$looks))
    last$has_glanced <- last$has_glanced || news$has_glanced
  }
  if (!is.null(news$refusal)) {
    give_up(news$refusal, may_retry = news$may_retry)
  } else if (is.null(last)) {
    judge_looks(news$looks, news$has_glanced, tracer$reader)
  }
  tracer$reader <- NULL
}

# Host numbers that were looked at get a guard. Device data can have none.
judge_looks <- function(slots, has_glanced, site = NULL, action = actions$looks) {
  tracer <- the$tracer
  if (has_drawn()) {
    return(give_up(actions$draws))
  }
  here <- function() site %||% reader_site() %||% tracer$site
  origins <- lapply(slots, function(slot) tracer$origins[[slot]] %||% here())
  is_guarded <- vapply(seq_along(slots), function(k) {
    .Call(C_record_guard, slots[k], origins[[k]])
  }, NA)
  if (has_glanced || !all(is_guarded)) {
    give_up(action, site %||% origins[!is_guarded][1][[1]] %||% here())
  }
}

# `code` looks at nothing that a replay must know of.
unobserved <- function(code) {
  tracer <- the$tracer
  outer <- tracer$verb
  take_turn(list2env(list(has_glanced = FALSE, can_restart = FALSE)))
  on.exit(take_turn(outer, tracer))
  code
}

# With no pattern, the code gives the call's result. See src/trace/tape.h.
add_step <- function(code, pattern, where = NULL, site = the$tracer$site, has_effect = TRUE,
                     is_ordered = FALSE, is_barrier = FALSE) {
  .Call(C_record_step, list(code, where, pattern), c(has_effect, is_ordered, is_barrier), site)
}
