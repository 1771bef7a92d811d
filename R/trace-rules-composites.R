# Functions that need no rule of their own.

constant(c(
  "%in%", "all", "any", "anyDuplicated", "anyNA", "as.integer", "as.logical", "class", "col",
  "complete.cases", "cuda_type", "cut", "duplicated", "findInterval", "inherits", "is.object",
  "is.unsorted", "is.vector", "isFALSE", "isSymmetric", "isTRUE", "lower.tri", "match", "max.col",
  "order", "rank", "row", "upper.tri", "which", "which.max", "which.min", "xor"
))

constant(c("all.equal", "identical"), prepare = check_not_remembered)

# R's own code for these is written in functions that have rules, so it runs on the lifted ones.
borrowed <- function(names, code = names, ...) {
  for (k in seq_along(names)) {
    add_rule(names[k], whole = borrowing(code[k]), ...)
  }
}

borrowing <- function(code) {
  force(code)
  function(name, arguments) called_on(borrowed_function(code), arguments)
}

borrowed_function <- function(name) {
  remember(paste("borrowed", name), lifted_copy(get(name, asNamespace("stats"))))
}

lifted_copy <- function(f) {
  own <- c(as.list(lifted), match.fun = function_for, choose_by = lifted$ifelse)
  as.function(c(formals(f), list(body(f))), list2env(own, parent = environment(f)))
}

# The functions of stats' links and families have no names to be known by.
is_link_function <- function(f) {
  is_by <- function(names) identical(names(formals(f)), names)
  typeof(f) == "closure" && any(vapply(list("eta", "mu", c("y", "mu", "wt")), is_by, NA)) &&
    identical(topenv(environment(f)), asNamespace("stats"))
}

family_function <- function(f) {
  is_it <- function(part) is_stats_function(f, standard_binomial()[[part]])
  in_r <- binomial_functions[Filter(is_it, names(binomial_functions))]
  function(...) {
    if (any(are_tracked(list(...)))) lifted_copy(c(in_r, f)[[1]])(...) else f(...)
  }
}

# As match.fun() would find it for the user's call.
function_for <- function(f) {
  if (!is_string(f)) {
    return(overloaded(match.fun(f)))
  }
  overloaded(get(f, the$derivation$caller %||% globalenv(), mode = "function"), f)
}

borrowed(c(
  "%o%", "append", "det", "factorial", "IQR", "lfactorial", "mad", "prop.table",
  "proportions", "replace"
))
borrowed("quantile", "quantile.default")
borrowed(c("%x%", "kronecker"), c("%x%", ".kronecker"))
borrowed("simplify2array", applies = has_tracked_leaves)

# R joins the results of the user's function, which may be tracked though nothing that it is given
# is. On a device that function is translated instead.
calls_for_results <- function(arguments) {
  is_on_host <- !any(vapply(arguments, has_device_elements, NA))
  has_tracked_leaves(arguments) || is_on_host && any(vapply(arguments, is_user_function, NA))
}

borrowed(c("ave", "tapply"), applies = calls_for_results)
borrowed("Reduce", applies = function(arguments) isTRUE(arguments[["accumulate"]]))

# Each takes its own launches, and a wait.
most_device_slices <- 1e4

# nolint start: object_name_linter. These are base R's names.

composite("apply", applies = calls_for_results, function(X, MARGIN, FUN, ..., simplify = TRUE) {
  FUN <- function_for(FUN)
  name <- segment_function_name(unwatched(FUN), "")
  is_line <- is.matrix(X) && is.numeric(MARGIN) && length(MARGIN) == 1
  has_rule <- name %in% c("var", "cumsum") && is_line || name %in% setdiff(line_reductions, "var")
  is_plain <- simplify && all(tags_of(list(...)) == "na.rm") && length(X) > 0
  if (has_rule && is_plain && !is.null(margin_stride(X, MARGIN))) {
    return(reduced_lines(X, MARGIN, name, ...))
  }
  if (is_array(bottom_of(X)) && isTRUE(prod(dim(X)[MARGIN]) > most_device_slices)) {
    reason <- "`FUN` would be called for more than %.0f slices. Use rowSums() and its kin."
    stop_no_derivative(sprintf(reason, most_device_slices))
  }
  borrowed_function("apply")(X, MARGIN, FUN, ..., simplify = simplify)
})

composite("outer", function(X, Y, FUN = "*", ...) paired(X, Y, function_for(FUN), ...))

