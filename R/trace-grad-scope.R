# c(0, p) and x[1] <- p dispatch on their first argument, and most functions not at all. So a
# function is differentiated in a scope that gives it overloads, and its helpers likewise. S3 methods
# serve the code that no scope reaches.

# What the function gets in the place of `x`, which it has read under this name.
overloaded <- function(x, name = "function", depth = 0) {
  known <- the$derivation$known
  is_list <- is.list(x) && !is.object(x) && length(x) <= longest_followed_list
  if (is.null(known) || !is.function(x) && !(is_list && depth < deepest_followed_list)) {
    return(x)
  }
  if (is_list) {
    inner <- which(vapply(x, function(each) is.function(each) || is.list(each), NA))
    return(replace(x, inner, lapply(x[inner], overloaded, depth = depth + 1)))
  }
  known[[x]] <- known[[x]] %||% overloaded_function(x, name)
  known[[x]]
}

overloaded_function <- function(f, name) {
  if (is_user_function(f) && !isS4(f)) {
    return(if (is_overloaded(environment(f))) f else in_overloading_scope(f))
  }
  if (!is.primitive(f) && !is.null(environment(f)[[".inner"]])) {
    return(f)
  }
  name <- known_name(unwatched(f), name, c(names(rules), names(scope_handlers)))
  handler <- if (!is.null(name)) scope_handlers[[name]] %||% if (name %in% names(rules)) by_rule
  if (is.null(handler)) f else new_overload(f, list(f = unwatched(f), name = name), handler, name)
}

is_overloaded <- function(env) {
  !is.null(scope_entry(env, the$derivation$known))
}

# It has the variables in front, and behind them the functions that a call finds by passing over one.
in_overloading_scope <- function(f) {
  home <- environment(f)
  functions <- new.env(parent = home)
  scope <- new.env(parent = functions)
  utils::sethash(the$derivation$known, functions, TRUE)
  words <- words_of(c(as.list(formals(f)), body(f)))
  # Any of these may be named by a string that the function computes.
  others <- if (any(c("do.call", "get", "match.fun") %in% words)) names(rules)
  words <- unique(c(words, others, user_names(home)))
  for (word in Filter(function(word) exists(word, home), words[!is_syntax(words)])) {
    bind_overloaded(word, as.name(word), home, scope)
    bind_overloaded(word, as.call(list(get0, word, mode = "function")), home, functions)
  }
  attr(scope, "cuda_original") <- original_function_of(f)
  `attributes<-`(as.function(c(formals(f), list(body(f))), scope), attributes(f))
}

bind_overloaded <- function(name, code, home, scope) {
  force(list(name, code, home))
  makeActiveBinding(name, env = scope, function(value) {
    if (missing(value)) overloaded(eval(code, home), name) else assign_beyond(name, value, home)
  })
}

# It has the form of a watcher. `.inner` is R's function, or a recording's watcher of that.
new_overload <- function(.inner, .own, handler, .in_front_of) {
  force(list(.inner, .own, handler, .in_front_of))
  function(...) {
    use <- list(inner = .inner, call = sys.call(), frame = environment(), caller = parent.frame())
    handler(c(.own, use))
  }
}

given_to <- function(use) {
  eval(quote(.given_dots(...)), use$frame)
}

# For a call whose arguments have been evaluated. It comes from a child of the caller's frame, where
# a generic looks for methods.
handed_on <- function(use) {
  scope <- list2env(stats::setNames(list(use$inner), use$name), parent = use$caller)
  eval(as.call(c(as.function(c(alist(... = ), call(use$name, quote(...))), scope), quote(...))), use$frame)
}

by_rule <- function(use, arguments = given_to(use)) {
  if (needs_rule(use$name, arguments)) at_call(use, ruled_call(use$name, arguments)) else handed_on(use)
}

# A vector is labelled by its variable.
binding_by_rule <- function(use) {
  arguments <- given_to(use)
  codes <- eval(quote(as.list(substitute(list(...)))[-1]), use$frame)
  tags <- tags_of(arguments)
  labels <- vapply(codes, function(code) if (is.name(code)) as.character(code) else "", "")
  if (!identical(as.double(arguments[["deparse.level"]]), 0)) {
    names(arguments) <- ifelse(nzchar(tags) | startsWith(labels, ".."), tags, labels)
  }
  by_rule(use, arguments)
}

as_written <- function(use, call = use$call) {
  called_as_written(replace(use, "f", list(use$inner)), call)
}

# `::`, Vectorize(), `$` and `[[` may give a function that has come through no scope.
qualified_function <- function(use) {
  overloaded(as_written(use), as.character(use$call[[3]]))
}

made_function <- function(use) {
  overloaded(as_written(use))
}

member_function <- function(use) {
  x <- eval(quote(..1), use$frame)
  call <- use$call
  call[[2]] <- call("quote", x)
  found <- as_written(use, call)
  if (!is.function(found)) {
    return(found)
  }
  name <- as.character(call[[3]])
  if (is_stats_family(x)) family_function(found, name) else overloaded(found, name)
}

element_by_rule <- function(use) {
  found <- by_rule(use)
  if (is.function(found)) overloaded(found) else found
}

tracked_loop <- function(use) {
  x <- eval(use$call[[3]], use$caller)
  call <- use$call
  call[[3]] <- call("quote", if (is_tracked(x)) at_call(use, lifted$as.list(x)) else x)
  as_written(use, call)
}

# A primitive has no frame, so this is where its call is known.
ruleless_call <- function(use) {
  if (any(are_tracked(given_to(use)))) stop_no_rule(as_user_wrote(use$call, use$name)) else handed_on(use)
}

scope_handlers <- local({
  handled <- function(handler, ...) sapply(c(...), function(name) handler)
  simplifying <- function(use) simplifying_call(c(use, list(place = scope_place(use$caller))))
  c(
    handled(binding_by_rule, "cbind", "rbind"),
    handled(qualified_function, "::", ":::"),
    handled(made_function, "Vectorize"),
    handled(member_function, "$"),
    handled(element_by_rule, "[["),
    handled(tracked_loop, "for"),
    handled(simplifying, "mapply", "replicate", "sapply", "vapply"),
    handled(ruleless_call, "Arg", "as.character", "as.complex", "Conj", "Im", "Mod", "Re", "seq.int")
  )
})

# For the generics that arrays have methods of. They are no part of the interface, and most sessions
# never need them.
add_tracked_methods <- function() {
  remember("tracked methods", {
    names <- c(intersect(c(dispatched$methods, "as.double", "as.vector"), names(rules)), "Math")
    for (name in c(names, "Summary", "print")) {
      generic <- list2env(stats::setNames(list(r_function(name)), name))
      method <- if (name == "print") print_tracked else tracked_method(name)
      registerS3method(name, tracked_classes[1], method, generic)
    }
    TRUE
  })
}

tracked_method <- function(name) {
  is_group <- name %in% group_generics
  function(...) {
    name <- if (is_group) environment()$.Generic else name
    arguments <- .given_dots(...)
    use <- list(name = name, call = sys.call(), caller = parent.frame())
    if (needs_rule(name, arguments)) {
      return(at_call(use, ruled_call(name, arguments)))
    }
    # C code may have copied the class to plain numbers.
    plain_call(name, lapply(arguments, without_tracked_class))
  }
}

print_tracked <- function(x, ...) {
  print(without_tracked_class(untracked(x)), ...)
  invisible(x)
}
