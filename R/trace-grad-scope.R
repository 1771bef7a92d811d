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
  original <- original_function_of(f)
  if (is_link_function(original)) {
    return(family_function(original))
  }
  if (is_user_function(f) && !isS4(original)) {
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
  assigned <- outer_targets(f)
  for (word in Filter(function(word) exists(word, home), words[!is_syntax(words)])) {
    bind_overloaded(word, as.name(word), home, scope, is_memory = word %in% assigned)
    bind_overloaded(word, as.call(list(get0, word, mode = "function")), home, functions)
  }
  attr(scope, "cuda_original") <- original_function_of(f)
  `attributes<-`(as.function(c(formals(f), list(body(f))), scope), attributes(f))
}

bind_overloaded <- function(name, code, home, scope, is_memory = FALSE) {
  force(list(name, code, home, is_memory))
  makeActiveBinding(name, env = scope, function(value) {
    if (!missing(value)) {
      return(assign_beyond(name, value, home))
    }
    found <- eval(code, home)
    if (is_memory) {
      note_memory(found)
    }
    overloaded(found, name)
  })
}

# For numbers that an earlier call of the function may have left. See check_not_remembered().
note_memory <- function(x) {
  node <- node_of(x)
  if (!is.null(the$derivation) && is.double(x) && (is.null(node) || is_stale(node))) {
    utils::sethash(the$derivation$memories, x, TRUE)
  }
  if (is_plain_list(x) && length(x) <= longest_followed_list) {
    lapply(Filter(is.double, elements_of_list(x)), note_memory)
  }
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
  if (needs_rule(use$name, arguments, use$caller)) {
    at_call(use, ruled_call(use$name, arguments))
  } else {
    check_operand_classes(use, arguments)
    handed_on(use)
  }
}

# The methods of data frames and of S4 classes would fail on a tracked operand, in obscure ways.
check_operand_classes <- function(use, arguments) {
  is_odd <- function(x) is.data.frame(x) || isS4(x) && !is.function(x) && !has_device_elements(x)
  odd <- if (any(are_tracked(arguments)) && !endsWith(use$name, "<-")) Find(is_odd, arguments)
  if (!is.null(odd) && !use$name %in% c("c", "cbind", "structure")) {
    reason <- sprintf("There is no rule for %s. Use as.matrix() of it.", describe(odd))
    stop_no_derivative(reason, as_user_wrote(use$call, use$name))
  }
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

# As in R, a branch that a test on the host never takes is not evaluated.
choosing_by_rule <- function(use) {
  needed <- function(test, yes, no) {
    is_on_host <- is.atomic(test) && !has_device_elements(test) && !is_tracked(test)
    takes <- if (is_on_host) assumed(branches_taken, test) else c(TRUE, TRUE)
    list(test, if (takes[1]) yes else NA, if (takes[2]) no else NA)
  }
  by_rule(use, eval(as.call(c(needed, quote(...))), use$frame))
}

branches_taken <- function(test) {
  c(any(as.logical(test), na.rm = TRUE), !all(as.logical(test), na.rm = TRUE))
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
  if (is.environment(x) && !is_overloaded(x)) {
    note_memory(found)
  }
  if (is.function(found)) overloaded(found, as.character(call[[3]])) else found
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
    handled(choosing_by_rule, "ifelse"),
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
      registerS3method(name, tracked_class, method, generic)
    }
    TRUE
  })
}

# By the name of its argument, stands_in_for() knows that it is no function of the user's.
tracked_method <- function(.in_front_of) {
  is_group <- .in_front_of %in% group_generics
  function(...) {
    name <- if (is_group) environment()$.Generic else .in_front_of
    arguments <- .given_dots(...)
    use <- list(name = name, call = sys.call(), caller = parent.frame())
    if (needs_rule(name, arguments, use$caller)) {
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
