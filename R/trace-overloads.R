# The functions of R's that a recording does not only watch.

# For a watcher that has evaluated none of its arguments.
called_as_written <- function(f, call, caller) {
  call[[1]] <- f
  # Unlike eval(), a promise leaves return() and break their meanings.
  do.call(delayedAssign, list("result", call, caller, environment()))
  get("result")
}

site_at <- function(place, call) {
  place$code <- as.call(without_arrays(as.list(call)))
  place
}

refused_call <- function(action, f, name, place, call, caller) {
  take_turn(NULL)
  give_up(action, site_at(place, call))
  called_as_written(f, call, caller)
}

# What is printed decides nothing, unless the arguments leave something behind.
printing_call <- function(f, call, frame, caller) {
  tracer <- the$tracer
  for (name in all.vars(call)) {
    if (exists(name, caller, inherits = FALSE) && !eval(call("missing", as.name(name)), caller)) {
      caller[[name]]
    }
  }
  if (is_recording(tracer)) {
    take_turn(NULL)
  }
  was_printing <- tracer$is_printing
  tracer$is_printing <- was_printing || !any(c("<-", "=", "<<-") %in% all.names(call))
  on.exit({
    if (is_recording(tracer)) take_turn(NULL)
    tracer$is_printing <- was_printing
  })
  called_as_written(f, call, caller)
}

reading_call <- function(f, place, call, caller) {
  matched <- match.call(f, call, envir = caller)
  for (name in intersect(names(matched), environment_arguments)) {
    value <- eval(matched[[name]], caller)
    if (is.environment(value) && !is_inside(value)) {
      give_up("reads an environment from outside", site_at(place, call))
    }
    matched[[name]] <- call("quote", value)
  }
  called_as_written(f, matched, caller)
}

# `$` and `[[`, and their replacements. A variable of an outer environment is an input.
member_call <- function(f, name, place, frame, caller, call) {
  x <- eval(quote(..1), frame)
  is_outside <- is.environment(x) && !is_inside(x) && is_recording()
  member <- if (startsWith(name, "$")) as.character(call[[3]]) else if (is_outside) eval(quote(..2), frame)
  if (is_outside && endsWith(name, "<-")) {
    give_up("assigns outside itself", site_at(place, call[1:3]))
  } else if (is_outside && is_string(member)) {
    return(read_outside(as.call(list(f, x, member)), NULL, NULL, site_at(place, call), member))
  }
  if (startsWith(name, "[[") && is_recording()) {
    return(watched_call(f, name, "plain", place, frame, caller))
  }
  code <- switch(name, "$" = list(quote(..1), member), "$<-" = list(quote(..1), member, quote(..3)))
  eval(as.call(c(f, code %||% quote(...))), frame)
}

qualified_call <- function(f, name, place, frame, caller, call) {
  read_outside(as.call(list(f, call[[2]], call[[3]])), NULL, NULL, site_at(place, call), as.character(call[[3]]))
}

# Watches a call that the user has only implied.
implied_call <- function(.f, .site, ...) {
  if (is_recording()) watched_call(.f, "implied", "plain", .site, environment(), baseenv()) else .f(...)
}

# A loop over numbers would look at them all, so it gets a list of them, which is followed too.
with_listed <- function(call, which, place, caller) {
  site <- site_at(place, call)
  for (k in which) {
    x <- eval(call[[k]], caller)
    call[[k]] <- call("quote", if (is_varying(x)) implied_call(as.list, site, x) else x)
  }
  call
}

looping_call <- function(f, name, place, frame, caller, call) {
  called_as_written(f, with_listed(call, 3, place, caller), caller)
}

mapping_arguments <- function(f, name, place, caller, call) {
  matched <- match.call(f, call, envir = caller)
  tags <- (names(matched) %||% character(length(matched)))[-1]
  is_mapped <- if ("X" %in% names(formals(f))) tags == "X" else !tags %in% names(formals(f))
  with_listed(matched, which(is_mapped) + 1, place, caller)
}

mapping_call <- function(f, name, place, frame, caller, call) {
  called_as_written(f, mapping_arguments(f, name, place, caller, call), caller)
}

# The elements run as the function's own code, and their joining is one call.
simplifying_call <- function(f, name, place, frame, caller, call) {
  matched <- mapping_arguments(f, name, place, caller, call)
  flag <- c(sapply = "simplify", replicate = "simplify", mapply = "SIMPLIFY", vapply = "FUN.VALUE")[[name]]
  how <- eval(if (flag %in% names(matched)) matched[[flag]] else formals(f)[[flag]], caller)
  matched <- as.call(as.list(matched)[names(matched) != flag])
  matched[[if (name == "mapply") flag else "simplify"]] <- FALSE
  results <- called_as_written(if (name == "vapply") base::sapply else f, matched, caller)
  join <- if (name == "vapply") checked_results else if (isNamespace(environment(f)) && environmentName(environment(f)) == "base") simplified_in_r else simplified
  implied_call(join, site_at(place, call), results, how)
}

simplified_in_r <- function(results, simplify) {
  if (isFALSE(simplify) || length(results) == 0) results else simplify2array(results, simplify == "array")
}

checked_results <- function(results, model) {
  vapply(results, identity, model)
}

overloads <- list(
  "$" = member_call, "$<-" = member_call, "[[" = member_call, "[[<-" = member_call,
  "::" = qualified_call, ":::" = qualified_call,
  "for" = looping_call, lapply = mapping_call, Map = mapping_call,
  mapply = simplifying_call, replicate = simplifying_call, sapply = simplifying_call,
  vapply = simplifying_call
)
