# Shares a run's elements among workers. Each gets the program and its arguments, and needs nothing
# of the function. They work in short turns, so that Ctrl-C and a failure can stop them all.

run_on_workers <- function(cluster, plan, arguments, seed, count) {
  on_workers <- worker_caller(cluster, ".cluster")
  devices <- if (identical(cuda_device(), "emulator")) "emulator"
  workers <- workers_in_turn(on_workers)
  workers$start <- floor(count * (seq_len(nrow(workers)) - 1) / nrow(workers))
  workers$count <- diff(c(workers$start, count))
  on.exit(quietly(on_workers(drop_share)))
  without_errors(on_workers(take_share, workers, devices, plan, arguments, seed), devices)
  shares <- list()
  outcome <- with_progress(count, function() {
    states <- without_errors(on_workers(advance_share), devices)
    for (state in Filter(function(state) !is.null(state$outcome), states)) {
      shares[[sprintf("%.0f", state$start)]] <<- state
    }
    joined_shares(shares, count) %||% sum(vapply(states, `[[`, 0, "done"))
  })
  if (is.null(outcome$failure)) {
    gathered <- function(field) unlist(lapply(outcome$parts, `[[`, field), use.names = FALSE)
    outcome$out <- cuda_array(gathered("out"))
    outcome$names <- gathered("names")
  }
  outcome
}

# The outcome of the whole run, or NULL while a share that could decide it is still at work.
joined_shares <- function(shares, count) {
  parts <- list()
  start <- 0
  while (start < count) {
    share <- shares[[sprintf("%.0f", start)]]
    if (is.null(share)) {
      return(NULL)
    }
    parts <- c(parts, list(share$outcome))
    failure <- first_failure(share$outcome, parts[[1]], start)
    if (!is.null(failure)) {
      return(c(list(failure = failure), parts[[1]][c("width", "rows")]))
    }
    start <- start + share$done
  }
  most <- function(field) max(vapply(parts, `[[`, 0, field))
  c(parts[[1]][c("width", "rows")], list(tag = most("tag"), cells = most("cells"), parts = parts))
}

# A worker compares its results only with that of its own first element.
first_failure <- function(outcome, first, start) {
  size <- c(outcome$width, outcome$rows)
  is_alike <- identical(size, c(first$width, first$rows))
  if (is_alike || isTRUE(outcome$failure$element == start + 1)) {
    return(outcome$failure)
  }
  list(site = fixed_sites[["other_width"]], element = start + 1, details = size)
}

# The rest runs in the workers.

take_share <- function(workers, devices, plan, arguments, seed) {
  tryCatch(cuda_error = identity, {
    chosen <- .Call(C_device_choose, NULL)
    .Call(C_device_choose, chosen)
    if (is.null(chosen) && !nzchar(Sys.getenv("CUDAR_DEVICE"))) {
      deal_own_device(workers, devices)
    }
    own <- workers[own_row(workers), ]
    plan$kernel <- generated_kernel(plan$source)
    run <- if (own$count > 0) new_run(plan, arguments, seed, own$start, own$count)
    the$share <- list(run = run, start = own$start, count = own$count)
    NULL
  })
}

# A share's outcome is sent once.
advance_share <- function() {
  tryCatch(cuda_error = identity, {
    share <- the$share
    state <- if (!is.null(share$run)) .Call(C_run_advance, share$run, turn_seconds)
    if (is.list(state)) {
      the$share$run <- NULL
    }
    done <- if (is.numeric(state)) state else share$count
    list(start = share$start, done = done, outcome = if (is.list(state)) cuda_collect(state))
  })
}

drop_share <- function() {
  if (!is.null(the$share$run)) {
    .Call(C_run_halt, the$share$run)
  }
  the$share <- NULL
}
