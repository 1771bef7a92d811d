# Frames and the names in them. Each call of a closure is written out in place, with its own frame.

# `parent` is the frame that made it, and `scope` the source of the environment beyond all frames.
closure_local <- function(f, name, scope = NULL, parent = NULL, is_library = FALSE) {
  list(
    kind = "function", name = name, formals = formals(f), body = body(f), srcref = attr(f, "srcref"),
    scope = scope, parent = parent, is_library = is_library
  )
}

host_function <- function(symbol, name) {
  f <- source_value(symbol)
  known <- builtin_name(f, name)
  if (!is.null(known)) {
    return(builtins[[known]])
  }
  if (is_vectorized(f)) {
    return(host_function(add_source(bquote(environment(.(symbol))$FUN)), name))
  }
  if (isS4(f) || is_library_code(f)) {
    return(list(kind = "function", name = name, role = "unknown"))
  }
  closure_local(f, name, scope = call("environment", symbol))
}

# Whether Vectorize() made it. An element has single numbers, for which it is the function inside.
is_vectorized <- function(f) {
  !is.null(environment(f)$vectorize.args) && is.function(environment(f)$FUN)
}

new_frame <- function(f) {
  frame <- list2env(f[c("name", "formals", "body", "srcref", "scope", "parent", "is_library")])
  list2env(envir = frame, list(
    number = new_key()[1], caller = tr$frame, variables = list(), defaults = list(),
    loops = list(), returns = list(), doubted = character()
  ))
}

variable_key <- function(name, frame = tr$frame) {
  c(frame$number, name)
}

set_variable <- function(name, x) {
  frame <- tr$frame
  frame$defaults[[name]] <- NULL
  frame$variables[[name]] <- kept_as(variable_key(name), shared_copy(x, name) %||% x)
}

# A vector that is the same in all elements is made once, by R. Room to fill in is not.
shared_copy <- function(x, name) {
  is_worth_it <- is.call(x$host) && !is_lasting(x) && is.null(x$variable) && is.character(x$length)
  if (is_worth_it && !"sized" %in% builtins[[as.character(x$host[[1]])]]$role) shared_result(x$host, name)
}

# The names that code assigns to, outside the functions that it defines.
assigned_names <- function(code) {
  if (!is.call(code) || identical(code[[1]], quote(`function`))) {
    return(character())
  }
  target <- if (is.name(code[[1]]) && as.character(code[[1]]) %in% c("<-", "=", "for")) code[[2]]
  while (is.call(target) && length(target) > 1) {
    target <- target[[2]]
  }
  inner <- lapply(Filter(is.call, as.list(code)), assigned_names)
  unique(c(if (is.name(target) || is.character(target)) as.character(target), unlist(inner)))
}

# A missing argument is given as it is only if `may_be_empty`.
read_variable <- function(name, frame = tr$frame, may_be_empty = FALSE) {
  if (grepl("^\\.\\.[0-9]+$", name)) {
    return(dots_of(frame)[as.integer(substring(name, 3))][[1]] %||% refuse("`...` is too short."))
  }
  repeat {
    force_default(name, frame)
    x <- frame$variables[[name]]
    if (!is.null(x) || is_assigned_later(name, frame)) {
      x <- checked_as_set(name, x, frame)
      if (x$kind == "clash" || x$kind == "empty" && !may_be_empty) refuse_kind(x, name)
      return(x)
    }
    if (is.null(frame$parent)) {
      return(free_variable(name, frame$scope) %||% refuse(sprintf("There is no object `%s`.", name), "Define it first."))
    }
    frame <- frame$parent
  }
}

free_variable <- function(name, scope) {
  if (!is.null(scope) && exists(name, eval(scope, tr$found))) {
    input_local(add_source(call("get0", name, scope, ifnotfound = quote(emptyenv()))), name)
  }
}

# Whether an earlier turn of a loop may have set it.
is_assigned_later <- function(name, frame) {
  any(vapply(frame$loops, function(loop) name %in% loop$assigned, NA))
}

