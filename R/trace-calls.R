# Watches a call of one of R's or cudar's functions while recording. If only host numbers go in and
# come out, it becomes a step. If it is a verb, its work is on the tape, unless it had to look at
# device data: then it is run again, as a step in R.

# `frame` has the call's `...`.
watched_call <- function(f, name, role, place, frame, caller) {
  tracer <- the$tracer
  verb <- new_verb(f, name, place, frame, caller)
  take_turn(verb)
  is_done <- FALSE
  on.exit(if (!is_done && is_recording(tracer)) {
    # What led to the error is not known, so another call must not skip it.
    quietly(give_up("handles an error", verb$site, may_retry = TRUE))
  })
  mark_restart(verb)
  result <- attempt_verb(verb)
  if (is_recording(tracer)) {
    take_turn(NULL)
  }
  value <- if (is_recording(tracer)) judged_result(verb, role, result) else completed(verb, result)
  is_done <- TRUE
  value
}

# The call gets promises of ours, which know when the user's own code runs. Its words stay the user's.
new_verb <- function(f, name, place, frame, caller) {
  codes <- eval(quote(as.list(substitute(list(...)))[-1]), frame)
  is_empty <- vapply(codes, identical, NA, quote(expr = ))
  is_value <- !vapply(codes, is.language, NA)
  codes[is_value] <- lapply(codes[is_value], function(x) {
    is_literal <- is.atomic(x) && length(x) <= 1 && !is.object(x)
    if (is_literal || is.null(x)) .Call(C_numbers_plain, x) else quote((value))
  })
  if (name != "implied") {
    place$code <- as.call(c(as.name(name), codes))
  }
  arguments <- lapply(is_empty, function(empty) placeholder(if (empty) quote(expr = ) else quote(stop())))
  verb <- list2env(list(
    f = f, name = name, site = place, frame = frame, arguments = arguments, is_forced = is_empty,
    has_glanced = FALSE, can_restart = TRUE, tracer = the$tracer
  ))
  verb$scope <- new.env(parent = caller)
  verb$scope[[name]] <- f
  verb$call <- as.call(c(as.name(name), promise_codes(verb, codes, is_empty)))
  verb
}

promise_codes <- function(verb, codes, is_empty) {
  in_brackets <- integer()
  for (k in which(!is_empty)) {
    label <- if (is.name(codes[[k]])) as.character(codes[[k]]) else ""
    if (nzchar(label) && !startsWith(label, "..") && !label %in% c(names(verb$scope), "(")) {
      do.call(delayedAssign, list(label, as.call(list(verb_argument, verb, k)), baseenv(), verb$scope))
    } else {
      in_brackets <- c(in_brackets, k)
    }
  }
  verb$scope$`(` <- function(code) {
    is_it <- vapply(codes[in_brackets], identical, NA, substitute(code))
    found <- in_brackets[is_it]
    if (length(found) == 0) code else verb_argument(verb, c(found[!verb$is_forced[found]], found)[1])
  }
  replace(codes, in_brackets, lapply(codes[in_brackets], function(code) call("(", code)))
}

verb_argument <- function(verb, k) {
  tracer <- verb$tracer
  if (verb$is_forced[k]) {
    return(verb$arguments[[k]])
  }
  inner <- tracer$verb
  if (is_recording(tracer)) {
    verb$can_restart <- verb$can_restart && identical(random_state(), verb$seed)
    take_turn(NULL)
  }
  value <- unwatched(eval(call("...elt", k), verb$frame))
  verb$arguments[k] <- list(value)
  verb$is_forced[k] <- TRUE
  if (is_recording(tracer)) {
    take_turn(inner)
    mark_restart(verb)
  }
  value
}

# The verb starts again from here, since its arguments are not evaluated twice.
mark_restart <- function(verb) {
  verb$tracer$site <- verb$site
  verb$seed <- random_state()
  verb$first <- verb$tracer$count
}

