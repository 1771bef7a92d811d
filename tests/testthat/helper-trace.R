# cuda_jit(f), and how often the code of `f` has run and what it was told.
counted_jit <- function(f) {
  marked <- f
  body(marked) <- call("{", quote(message("running")), body(f))
  jitted <- cuda_jit(marked)
  counter <- list2env(list(runs = 0, told = character(), jitted = jitted))
  count <- function(said) {
    if (inherits(said, "cuda_not_replayed")) {
      counter$told <- c(counter$told, conditionMessage(said))
    }
    counter$runs <- counter$runs + identical(conditionMessage(said), "running\n")
    invokeRestart("muffleMessage")
  }
  counter$call <- function(...) withCallingHandlers(jitted(...), message = count)
  counter
}

# All that a call gives and leaves: values, where they are, conditions, and R's generator.
call_outcome <- function(f, arguments, seed) {
  withr::local_seed(seed)
  warnings <- character()
  keep <- function(w) {
    warnings <<- c(warnings, conditionMessage(w))
    invokeRestart("muffleWarning")
  }
  value <- catch(withCallingHandlers(do.call(f, arguments, quote = TRUE), warning = keep))
  if (inherits(value, "error")) {
    return(list(class(value), conditionMessage(value)))
  }
  types <- rapply(list(value), function(x) if (is_array(x)) cuda_type(x) else "host")
  list(cuda_collect(value), types, warnings, runif(1))
}

# Each of `...` is a list of arguments. Gives the counter.
expect_same_with_jit <- function(f, ..., runs = 1, counter = counted_jit(f)) {
  calls <- list(...)
  for (k in seq_along(calls)) {
    expected <- call_outcome(f, calls[[k]], k)
    testthat::expect_identical(call_outcome(counter$call, calls[[k]], k), expected)
  }
  if (!is.null(runs)) {
    testthat::expect_identical(list(counter$runs, counter$told), list(runs, character()))
  }
  invisible(counter)
}

# A function of `x` and `p` is recorded once for three calls.
expect_replayed <- function(f, dim = 50, ...) {
  calls <- lapply(1:3, function(k) {
    x <- array(sin(k * seq_len(prod(dim))^2), dim)
    list(x = cuda_array(if (length(dim) == 1) c(x) else x), p = c(0.3, 0.7) * k)[names(formals(f))]
  })
  do.call(expect_same_with_jit, c(f, calls, list(...)), quote = TRUE)
}

expect_not_replayed <- function(f, pattern) {
  counter <- expect_replayed(f, runs = NULL)
  testthat::expect_identical(counter$runs, 3)
  testthat::expect_length(counter$told, 1)
  testthat::expect_match(counter$told, pattern)
}

# The kernels and the routines of the latest recording.
replayed_work <- function(counter) {
  handle <- recordings_of(environment(counter$jitted)$.state)[[1]]
  steps <- .Call(C_replay_explain, handle)$operations
  Filter(function(step) step$kind %in% c("kernel", "routine"), steps)
}

graph_count <- function(counter) {
  length(unique(vapply(replayed_work(counter), `[[`, 0L, "level")))
}