# Where a variable has no value, R would look outside. So it may have to start with that value.
checked_as_set <- function(name, x, frame) {
  is_set <- if (is.null(x)) FALSE else x$is_set %||% TRUE
  if (isTRUE(is_set)) {
    return(x)
  }
  frame$doubted <- union(frame$doubted, name)
  key <- assumption_key("set", name)
  if (key %in% tr$relaxed) {
    fail_if(term(!is_set), list(example = as.name(name), scope = emptyenv()))
  } else if (isFALSE(is_set) && !is.null(outer_vector(name, frame))) {
    start_over(key)
  } else {
    fail_if(term(!is_set), list(assumption = key))
  }
  x$is_set <- NULL
  x
}

outer_vector <- function(name, frame) {
  x <- NULL
  while (is.null(x) && !is.null(frame$parent)) {
    frame <- frame$parent
    x <- frame$variables[[name]]
  }
  x <- x %||% free_variable(name, frame$scope)
  if (!is.null(x) && opened(x)$kind %in% c("vector", "list") && is.null(x$is_set)) x
}

import_outer_values <- function(frame) {
  if (any(startsWith(tr$relaxed, "set:"))) {
    for (name in setdiff(assigned_names(frame$body), names(frame$formals))) {
      if (assumption_key("set", name) %in% tr$relaxed) {
        frame$variables[[name]] <- outer_vector(name, frame)
      }
    }
  }
}

force_default <- function(name, frame) {
  default <- frame$defaults[[name]]
  if (!is.null(default)) {
    caller <- tr$frame
    on.exit(tr$frame <- caller)
    tr$frame <- frame
    frame$defaults[[name]] <- NULL
    set_variable(name, translate(default[[1]]))
  }
}

# R works out a default when it is first read. A branch or a loop that may do so does it before.
force_defaults_for <- function(code) {
  frame <- tr$frame
  if (length(frame$defaults) == 0) {
    return(invisible())
  }
  read <- all.names(code)
  is_local_function <- function(x) x$kind == "function" && !is.null(x$parent)
  for (f in Filter(is_local_function, frame$variables)) {
    read <- c(read, all.names(f$body))
  }
  for (name in intersect(names(frame$defaults), read)) {
    changed <- intersect(all.vars(frame$defaults[[name]][[1]]), assigned_names(code))
    if (length(setdiff(changed, name)) > 0) {
      refuse(
        sprintf("The default of `%s` reads `%s`, which this changes.", name, changed[1]),
        sprintf("Write force(%s) before it.", name)
      )
    }
    force_default(name, frame)
  }
}

dots_of <- function(frame) {
  while (is.null(frame$dots) && !is.null(frame$parent)) {
    frame <- frame$parent
  }
  if (!is.null(frame$dots)) {
    return(frame$dots)
  }
  if (!exists("...", eval(frame$scope, tr$found))) {
    refuse("There is no `...` here.", "Add it to the function's arguments.")
  }
  opened(input_local(add_source(bquote(eval(quote(list(...)), .(frame$scope)))), "dots"))$parts
}

# As in R, a name in a call passes over what is not a function.
find_function <- function(name, frame = tr$frame) {
  repeat {
    x <- frame$variables[[name]]
    if (is.null(x) && !is.null(frame$defaults[[name]]) && !frame$is_library) {
      force_default(name, frame)
      x <- frame$variables[[name]]
    }
    if (!is.null(x) && (x$kind == "function" || isTRUE(x$may_be_function))) {
      return(read_variable(name, frame))
    }
    if (is.null(frame$parent)) {
      return(if (frame$is_library) builtins[[name]] else free_function(name, frame$scope))
    }
    frame <- frame$parent
  }
}

# R's own functions are noted by scope, so that one look at each call can check them all.
free_function <- function(name, scope) {
  id <- deparse(scope)
  f <- tr$functions[[id]]$found[[name]] %||% get0(name, eval(scope, tr$found), "function")
  if (is.null(f)) {
    refuse(sprintf("There is no function `%s`.", name), "Define it first.")
  }
  known <- tr$functions[[id]]$names[[name]] %||% builtin_name(f, name)
  if (is.null(known)) {
    return(host_function(add_source(call("get0", name, scope, "function")), name))
  }
  noted <- tr$functions[[id]] %||% list(scope = scope, found = list(), names = list())
  noted$found[[name]] <- f
  noted$names[[name]] <- known
  tr$functions[[id]] <- noted
  builtins[[known]]
}
