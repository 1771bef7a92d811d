# The kinds of rule. R/trace-rules-*.R has the rules themselves.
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

# For each formal of `f`, the place of its argument.
matched_places <- function(f, arguments) {
  places <- stats::setNames(as.list(seq_along(arguments)), names(arguments))
  call <- as.call(c(f, places))
  matched <- tryCatch(match.call(f, call, FALSE), error = function(e) stop_other_arguments())
  lapply(as.list(matched)[-1], unlist, use.names = FALSE)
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

# For `uses_all`.
always <- function(arguments) {
  TRUE
}

# The same for a reduction, which may have been told to leave missing elements out.
keeps_missing <- function(arguments) {
  length(arguments) == 1 || identical(arguments[-1], list(na.rm = FALSE))
}
