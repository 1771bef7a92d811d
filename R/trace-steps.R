# The steps that R itself takes in a replay, and what verbs call so that theirs are recorded. With
# no recording, replayed() and assumed() are f(...).

# For a function of host numbers, some of which may have come from the device. Work on an array is
# recorded as it is.
replayed <- function(.f, ...) {
  if (is.null(the$tracer) || !is_recording() || has_array(...)) {
    return(.f(...))
  }
  arguments <- list(...)
  host_step(.f, arguments, unobserved(.f(...)))
}

# The same for an answer that decides what the verb does. A replay holds only if it is the same.
# If later work would not be safe otherwise, the replay waits for it there.
assumed <- function(f, ..., .is_barrier = FALSE) {
  if (is.null(the$tracer) || !is_recording() || has_array(...)) {
    return(f(...))
  }
  arguments <- list(...)
  answer <- unobserved(.Call(C_numbers_plain, f(...)))
  if (is_recording() && length(facts_of(arguments)) > 0) {
    add_step(call_code(f, arguments), exact_pattern(answer), is_barrier = .is_barrier)
  }
  answer
}

# For numbers that set the sizes of later work, and are likely to be the same in each call.
settled <- function(x) {
  assumed(identity, x, .is_barrier = TRUE)
}

# Whether these numbers may be others in a replay.
is_varying <- function(x) {
  !is.null(the$tracer) && is_recording() && !is.null(.Call(C_numbers_about, x))
}

# Gives `result`, as the function is to have it.
host_step <- function(f, arguments, result, site = present_site(), is_always = FALSE) {
  force(result)
  facts <- if (is_recording()) facts_of(arguments)
  if (length(facts) == 0 && !is_always || !is_recording()) {
    return(result)
  }
  is_from_device <- any(vapply(facts, `[[`, NA, "is_from_device"))
  code <- call_code(f, arguments)
  own <- follow(result, site, is_from_device)
  is_number <- is.double(result) && !is.object(result) && length(result) == 1
  twin <- if (is_from_device && is_number) twin_of_result(f, arguments)
  # A root may warn. What cannot is left out if only its twin is used.
  add_step(code, own$pattern, has_effect = is.null(twin) || identical(f, sqrt))
  if (is.null(twin)) own$value else .Call(C_numbers_twin, own$value, twin)
}

# These give the same bits on the device, so a number that comes from there need not go to the host
# and back. Any other function, such as exp(), is left to R.
exact_functions <- list(`+`, `-`, `*`, `/`, sqrt, abs, chained)

# NULL if it has none.
twin_of_result <- function(f, arguments) {
  facts <- lapply(arguments, function(x) .Call(C_numbers_about, x))
  twins <- lapply(facts, `[[`, "twin")
  has_constant <- length(arguments) == 2 && is.null(facts[[2]])
  if (identical(f, `[`) && has_constant && is_plain_index(arguments[[2]], length(twins[[1]]))) {
    return(elements_from(twins[[1]], trunc(arguments[[2]]) - 1, 1))
  }
  is_square <- identical(f, `^`) && has_constant && identical(arguments[[2]], 2)
  is_at_hand <- function(x, about) {
    is.numeric(x) && !is.object(x) && length(x) == 1 &&
      (!is.null(about$twin) || !isTRUE(about$is_from_device))
  }
  is_exact <- is_square || any(vapply(exact_functions, identical, NA, f))
  if (is_exact && all(mapply(is_at_hand, arguments, facts))) {
    do.call(f, unname(Map(`%||%`, twins, arguments)))
  }
}

# For work that a replay leaves to R, between two graphs. `code` does it now. With `is_exact`, the
# numbers that it gives are to be the same each time.
step_in_r <- function(f, arguments, code = do.call(f, arguments, quote = TRUE), is_exact = FALSE) {
  replayed_code <- call_code(f, arguments)
  .Call(C_record_flush)
  result <- while_paused(code)
  own <- follow(result, present_site(), is_from_device = TRUE)
  for (k in which(is_exact & !vapply(if (is_exact) result, has_device_elements, NA))) {
    own$value[k] <- result[k]
    own$pattern$detail[[k]] <- exact_pattern(result[[k]])
  }
  add_step(replayed_code, own$pattern, is_ordered = TRUE)
  own$value
}

# C calls this for each seed.
recorded_seed <- function(as_number) {
  code <- entry_code(C_seed_new, as_number)
  seed <- while_paused(eval(code))
  own <- follow_numbers(seed, NULL, is_from_device = TRUE)
  pattern <- new_pattern("numbers", .Call(C_attribute_model, seed, NULL), own$slot, own$detail)
  add_step(code, pattern, site = NULL, is_ordered = TRUE)
  own$value
}

# C calls this with the answers of a sum.
recorded_sum <- function(answers, is_whole) {
  if (is_whole) replayed(whole_sum, answers) else answer_at(answers, 1)
}

whole_sum <- function(answers) {
  .Call(C_whole_sum, answers)
}

answer_at <- function(answers, k) {
  if (is.null(the$tracer)) answers[k] else replayed(`[`, answers, k)
}
