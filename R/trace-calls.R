# Watches a call of one of R's or cudar's functions while recording. R/trace-verdict.R then decides
# what a replay is to do for it.

# `frame` has the call's `...`. With no `name`, the site has its code already.
watched_call <- function(f, name, role, site, frame, caller) {
  tracer <- the$tracer
  outer <- tracer$verb
  verb <- new_verb(f, name, role, site, frame, caller)
  is_done <- FALSE
  on.exit(if (!is_done && is_recording(tracer)) {
    # What led to the error is not known, so another call must not skip it.
    quietly(give_up("handles an error", verb$site, may_retry = TRUE))
  })
  take_turn(verb)
  mark_restart(verb)
  result <- attempt_verb(verb)
  take_turn(NULL, tracer)
  value <- if (is_recording(tracer)) verdict(verb, result) else completed(verb, result)
  take_turn(outer, tracer)
  is_done <- TRUE
  if (isFALSE(result$visible)) invisible(value) else value
}

# Watches a call that the user has only implied.
implied_call <- function(.f, .site, ..., .role = "plain") {
  if (is_recording()) watched_call(.f, NULL, .role, .site, environment(), topenv()) else .f(...)
}

new_verb <- function(f, name, role, site, frame, caller) {
  codes <- lapply(eval(quote(as.list(substitute(list(...)))[-1]), frame), as_words)
  is_missing <- function(k) eval(call("missing", as.name(paste0("..", k))), frame)
  is_empty <- vapply(seq_along(codes), is_missing, NA)
  is_variable <- vapply(codes, function(code) is.name(code) && !grepl("^[.][.]", code), NA)
  codes[is_empty & !is_variable] <- list(quote(expr = ))
  if (!is.null(name)) {
    site$code <- as.call(c(as.name(name), codes))
  }
  # A replay that needs an argument which this call did not is a miss.
  arguments <- lapply(codes, function(code) placeholder(quote(stop())))
  arguments[is_empty] <- list(placeholder(quote(expr = )))
  verb <- list2env(list(
    f = f, name = name %||% "f", role = role, site = site, frame = frame, codes = codes,
    arguments = arguments, is_forced = is_empty, has_glanced = FALSE,
    can_restart = role != "printing", tracer = the$tracer, scope = new.env(parent = caller)
  ))
  # A missing variable is not the same as no argument, for which a default would stand in.
  for (code in codes[is_empty & is_variable]) {
    verb$scope[[as.character(code)]] <- quote(expr = )
  }
  verb$scope[[verb$name]] <- f
  verb$call <- as.call(c(as.name(verb$name), promise_codes(verb)))
  verb
}

# do.call() and replacements put values in a call, which a site must not keep.
as_words <- function(code) {
  if (is_blank(code) || is.language(code)) {
    return(if (!is_blank(code)) code)
  }
  is_literal <- is.null(code) || is.atomic(code) && length(code) == 1 && !is.object(code)
  if (is_literal) .Call(C_numbers_plain, code) else quote((value))
}

# The call gets promises of ours, which know when the user's own code runs. It keeps the user's
# words: a variable is bound to one, and other code is in brackets that stand for one.
promise_codes <- function(verb) {
  codes <- verb$codes
  # Two arguments may have the same words, so each has a copy that is known by its address.
  bracketed <- utils::hashtab("address")
  for (k in which(!verb$is_forced)) {
    label <- if (is.name(codes[[k]])) as.character(codes[[k]]) else ".."
    if (startsWith(label, "..") || label %in% c(names(verb$scope), "(")) {
      copy <- if (is.call(codes[[k]])) as.call(as.list(codes[[k]])) else call("(", codes[[k]])
      bracketed[[copy]] <- k
      codes[[k]] <- call("(", copy)
    } else {
      do.call(delayedAssign, list(label, as.call(c(verb_argument, verb, k)), baseenv(), verb$scope))
    }
  }
  verb$scope$`(` <- function(code) {
    k <- bracketed[[substitute(code)]] %||% bracketed_like(verb, substitute(code), codes)
    if (is.na(k)) code else verb_argument(verb, k)
  }
  codes
}

# For a function that evaluates a copy of its call.
bracketed_like <- function(verb, code, codes) {
  found <- which(vapply(codes, identical, NA, call("(", code)))
  c(found[!verb$is_forced[found]], found)[1]
}

verb_argument <- function(verb, k) {
  if (verb$is_forced[k]) {
    return(verb$arguments[[k]])
  }
  tracer <- verb$tracer
  inner <- tracer$verb
  verb$can_restart <- verb$can_restart && identical(random_state(), verb$seed)
  take_turn(NULL, tracer)
  # Text that is made only to be printed decides nothing either.
  tracer$printed_code <- if (verb$role == "printing") verb$codes[[k]]
  value <- unwatched(eval(call("...elt", k), verb$frame))
  verb$arguments[k] <- list(value)
  verb$is_forced[k] <- TRUE
  take_turn(inner, tracer)
  mark_restart(verb)
  value
}

# The verb starts again from here, since its arguments are not evaluated twice.
mark_restart <- function(verb) {
  verb$tracer$site <- verb$site
  verb$seed <- random_state()
  verb$first <- verb$tracer$count
}

# As withVisible() gives it, or NULL if the verb was cut short.
attempt_verb <- function(verb) {
  verb$exit <- environment()
  withVisible(run_verb(verb))
}

run_verb <- function(verb) {
  eval(verb$call, verb$scope)
}

# C calls this when code needs what a recording cannot give.
interrupt_reader <- function() {
  tracer <- the$tracer
  verb <- tracer$verb
  if (is.null(verb)) {
    tracer$reader <- reader_site()
  } else if (can_restart(verb)) {
    do.call("return", list(NULL), envir = verb$exit)
  }
}

# The call that the function's own code is in, if it is one that is not watched.
reader_site <- function() {
  frames <- sys.frames()
  own <- Position(is_own_scope, frames, right = TRUE)
  if (is.na(own)) {
    return(NULL)
  }
  callers <- c(globalenv(), frames)[sys.parents() + 1]
  is_method <- vapply(frames, function(frame) exists(".Generic", frame, inherits = FALSE), NA)
  called <- rev(which(vapply(callers, identical, NA, frames[[own]]) & !is_method))[1]
  if (!is.na(called) && !identical(topenv(environment(sys.function(called))), topenv())) {
    site_at(scope_place(frames[[own]]), sys.call(called))
  }
}

site_at <- function(place, call) {
  place$code <- as.call(lapply(without_arrays(as.list(call)), without_tracked))
  place
}

without_tracked <- function(code) {
  if (is_tracked(code)) quote((value)) else code
}
