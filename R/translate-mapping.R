# The library's functions that call another. See R/translate-library.R.

# nolint start: object_name_linter. These are base R's names.

builtin("match.fun", role = "calling", function(FUN) as_function_local(FUN))

library_function("sapply", "calling", function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  if (!isTRUE(simplify)) .refuse("An element cannot hold the list.", "Leave out `simplify`.")
  .simplified(X, .outer_names(X, USE.NAMES), TRUE, match.fun(FUN), ...)
})

library_function(".outer_names", function(X, USE.NAMES) {
  if (!is.null(names(X))) names(X) else if (USE.NAMES && is.character(X)) as.vector(X)
})

# Results of one number lend it their names only if `.joins`.
library_function(".simplified", "calling", function(.X, .outer, .joins, .f, ...) {
  if (length(.X) == 0L) .fail_at_limit("In an element, there must be something to apply it to.")
  results <- own_names <- NULL
  for (k in seq_along(.X)) {
    result <- .f(.X[[k]], ...)
    if (k == 1L) first <- result
    if (length(result) != length(first)) .fail_at_limit("In an element, results must be alike.")
    results[(k - 1L) * length(first) + seq_along(first)] <- unname(result)
    if (.joins && .has_own_names(result) && length(result) == 1L) own_names[k] <- names(result)
  }
  if (length(first) != 1L) {
    return(matrix(results, length(first), length(.X), dimnames = list(names(first), .outer)))
  }
  if (.joins && !.has_own_names(first)) own_names <- names(rep(first, length(.X)))
  setNames(results, .joined_names(.outer, own_names))
})

# Whether they may differ from one call to the next.
builtin(".has_own_names", function(x) constant_local(!has_known_names(x)))

builtin(".joined_names", function(outer, inner) {
  if (outer$type == "NULL" || inner$type == "NULL") {
    return(if (outer$type == "NULL") inner else outer)
  }
  if (!is.null(outer$known) && !is.null(inner$known)) {
    return(constant_local(joined_names(outer$known[[1]], inner$known[[1]], outer$length)))
  }
  new_labels(outer$length, is_fixed = TRUE, function(k) {
    refuse("The names of these results cannot be joined in an element.", "Use unname() on them.")
  })
})

library_function("vapply", "calling", function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
  results <- .simplified(X, if (USE.NAMES) .outer_names(X, TRUE), FALSE, match.fun(FUN), ...)
  breadth <- function(x) is.numeric(x) + is.double(x)
  is_too_wide <- breadth(results) > breadth(FUN.VALUE)
  if (is_too_wide || length(results) != length(X) * length(FUN.VALUE)) {
    stop("values must have the length and the type of FUN.VALUE")
  }
  if (USE.NAMES && length(FUN.VALUE) != 1L && !is.null(names(FUN.VALUE))) {
    rownames(results) <- names(FUN.VALUE)
  }
  results[0] <- FUN.VALUE[0]
  results
})

builtin("replicate", role = "syntax", function(code, is_wanted) {
  given <- code_arguments(code, alist(n = , expr = ))
  once <- inner_function(alist(... = ), given$expr)
  call_builtin("sapply", call_builtin("seq_len", translate(given$n)), once)
})

library_function("apply", "calling", function(X, MARGIN, FUN, ...) {
  if (!is.matrix(X)) .fail_like(apply(1, 1, sum))
  if (length(MARGIN) != 1L || MARGIN != 1 && MARGIN != 2) {
    .fail_at_limit("In an element, `MARGIN` must be 1 or 2.")
  }
  f <- match.fun(FUN)
  if (MARGIN == 1) {
    .simplified(seq_len(nrow(X)), rownames(X), FALSE, function(i) f(X[i, ], ...))
  } else {
    .simplified(seq_len(ncol(X)), colnames(X), FALSE, function(j) f(X[, j], ...))
  }
})

library_function(c("outer", "%o%"), "calling", function(X, Y, FUN = "*", ...) {
  if (is.matrix(X) || is.matrix(Y)) .fail_at_limit("In an element, outer() takes only vectors.")
  firsts <- rep(as.vector(X), length(Y))
  seconds <- rep(as.vector(Y), each = length(X))
  values <- if (missing(FUN)) as.double(firsts) * seconds else match.fun(FUN)(firsts, seconds, ...)
  dim(values) <- c(length(X), length(Y))
  dimnames(values) <- list(names(X), names(Y))
  values
})

library_function("sweep", "calling", function(x, MARGIN, STATS, FUN = "-", ...) {
  if (!is.matrix(x) || length(MARGIN) != 1L || MARGIN != 1 && MARGIN != 2) {
    .fail_at_limit("In an element, sweep() takes a matrix and one margin.")
  }
  match.fun(FUN)(x, matrix(STATS, nrow(x), ncol(x), byrow = MARGIN == 2), ...)
})

# nolint end
