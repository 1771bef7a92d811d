# Runs a job until its program's assumptions hold. src/translate/ launches the batches.

# A run returns to R this often, to show its progress.
turn_seconds <- 0.25

# A plan is what a run needs of a program. `width`, `rows` and `cells` are guesses, from last time.
plan_fields <- c(
  "source", "type", "has_names", "has_vectors", "has_loops", "longest", "width", "rows", "cells"
)

# The elements are `count` from `start`, which is from 0. Tests choose the lanes.
new_run <- function(plan, arguments, seed, start, count) {
  .Call(C_run_new, plan, arguments, seed, start, count, the$lanes)
}

# `advance()` works for a turn. It gives the outcome, or else the number of elements that are done.
with_progress <- function(count, advance) {
  state <- advance()
  if (!is.list(state)) {
    advance_bar <- progress_bar("Elements", total = count, auto_terminate = FALSE)
  }
  while (!is.list(state)) {
    advance_bar(set = state)
    state <- advance()
  }
  state
}

run_here <- function(plan, arguments, seed, count) {
  run <- new_run(plan, arguments, seed, 0, count)
  on.exit(.Call(C_run_halt, run))
  with_progress(count, function() .Call(C_run_advance, run, turn_seconds))
}

# Gives what job_result() does.
run_job <- function(job, count, cluster = NULL) {
  if (!is.null(cluster) && is_recording()) {
    give_up("sends work to a cluster")
  }
  bound <- recorded_job(job, prepared_job(job))
  seed <- NULL
  repeat {
    program <- bound$program
    if (program$draws && is.null(seed)) {
      seed <- cuda_seed()
    }
    plan <- mget(plan_fields, program)
    outcome <- if (is.null(cluster)) {
      plan$kernel <- program$kernel <- program$kernel %||% generated_kernel(program$source)
      recorded_run(plan, bound$arguments, seed, count)
    } else {
      run_on_workers(cluster, plan, bound$arguments, seed, count)
    }
    if (is.null(outcome$failure)) {
      list2env(outcome[intersect(c("width", "rows", "cells"), names(outcome))], program)
      return(job_result(outcome, program, bound$strings))
    }
    site <- failure_site(outcome, program)
    if (is.null(site$assumption)) {
      stop_element(site, outcome$failure, bound$strings)
    }
    bound <- recorded_job(job, translated_job(job, c(program$relaxed, site$assumption), program))
  }
}

failure_site <- function(outcome, program) {
  failure <- outcome$failure
  if (failure$site >= length(fixed_sites)) {
    return(program$sites[[failure$site - length(fixed_sites) + 1]])
  }
  size <- function(width, rows) {
    is_matrix <- rows > 0 && outcome$rows != any_rows
    if (is_matrix) sprintf("%.0f x %.0f", rows, width / rows) else sprintf("of length %.0f", width)
  }
  is_ragged <- failure$site == fixed_sites[["other_width"]]
  problem <- if (is_ragged) {
    sprintf(
      "its result is %s, and the first element's is %s.\nResults must be alike: fill up with NA.",
      size(failure$details[1], failure$details[2]), size(outcome$width, outcome$rows)
    )
  } else {
    sprintf("its vectors need over %s, too much for the device.", format_bytes(failure$details[1]))
  }
  message <- sprintf("In element %.0f: %s", failure$element, problem)
  abort(message, "cuda_element_error", element = failure$element, is_limit = TRUE)
}
