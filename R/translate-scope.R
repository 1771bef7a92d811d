# Frames and the names in them. Each call of a closure is written out in place, with its own frame.

# `parent` is the frame that made it, and `scope` the source of the environment beyond all frames.
closure_local <- function(f, name, scope = NULL, parent = NULL, is_library = FALSE) {
  list(
    kind = "function", name = name, formals = formals(f), body = body(f),
    srcref = attr(f, "srcref"), scope = scope, parent = parent, is_library = is_library
  )
}

host_function <- function(symbol, name) {
  f <- unwatched(source_value(symbol))
  known <- builtin_name(f, name)
  if (!is.null(known)) {
    return(builtins[[known]])
  }
  if (isS4(f) || is_library_code(f)) {
    return(list(kind = "function", name = name, role = "unknown"))
  }
  closure_local(f, name, scope = call("environment", symbol))
}

# A function that the current frame defines.
inner_function <- function(formals, body, srcref = NULL) {
  f <- structure(as.function(c(as.list(formals), list(body))), srcref = srcref)
  closure_local(f, "function", tr$frame$scope, tr$frame, tr$frame$is_library)
}

new_frame <- function(f) {
  frame <- list2env(f[c("name", "formals", "body", "srcref", "scope", "parent", "is_library")])
  list2env(envir = frame, list(
    number = new_key()[1], caller = tr$frame, variables = list(), defaults = list(),
    loops = list(), returns = list(), doubted = character(), nesting = tr$nesting
  ))
}

variable_key <- function(name, frame = tr$frame) {
  c(frame$number, name)
}

set_variable <- function(name, x) {
  frame <- tr$frame
  drop_default(name, frame)
  frame$lacking <- setdiff(frame$lacking, name)
  frame$variables[[name]] <- kept_as(variable_key(name), shared_copy(x, name) %||% x)
}

# A vector that is the same in all elements is made once, by R. Room to fill in is not.
shared_copy <- function(x, name) {
  is_worth_it <- is.call(x$host) && !is_lasting(x) && is.null(x$variable) && is.character(x$length)
  if (is_worth_it && !"sized" %in% builtins[[as.character(x$host[[1]])]]$role) {
    shared_result(x$host, name)
  }
}

# The names that code assigns to, outside the functions that it defines.
assigned_names <- function(code) {
  names <- character()
  calls <- list(code)
  while (length(calls <- Filter(is_own_call, calls)) > 0) {
    names <- c(names, unlist(lapply(calls, assigned_name)))
    calls <- unlist(lapply(calls, as.list), recursive = FALSE)
  }
  unique(names)
}

may_assign <- function(code) {
  is.call(code) && any(c("<-", "=", "for") %in% all.names(code))
}

is_own_call <- function(code) {
  is.call(code) && !identical(code[[1]], quote(`function`))
}

assigned_name <- function(code) {
  target <- if (is.name(code[[1]]) && as.character(code[[1]]) %in% c("<-", "=", "for")) code[[2]]
  while (is.call(target) && length(target) > 1) {
    target <- target[[2]]
  }
  if (is.name(target) || is.character(target)) as.character(target)
}

# A missing argument is given as it is only if `may_be_empty`.
read_variable <- function(name, frame = tr$frame, may_be_empty = FALSE) {
  if (grepl("^\\.\\.[0-9]+$", name)) {
    return(dots_of(frame)[as.integer(substring(name, 3))][[1]] %||% refuse("`...` is too short."))
  }
  repeat {
    force_default(name, frame)
    x <- frame$variables[[name]]
    if (!is.null(x) || is_unset(name, frame)) {
      x <- checked_as_set(name, x, frame)
      return(if (x$kind == "empty") missing_argument(name, may_be_empty) else checked_part(x, name))
    }
    if (is.null(frame$parent)) {
      x <- free_variable(name, frame$scope) %||%
        refuse(sprintf("There is no object `%s`.", name), "Define it first.")
      return(if (x$kind == "empty") missing_argument(name, may_be_empty) else x)
    }
    frame <- frame$parent
  }
}

missing_argument <- function(name, may_be_empty) {
  x <- c(empty_local, list(hint = name))
  if (may_be_empty) x else refuse_kind(x)
}

free_variable <- function(name, scope) {
  if (is.null(scope)) {
    return(NULL)
  }
  home <- eval(scope, tr$found)
  if (!exists(name, home)) {
    add_source(call("exists", name, scope))
    return(NULL)
  }
  is_missing <- call("is_missing_argument", name, scope)
  if (read_source(is_missing)) {
    add_source(is_missing)
    return(empty_local)
  }
  input_local(add_source(call("get0", name, scope, ifnotfound = quote(emptyenv()))), name)
}

is_missing_argument <- function(name, home) {
  found <- mget(name, home, ifnotfound = list(NULL), inherits = TRUE)
  identical(unname(found), list(quote(expr = )))
}

# Whether it is the frame's own though it has no value, as when a loop's earlier turn may set it.
is_unset <- function(name, frame) {
  name %in% frame$cleared ||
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
    force_default(name, frame)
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
  f <- tr$functions[[id]]$found[[name]] %||% read_source(call("get0", name, scope, "function"))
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