# A list of the result, or NULL if the verb was cut short.
attempt_verb <- function(verb) {
  verb$exit <- environment()
  list(eval(verb$call, verb$scope))
}

# Whether the result has as many elements as the data says.
sized_by_data <- function(verb) {
  if (startsWith(verb$name, "[")) {
    is_mask <- function(x) is_array(x) && is.logical(x)
    return(verb$name == "[" && any(vapply(verb$arguments[-1], is_mask, NA)))
  }
  is_count <- function(about) {
    about$is_from_device && about$slot %in% verb$looks && isTRUE(all(about$sample %% 1 == 0))
  }
  verb$name %in% data_sized_functions || any(vapply(facts_of(verb$arguments), is_count, NA))
}

can_restart <- function(verb) {
  verb$can_restart && !sized_by_data(verb) && is_portable(verb$arguments) && !the$tracer$is_printing
}

# C calls this when a verb needs what a recording cannot give.
restart_verb <- function() {
  verb <- the$tracer$verb
  if (can_restart(verb)) {
    do.call("return", list(NULL), envir = verb$exit)
  }
}

rewind <- function(verb) {
  if (!is.null(verb$seed)) {
    assign(".Random.seed", verb$seed, globalenv())
  }
  verb$tracer$seed <- random_state()
}

# For a call during which the recording has ended.
completed <- function(verb, result) {
  if (!is.null(result)) {
    return(result[[1]])
  }
  rewind(verb)
  run_again(verb)
}

run_again <- function(verb) {
  eval(verb$call, verb$scope)
}

judged_result <- function(verb, role, result) {
  if (!is.null(result) && !is_recording()) {
    return(result[[1]])
  }
  leaves <- leaves_of(verb$arguments)
  if (any(vapply(leaves, function(x) is.environment(x) && !is_inside(x), NA))) {
    give_up("uses an environment from outside", verb$site)
    return(completed(verb, result))
  }
  is_on_host <- !is.null(result) && !any(vapply(c(leaves, leaves_of(result)), has_device_elements, NA))
  is_step <- role == "asking" || length(verb$looks) > 0 && role != "sizing" && !has_drawn()
  if (is_on_host && is_step && is_portable(list(verb$arguments, result))) {
    return(host_step(verb$f, labelled_arguments(verb), result[[1]], is_always = role == "asking"))
  }
  if (is.null(result) || !is_on_host && has_looked_at_data(verb) && can_restart(verb)) {
    return(restarted(verb))
  }
  action <- if (role == "sizing" || sized_by_data(verb)) sizing_action else looking_action
  judge_looks(unique(verb$looks), verb$has_glanced, verb$site, action)
  result[[1]]
}

# A whole number from the host may well be a size, and a fraction is none.
has_looked_at_data <- function(verb) {
  verb$has_glanced || any(vapply(unique(verb$looks), function(slot) .Call(C_record_is_data, slot), NA))
}

restarted <- function(verb) {
  rewind(verb)
  .Call(C_record_cancel, verb$first)
  lapply(which(!verb$is_forced), verb_argument, verb = verb)
  if (is_recording() && !is_portable(verb$arguments)) {
    give_up(looking_action, verb$site)
  }
  if (is_recording()) step_in_r(verb$f, labelled_arguments(verb), run_again(verb)) else run_again(verb)
}

# cbind() labels a column by its symbol, which a replay's code does not have.
labelled_arguments <- function(verb) {
  arguments <- verb$arguments
  tags <- names(arguments) %||% character(length(arguments))
  if (verb$name %in% c("cbind", "rbind") && !"deparse.level" %in% tags) {
    is_symbol <- !nzchar(tags) & vapply(as.list(verb$site$code)[-1], is.name, NA)
    names(arguments) <- replace(tags, is_symbol, as.character(as.list(verb$site$code)[-1][is_symbol]))
  }
  arguments
}
