# The library's functions that call another. See R/translate-library.R.

# nolint start: object_name_linter. These are base R's names.

builtin("match.fun", role = "calling", function(FUN) as_function_local(FUN))

library_function("sapply", "calling", function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  if (!isTRUE(simplify)) .refuse("An element cannot hold the list.", "Leave out `simplify`.")
  .simplified(X, .outer_names(X, USE.NAMES), "sapply", match.fun(FUN), ...)
})

library_function(".outer_names", function(X, USE.NAMES) {
  if (!is.null(names(X))) names(X) else if (USE.NAMES && is.character(X)) as.vector(X)
})

# `.as` is the function whose rules for names and matrices apply.
library_function(".simplified", "calling", function(.X, .outer, .as, .f, ...) {
  if (length(.X) == 0L) .fail_at_limit("In an element, there must be something to apply it to.")
  joins <- .as == "sapply" || .as == "replicate"
  results <- own_names <- NULL
  are_named_alike <- TRUE
  for (k in seq_along(.X)) {
    result <- .f(.X[[k]], ...)
    if (k == 1L) first <- result
    if (length(result) != length(first)) .fail_at_limit("In an element, results must be alike.")
    results[(k - 1L) * length(first) + seq_along(first)] <- unname(result)
    if (joins && .has_own_names(result) && length(result) == 1L) own_names[k] <- names(result)
    if (.as == "apply" && .has_own_names(result) && length(result) > 1L) {
      are_named_alike <- are_named_alike && isTRUE(all(names(result) == names(first)))
    }
  }
  if (length(first) == 1L) {
    if (joins && !.has_own_names(first)) own_names <- names(rep(first, length(.X)))
    return(setNames(results, .joined_names(.outer, own_names)))
  }
  if (.as == "replicate" && is.matrix(first)) .fail_at_limit("An element cannot stack matrices.")
  if (!are_named_alike) first <- unname(first)
  matrix(results, length(first), length(.X), dimnames = list(names(first), .outer))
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
  if (is.matrix(FUN.VALUE)) .fail_at_limit("An element cannot stack matrices.")
  results <- .simplified(X, if (USE.NAMES) .outer_names(X, TRUE), "vapply", match.fun(FUN), ...)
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
  turns <- call_builtin("seq_len", translate(given$n))
  call_builtin(".simplified", turns, constant_local(NULL), constant_local("replicate"), once)
})

library_function("apply", "calling", function(X, MARGIN, FUN, ...) {
  if (.is_frame(X)) .refuse("apply() needs a matrix here.", "Make one with cbind().")
  if (!is.matrix(X)) .fail_like(apply(1, 1, sum))
  if (length(MARGIN) != 1L || MARGIN != 1 && MARGIN != 2) {
    .fail_at_limit("In an element, `MARGIN` must be 1 or 2.")
  }
  f <- match.fun(FUN)
  on_row <- function(i) f(setNames(X[i, ], colnames(X)), ...)
  on_column <- function(j) f(setNames(X[, j], rownames(X)), ...)
  if (MARGIN == 1) {
    .simplified(seq_len(nrow(X)), rownames(X), "apply", on_row)
  } else {
    .simplified(seq_len(ncol(X)), colnames(X), "apply", on_column)
  }
})

library_function(c("outer", "%o%"), "calling", function(X, Y, FUN = "*", ...) {
  if (is.matrix(X) || is.matrix(Y)) .fail_at_limit("In an element, outer() takes only vectors.")
  firsts <- rep(as.vector(X), length(Y))
  seconds <- rep(as.vector(Y), each = length(X))
  is_product <- is.character(FUN) && FUN == "*"
  values <- if (is_product) as.double(firsts) * seconds else match.fun(FUN)(firsts, seconds, ...)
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