composite("sweep", function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  each <- margin_stride(x, MARGIN)
  if (is.null(each) || is.character(MARGIN) || length(STATS) != prod(dim(x)[MARGIN])) {
    return(borrowed_function("sweep")(x, MARGIN, STATS, FUN, check.margin, ...))
  }
  home <- home_of(if (is_array(bottom_of(x))) x else STATS, length(x))
  function_for(FUN)(x, with_dim(spread(STATS, home, each), dim(x)), ...)
})

# nolint end

composite("relist", function(flesh, skeleton = attr(flesh, "skeleton")) {
  if (length(flesh) != sum(lengths(parameter_leaves(skeleton)))) {
    stop_argument("`flesh` must have as many elements as `skeleton`.")
  }
  in_form(flesh, parameter_form(skeleton))
}, applies = function(arguments) is_tracked(arguments[["flesh"]] %||% arguments[[1]]))

composite("range", function(..., na.rm = FALSE, finite = FALSE) {
  x <- if (finite) ifelse(is.finite(c(...)), c(...), NA) else c(...)
  c(min(x, na.rm = na.rm || finite), max(x, na.rm = na.rm || finite))
})

composite("median", function(x, na.rm = FALSE, ...) {
  present <- sort(with_dim(x))
  n <- length(present)
  if (n == 0 || !na.rm && n < length(x)) NA_real_ else mean(present[unique(c(n + 1, n + 2) %/% 2)])
})

composite("weighted.mean", function(x, w, ..., na.rm = FALSE) {
  if (missing(w)) {
    return(mean(x, na.rm = na.rm))
  }
  if (length(w) != length(x)) {
    stop_argument("'x' and 'w' must have the same length")
  }
  w <- if (na.rm) chained(w, !is.na(x)) else w
  sum(chained(with_dim(x), with_dim(w))) / sum(w)
})

composite("norm", function(x, type = "O") {
  switch(toupper(substr(type[1], 1, 1)),
    O = ,
    "1" = max(colSums(abs(x))),
    I = max(rowSums(abs(x))),
    M = max(abs(x)),
    E = ,
    F = sqrt(sum(x^2)),
    "2" = sqrt(eigen(crossprod(x), symmetric = TRUE)$values[1]),
    stop_other_arguments()
  )
})

composite("scale", function(x, center = TRUE, scale = TRUE) {
  x <- as.matrix(x)
  center <- if (isTRUE(center)) colMeans(x, na.rm = TRUE) else if (!isFALSE(center)) center
  x <- if (is.null(center)) x else sweep(x, 2, center)
  spreads <- function() sqrt(colSums(x^2, na.rm = TRUE) / pmax(colSums(!is.na(x)) - 1, 1))
  scale <- if (isTRUE(scale)) spreads() else if (!isFALSE(scale)) scale
  x <- if (is.null(scale)) x else sweep(x, 2, scale, "/")
  structure(x, "scaled:center" = center, "scaled:scale" = scale)
})

composite("mahalanobis", function(x, center, cov, inverted = FALSE, ...) {
  x <- if (is.matrix(x)) x else with_dim(x, c(1, length(x)))
  x <- if (isFALSE(center)) x else sweep(x, 2, center)
  rowSums(x %*% (if (inverted) cov else solve(cov, ...)) * x)
})

# nolint next: object_name_linter. The name is base R's.
composite("cov2cor", function(V) {
  spreads <- with_dim(sqrt(diag(V)))
  V / paired(spreads, spreads, `*`)
})

# cov(), or with `is_scaled` cor().
moments_of <- in_verbs(function(x, y, use, method, is_scaled) {
  if (!use %in% c("everything", "all.obs") || !startsWith("pearson", method[1])) {
    stop_other_arguments()
  }
  standard <- function(z) scale(z, scale = is_scaled)
  products <- crossprod(standard(x), if (!is.null(y)) standard(y)) / (NROW(x) - 1)
  if (is.matrix(x) || is.matrix(y)) products else drop(products)
})

composite("cov", function(x, y = NULL, use = "everything", method = "pearson") {
  moments_of(x, y, use, method, FALSE)
})

composite("cor", function(x, y = NULL, use = "everything", method = "pearson") {
  moments_of(x, y, use, method, TRUE)
})

composite("var", function(x, y = NULL, na.rm = FALSE, use) {
  if (is.null(y) && !is.matrix(x) && missing(use)) {
    return(vector_variance(x, na.rm = na.rm))
  }
  cov(x, y, if (!missing(use)) use else if (na.rm) "na.or.complete" else "everything")
})
