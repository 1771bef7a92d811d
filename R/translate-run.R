# Runs a program's elements on one device, in batches. inst/kernels/translated/element.h is the
# device's side. An element that is run again gives the same, so a batch can always start afresh.

# A batch is about this long, so that a run can show its progress.
batch_seconds <- 0.25

# A warp takes each element if there are at most this many for each multiprocessor.
few_elements <- 32
long_vector <- 1024

site_count <- 2^16

# `plan` has the program's `source`, `type`, `has_names`, `has_vectors` and `longest`, and guesses
# of `width`, `rows` and `cells`. The elements are `count` from `start`, which counts from 0.
new_run <- function(plan, arguments, seed, start, count, device) {
  run <- list2env(plan, parent = emptyenv())
  run$device <- device
  run$limits <- .Call(C_halt_prepare, device)
  run$kernel <- plan$kernel %||% elements_kernel(plan$source)
  is_long <- lengths(arguments) != 1
  arguments[is_long] <- lapply(arguments[is_long], on_device, device)
  numbers <- unlist(arguments[!is_long & !vapply(arguments, is.object, NA)])
  run$longest <- max(plan$longest, numbers[is.finite(numbers)])
  list2env(envir = run, list(
    arguments = arguments, seed = seed, start = start, count = count, done = 0, tag = 0, cells_used = 0,
    size = 2048 * run$limits[4] * 8
  ))
}

# A contracted a * b + c would have other bits than R's.
elements_kernel <- function(source) {
  module <- new_module(source, NULL, NULL, options = "--fmad=false")
  launcher(list2env(list(module = module), parent = emptyenv()), NULL)
}

# The option is for tests.
lanes_of <- function(run) {
  is_few <- run$count <= few_elements * run$limits[4] && max(run$longest, run$cells) >= long_vector
  the$lanes %||% if (run$has_vectors && is_few) 32 else 1
}

# Scratch memory may take a sixteenth of the device, or a half for the fewest elements.
batch_size <- function(run, lanes) {
  left <- run$count - run$done
  least <- 32 / lanes
  bytes <- 8 * run$cells
  if (bytes * least > run$limits[3] / 2) {
    return(0)
  }
  min(left, run$size, 2^30 / lanes, max(run$limits[3] %/% (16 * bytes * least), 1) * least)
}

launch_batch <- function(run, first, count, lanes) {
  cells <- run$width * run$count
  run$out <- run$out %||% .Call(C_array_allocate, check_cells(cells, "these results"), run$type, list(), run$device, FALSE)
  run$names <- if (run$has_names) run$names %||% new_array(cells + run$count, "integer", run$device)
  run$report <- .Call(C_array_allocate, 9, "double", list(), run$device, TRUE)
  threads <- ceiling(count * lanes / 32) * 32
  run$scratch <- if (run$cells > 0) new_array(threads / lanes * run$cells, "double", run$device)
  work <- c(run$start, first, count, lanes, run$cells, run$width, run$rows, run$limits[1:2])
  run$batch <- c(first = first, count = count, lanes = lanes, began = proc.time()[[3]])
  # Small blocks spread few threads over all the multiprocessors.
  block <- if (threads < 4 * block_threads * run$limits[4]) 32 else block_threads
  fixed <- list(writeBin(work, raw()), run$seed, run$report, run$scratch, run$out, run$names)
  do.call(run$kernel, c(fixed, run$arguments, .n = threads, .block = block))
}

# Works for about `seconds`. Gives TRUE once the run has ended, with a `failure` if it has failed.
advance_run <- function(run, seconds) {
  end <- proc.time()[[3]] + seconds
  while (is.null(run$failure) && run$done < run$count) {
    if (is.null(run$batch)) {
      start_batch(run)
    }
    if (!is.null(run$batch)) {
      if (!.Call(C_is_done_within, run$device, end - proc.time()[[3]])) {
        return(FALSE)
      }
      finish_batch(run)
    }
    if (run$done < run$count && is.null(run$failure) && proc.time()[[3]] > end) {
      return(FALSE)
    }
  }
  TRUE
}

start_batch <- function(run) {
  lanes <- lanes_of(run)
  if (!is.null(run$suspect)) {
    return(launch_batch(run, run$suspect, 1, lanes))
  }
  count <- batch_size(run, lanes)
  if (count == 0 && lanes == 1) {
    count <- batch_size(run, lanes <- 32)
  }
  if (count > 0) {
    launch_batch(run, run$start + run$done, count, lanes)
  } else {
    run$failure <- list(site = fixed_sites[["short_of_cells"]], element = run$hungry, details = run$cells * 8)
  }
}

