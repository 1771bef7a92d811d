# Shares a run's elements among workers. Each gets the program and its arguments, and needs nothing
# of the function. They work in short turns, so that Ctrl-C and a failure can stop them all.

run_on_workers <- function(cluster, plan, arguments, seed, count) {
  on_workers <- worker_caller(cluster)
  devices <- if (identical(cuda_device(), "emulator")) "emulator"
  workers <- workers_in_turn(on_workers)
  workers$start <- floor(count * (seq_len(nrow(workers)) - 1) / nrow(workers))
  workers$count <- diff(c(workers$start, count))
  on.exit(quietly(on_workers(drop_share)))
  without_errors(on_workers(take_share, workers, devices, plan, arguments, seed), devices)
  shares <- list()
  with_progress(count, function(seconds) {
    states <- without_errors(on_workers(advance_share, seconds), devices)
    for (state in Filter(function(state) !is.null(state$outcome), states)) {
      shares[[as.character(state$start)]] <<- state
    }
    if (is.null(joined_shares(shares, count))) sum(vapply(states, `[[`, 0, "done"))
  })
  outcome <- joined_shares(shares, count)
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
    share <- shares[[as.character(start)]]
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
    the$share <- new_run(plan, arguments, seed, own$start, own$count, cuda_device())
    NULL
  })
}

# A share's outcome is sent once.
advance_share <- function(seconds) {
  tryCatch(cuda_error = identity, {
    run <- the$share
    is_news <- run$count > 0 && is.null(run$is_sent) && advance_run(run, seconds)
    run$is_sent <- run$is_sent %||% if (is_news) TRUE
    outcome <- if (is_news) run_outcome(run)
    if (!is.null(outcome$failure)) {
      outcome[c("out", "names")] <- NULL
    }
    list(start = run$start, done = run$done, outcome = cuda_collect(outcome))
  })
}

drop_share <- function() {
  if (!is.null(the$share)) {
    halt_run(the$share)
  }
  the$share <- NULL
}
