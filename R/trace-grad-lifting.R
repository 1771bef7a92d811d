# Rules, and how a call reaches one. R/trace-rules-*.R has the rules themselves.
#
# `lifted` has a version of each function with a rule, which takes tracked values and is recorded.
# Rules are written in those, so that they fuse, are replayed, and have derivatives of their own.

rules <- new.env(parent = emptyenv())
lifted <- new.env()

# For a function whose code is to call the lifted versions.
in_verbs <- function(f) {
  `environment<-`(f, lifted)
}

# A rule is a list. It has `pull` if it is a primitive, and else `whole`.
# - `pull(step, g)` gives the adjoint of each tracked argument, from that of the result.
# - `whole(name, arguments)` gives the result, by lifted verbs.
# - `prepare(arguments)` gives others that mean the same.
# - `applies(arguments)` says whether the rule is needed, if it is not just that one is tracked.
# - `may_wait(arguments)` says that the result is one number, and that `pull` takes waiting ones.
# - `uses_all(arguments)` says that any missing element of an argument shows in the result.
# - `is_blind` says that on arrays the verb looks at no numbers, and that on others it cannot fail.
# - `parts` name the elements of a result that is a list, and `step$part` is the one in hand.
add_rule <- function(names, ...) {
  rule <- list(...)
  for (name in names) {
    rules[[name]] <- rule
    code <- bquote(lifted_call(.(name), .given_dots(...)))
    # Most arithmetic in a rule is on lengths, and must be quick.
    if (isTRUE(rule$is_blind) || name == "c") {
      code <- bquote({
        given <- list(...)
        if (.Call(C_any_followed, given)) lifted_call(.(name), given) else .(as.name(name))(...)
      })
    }
    lifted[[name]] <- as.function(c(alist(... = ), code), topenv())
  }
}

# A primitive. `...` are code for the adjoint of each argument, and `.each` for those of the dots.
# It sees the arguments, the `result`, its adjoint `g` and the `step`, and for the dots the `piece`
# and its `place` among them. `.first` runs before.
derivative <- function(.names, .formals, ..., .first = NULL, .rule = list()) {
  by <- eval(substitute(alist(...)))
  first <- substitute(.first)
  frame_of <- as.function(c(.formals, quote(environment())), lifted)
  pull <- function(step, g) {
    places <- matched_places(frame_of, step$values)
    frame <- called_on(frame_of, step$values)
    list2env(list(result = step$result, g = with_dim(g, dim(step$result)), step = step), frame)
    eval(first, frame)
    lapply(step$tracked, function(k) {
      place <- match(k, places$...)
      name <- if (is.na(place)) names(places)[match(list(k), places)] else ".each"
      list2env(list(piece = step$values[[k]], place = place), frame)
      if (name %in% names(by)) eval(by[[name]], frame) else stop_no_slope(name)
    })
  }
  do.call(add_rule, c(list(.names, pull = pull), .rule))
}

stop_no_slope <- function(name) {
  what <- if (name == ".each") "its further arguments" else sprintf("`%s`", name)
  stop_no_derivative(sprintf("It has no derivative by %s, which depends on the parameters.", what))
}

# For each formal of `f`, the place of its argument.
matched_places <- function(f, arguments) {
  places <- stats::setNames(as.list(seq_along(arguments)), names(arguments))
  call <- as.call(c(f, places))
  matched <- tryCatch(match.call(f, call, FALSE), error = function(e) stop_other_arguments())
  lapply(as.list(matched)[-1], unlist, use.names = FALSE)
}

stop_other_arguments <- function() {
  stop_no_derivative("Its rule does not take these arguments.")
}

# A function that is written in others.
composite <- function(names, f, ...) {
  f <- in_verbs(f)
  whole <- function(name, arguments) {
    matched_places(f, arguments)
    called_on(f, arguments)
  }
  add_rule(names, whole = whole, ...)
}

# Functions whose results do not change with small changes of their arguments.
constant <- function(names, ...) {
  whole <- function(name, arguments) plain_call(name, lapply(arguments, untracked))
  add_rule(names, whole = whole, ...)
}

lifted_call <- function(name, arguments) {
  if (needs_rule(name, arguments)) ruled_call(name, arguments) else plain_call(name, arguments)
}

needs_rule <- function(name, arguments, caller = globalenv()) {
  applies <- rules[[name]]$applies
  is_needed <- if (is.null(applies)) any(are_tracked(arguments)) else applies(arguments)
  is_needed && !any(vapply(arguments, has_own_method, NA, name, caller))
}

# Whether the function of this name may compute something else for `x` than its rule knows of.
has_own_method <- function(x, name, caller) {
  if (!is.object(x) || is.function(x) || has_device_elements(x) || is.factor(x)) {
    return(FALSE)
  }
  classes <- class(x)[!class(x) %in% c(inert_classes, tracked_class, implicit_classes)]
  tables <- lapply(c("base", "stats"), function(package) asNamespace(package)[[".__S3MethodsTable__."]])
  is_defined <- function(method) exists(method, caller) || any(vapply(tables, exists, NA, x = method, inherits = FALSE))
  generics <- c(name, group_of(name))
  length(classes) > 0 && (isS4(x) || any(vapply(outer(generics, classes, paste, sep = "."), is_defined, NA)))
}

