# c(0, p) and x[1] <- p dispatch on their first argument, and most functions not at all. So a
# function is differentiated in a scope that gives it overloads, and its helpers likewise. S3
# methods serve the code that no scope reaches.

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

# It has the variables in front, and behind them the functions that a call finds by passing over
# one.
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