finish_batch <- function(run) {
  report <- cuda_collect(run$report)
  batch <- run$batch
  run$batch <- NULL
  if (!is.null(run$scratch)) {
    cuda_free(run$scratch)
  }
  if (report[1] == 0) {
    run$done <- run$done + batch[["count"]]
    run$tag <- max(run$tag, report[3])
    run$cells_used <- max(run$cells_used, report[2])
    pace <- batch_seconds / max(proc.time()[[3]] - batch[["began"]], 1e-3)
    run$size <- max(run$size, 32 * floor(batch[["count"]] * pace / 32))
    return()
  }
  site <- report[1] %% site_count
  index <- batch[["first"]] + batch[["count"]] - report[1] %/% site_count
  if (site == fixed_sites[["short_of_cells"]]) {
    run$cells <- ceiling(max(report[2] * 1.25, run$cells * 2))
    run$hungry <- index + 1
  } else if (site == fixed_sites[["other_width"]] && index == run$start) {
    run$width <- report[4]
    run$rows <- report[5] + 0 * run$rows
    run$out <- run$names <- NULL
  } else if (batch[["count"]] > 1) {
    # The details are sure to be an element's own only if it has run alone.
    run$suspect <- index
  } else {
    run$failure <- list(site = site, element = index + 1, details = report[6:9])
  }
}

halt_run <- function(run) {
  if (!is.null(run$batch)) {
    .Call(C_halt, run$device, run$limits[2])
  }
}

run_outcome <- function(run) {
  outcome <- mget(c("failure", "out", "names", "tag", "width", "rows"), run, ifnotfound = list(NULL))
  c(outcome, cells = if (is.null(run$failure)) ceiling(run$cells_used * 1.25) else 0)
}

# `advance(seconds)` gives the number of elements done, or NULL at the end.
with_progress <- function(count, advance) {
  done <- advance(batch_seconds)
  if (!is.null(done)) {
    cli::cli_progress_bar("Elements", total = count)
  }
  while (!is.null(done)) {
    cli::cli_progress_update(set = done, force = FALSE)
    done <- advance(batch_seconds)
  }
}

run_here <- function(plan, arguments, seed, count) {
  array <- Find(is_array, arguments)
  run <- new_run(plan, arguments, seed, 0, count, if (is.null(array)) cuda_device() else array_device(array))
  on.exit(halt_run(run))
  with_progress(count, function(seconds) if (!advance_run(run, seconds)) run$done)
  run_outcome(run)
}

plan_fields <- c("source", "type", "has_names", "has_vectors", "longest", "width", "rows", "cells")

# list(values, width, rows, labels, names), with the values of each element together. Unless the
# job `keeps_rows`, a result may be a matrix in one element and not in another.
run_job <- function(job, count, cluster = NULL) {
  keeps_rows <- isTRUE(job$keeps_rows)
  bound <- prepared_job(job)
  seed <- if (bound$program$draws) cuda_seed()
  repeat {
    program <- bound$program
    seed <- seed %||% if (program$draws) cuda_seed()
    plan <- mget(plan_fields, program)
    plan$rows <- if (keeps_rows) plan$rows else NA
    outcome <- if (is.null(cluster)) {
      plan$kernel <- program$kernel <- program$kernel %||% elements_kernel(program$source)
      run_here(plan, bound$arguments, seed %||% 0, count)
    } else {
      run_on_workers(cluster, plan, bound$arguments, seed %||% 0, count)
    }
    if (is.null(outcome$failure)) {
      program$width <- outcome$width
      program$rows <- if (keeps_rows) outcome$rows else program$rows
      program$cells <- outcome$cells
      return(job_result(outcome, program, bound$strings))
    }
    site <- failure_site(outcome, program)
    if (is.null(site$assumption)) {
      stop_element(site, outcome$failure, bound$strings)
    }
    bound <- prepared_job(job, c(program$relaxed, site$assumption), program)
  }
}

failure_site <- function(outcome, program) {
  failure <- outcome$failure
  if (failure$site >= length(fixed_sites)) {
    return(program$sites[[failure$site - length(fixed_sites) + 1]])
  }
  size <- function(width, rows) {
    if (isTRUE(rows > 0 && outcome$rows >= -1)) sprintf("a %.0f x %.0f matrix", rows, width / rows) else sprintf("of length %.0f", width)
  }
  is_ragged <- failure$site == fixed_sites[["other_width"]]
  problem <- if (is_ragged) {
    sprintf(
      "its result is %s, and the first element's is %s.\nResults must be alike, so fill short ones with NA.",
      size(failure$details[1], failure$details[2]), size(outcome$width, outcome$rows)
    )
  } else {
    sprintf("its vectors need over %s, which is too much for the device.", format_bytes(failure$details[1] / 2))
  }
  abort(sprintf("In element %.0f: %s", failure$element, problem), "cuda_element_error", element = failure$element, is_limit = TRUE)
}
