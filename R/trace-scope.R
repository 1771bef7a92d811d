# A function is recorded in a scope of its own, between it and its environment. Whatever it takes
# from outside passes through there, and becomes a step that a replay takes again.

follow_function <- function(f, site, name = deparse(site$code)[1]) {
  f <- unwatched(f)
  if (!is_user_function(f)) {
    name <- known_name(f, name)
    return(list(value = if (is.null(name)) f else watching_function(f, name, site), pattern = exact_pattern(f)))
  }
  # A closure is made afresh each time that its definition runs, but its code stays.
  slot <- .Call(C_record_slot)
  model <- `environment<-`(f, emptyenv())
  list(value = in_scope(f, slot, name), pattern = new_pattern("closure", model, slot))
}

# Reads a value now, and in each replay. `code` runs in `home`, which the replay finds by `where`.
read_outside <- function(code, home, where, site, name) {
  x <- while_paused(eval(code, home %||% baseenv()))
  site$is_input <- TRUE
  own <- if (is.function(x)) follow_function(x, site, name) else follow(x, site)
  add_step(code, own$pattern, where, site)
  own$value
}

# Whether it is a frame of the recording's, or has been made in one.
is_inside <- function(env) {
  while (!identical(env, emptyenv())) {
    if (identical(attr(env, "cuda_recording"), the$tracer$handle)) {
      return(!is.null(the$tracer))
    }
    env <- parent.env(env)
  }
  FALSE
}

# All the variables of the user's that code in `env` can see, since it may name one by a string, or
# dispatch to it.
user_names <- function(env) {
  names <- character()
  repeat {
    if (identical(env, emptyenv()) || identical(env, baseenv()) || is_known_home(env)) {
      return(names)
    }
    names <- c(names, names(env))
    if (identical(env, globalenv()) || isNamespace(env)) {
      return(setdiff(names, c(".packageName", ".__NAMESPACE__.", ".__S3MethodsTable__.")))
    }
    env <- parent.env(env)
  }
}

# `f`, to be recorded. A replay finds its environment by `where`.
in_scope <- function(f, where, name) {
  home <- environment(f)
  place <- list(name = name, formals = formals(f), body = body(f), srcref = attr(f, "srcref"))
  words <- unique(c(all.names(body(f)), unlist(lapply(formals(f), all.names))))
  found <- Filter(function(word) exists(word, home), c(words, paste0(words, "<-")))
  found <- found[!is_syntax(found)]
  # A call passes over a variable that is not a function.
  functions <- new.env(parent = home)
  for (word in found) {
    code <- as.call(list(get0, word, mode = "function"))
    makeActiveBinding(word, outside_binding(word, code, home, where, place), functions)
  }
  scope <- dots_scope(f, words, where, place, functions)
  attr(scope, "cuda_recording") <- the$tracer$handle
  # `<<-` may make a variable that is not there yet.
  others <- c(user_names(home), if ("<<-" %in% words) names(superassignments(body(f))))
  for (word in union(found, others[!is_syntax(others)])) {
    makeActiveBinding(word, outside_binding(word, as.name(word), home, where, place), scope)
  }
  copy <- as.function(c(formals(f), list(body(f))), scope)
  attributes(copy) <- attributes(f)
  copy
}

# With the `...` of an enclosing function, if `f` uses those.
dots_scope <- function(f, words, where, place, parent) {
  uses_dots <- any(startsWith(words, "..")) && !"..." %in% names(formals(f))
  if (!uses_dots || !exists("...", environment(f))) {
    return(new.env(parent = parent))
  }
  # The closure's own step, which fills its slot, is yet to come.
  dots <- NULL
  element <- function(k) {
    if (!is_recording(tracer)) {
      return(eval(call("...elt", k), environment(f)))
    }
    dots <<- dots %||% read_outside(as.call(list(list, quote(...))), environment(f), where, place, "...")
    dots[[k]]
  }
  tracer <- the$tracer
  count <- eval(quote(...length()), environment(f))
  promises <- lapply(seq_len(count), function(k) as.call(list(element, k)))
  names(promises) <- eval(quote(...names()), environment(f))
  eval(as.call(c(as.function(alist(... = , environment()), parent), promises)))
}

outside_binding <- function(name, code, home, where, place) {
  force(list(name, code, home, where, place))
  tracer <- the$tracer
  found <- NULL
  function(value) {
    if (!missing(value)) {
      return(assign_outside(name, value, home, place, tracer))
    }
    if (!is_recording(tracer)) {
      return(eval(code, home))
    }
    place$code <- as.name(name)
    found <<- found %||% list(read_outside(code, home, where, place, name))
    # A verb knows R's functions when it sees them, as the translator does.
    if (is.null(tracer$verb)) found[[1]] else unwatched(found[[1]])
  }
}

assign_outside <- function(name, value, home, place, tracer) {
  if (is_recording(tracer)) {
    place$code <- superassignments(place$body)[[name]] %||% as.name(name)
    take_turn(NULL)
    give_up("assigns outside itself", place)
  }
  eval(call("<<-", as.name(name), call("quote", value)), new.env(parent = home))
}

# The calls of `<<-` in the code, named by the variables that they assign to.
superassignments <- function(code) {
  if (!is.call(code)) {
    return(list())
  }
  own <- if (identical(code[[1]], quote(`<<-`))) {
    stats::setNames(list(code), c(all.vars(code[[2]]), as.character(code[[2]]))[1])
  }
  c(own, do.call(c, lapply(unname(Filter(is.call, as.list(code))), superassignments)))
}