group_of <- function(name) {
  is_member <- function(group) name %in% c(getGroupMembers(group, recursive = TRUE), if (group == "Ops") "!")
  Filter(is_member, group_generics)
}

always <- function(arguments) {
  TRUE
}

# For a reduction.
keeps_missing <- function(arguments) {
  length(arguments) == 1 || identical(arguments[-1], list(na.rm = FALSE))
}

ruled_call <- function(name, arguments) {
  rule <- rules[[name]]
  if (!is.null(rule$prepare)) {
    arguments <- rule$prepare(arguments)
  }
  if (is.null(rule$pull)) rule$whole(name, arguments) else primitive_call(name, arguments, rule)
}

# The verb itself gives the result, so that values and errors are those of a plain call.
primitive_call <- function(name, arguments, rule) {
  nodes <- lapply(arguments, node_of)
  if (!any(are_tracked(arguments))) {
    return(plain_call(name, arguments))
  }
  tape <- innermost_tape(Filter(Negate(is.null), nodes))
  tracked <- which(vapply(nodes, is_on_tape, NA, tape, USE.NAMES = FALSE))
  may_wait <- !is.null(tape) && !is.null(rule$may_wait) && rule$may_wait(arguments)
  depth <- if (may_wait) 1 + max(vapply(lapply(arguments, bottom_of), waiting_depth, 0))
  arguments[tracked] <- Map(value_under, arguments[tracked], nodes[tracked], may_wait)
  if (is.null(tape)) {
    return(lifted_call(name, arguments))
  }
  # A kernel may write to an array before the way back.
  kept <- lapply(arguments, function(x) if (is_array(x)) with_shape(x, x) else x)
  result <- if (may_wait) {
    waiting(lifted_call(name, lapply(kept, awaited)), depth)
  } else {
    lifted_call(name, arguments)
  }
  step <- list(
    name = name, rule = rule, values = kept, tracked = tracked, parents = nodes[tracked],
    result = result, uses_all = !is.null(rule$uses_all) && rule$uses_all(kept),
    call = the$derivation$call, site = the$derivation$site
  )
  for (part in rule$parts) {
    result[[part]] <- tracked_result(result[[part]], tape, c(step, part = part))
  }
  if (is.null(rule$parts)) tracked_result(result, tape, step) else result
}

tracked_result <- function(result, tape, step) {
  if (is.character(result)) {
    check_for_text()
  }
  if (is.character(result) || is.integer(result) || is.logical(result) || is.null(result)) {
    return(result)
  }
  if (is.double(result) || waiting_depth(result) > 0) new_tracked(result, tape, step) else stop_no_rule()
}

plain_call <- function(name, arguments) {
  f <- topenv()[[name]] %||% baseenv()[[name]] %||% r_function(name)
  recorded_call(f, arguments, isTRUE(rules[[name]]$is_blind))
}

longest_constant <- 1e4

# As a recording must see it. Watching a call is slow, so the usual cases do without.
recorded_call <- function(f, arguments, is_blind) {
  tracer <- the$tracer
  if (!is_recording(tracer)) {
    return(called_on(f, arguments))
  }
  site <- the$derivation$site
  is_on_device <- any(vapply(arguments, has_device_elements, NA))
  is_constant <- !is_on_device && !any(vapply(arguments, is_varying, NA))
  if (is_constant || is_on_device && is_blind || any(are_tracked(arguments))) {
    result <- called_on(f, arguments)
    # A recording would keep it.
    is_long <- is_constant && is_blind && length(result) > longest_constant && !is.object(result)
    if (is_long) host_step(f, arguments, result, site, is_always = TRUE) else result
  } else if (is_blind) {
    tracer$site <- site
    result <- unobserved(called_on(f, arguments))
    if (is_array(result)) result else host_step(f, arguments, result, site)
  } else {
    called_on(implied_call, c(.f = f, .site = list(site), arguments))
  }
}

# Unlike do.call(), this keeps values out of the call, which a condition would print.
called_on <- function(.f, .operands) {
  codes <- lapply(seq_along(.operands), function(k) {
    if (identical(.operands[[k]], absent)) quote(expr = ) else call(".subset2", quote(.operands), k)
  })
  eval(as.call(c(quote(.f), stats::setNames(codes, names(.operands)))))
}

# `code` stands for the user's call, which `use` has as a watcher would.
at_call <- function(use, code) {
  derivation <- the$derivation
  call <- as_user_wrote(use$call, use$name)
  place <- if (is_recording()) scope_place(use$caller)
  site <- if (is.null(place)) the$tracer$site else site_at(place, call)
  if (!is.null(derivation)) {
    list2env(list(call = call, site = site, caller = use$caller), derivation)
  }
  is_ours <- function(condition) ".operands" %in% all.names(conditionCall(condition))
  with_call <- function(condition) `$<-`(condition, "call", call)
  withCallingHandlers(
    code,
    error = function(e) if (is_ours(e)) stop(with_call(e)),
    warning = function(w) {
      if (is_ours(w)) {
        warning(with_call(w))
        invokeRestart("muffleWarning")
      }
    }
  )
}
