# sapply() and replicate(), which build a large matrix of arrays on the device.

# nolint start: object_name_linter. These are base R's names.

add_mask("sapply", function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  if (missing(FUN) || !is.function(FUN)) {
    FUN <- match.fun(FUN)
  }
  results <- lapply(X, FUN, ...)
  if (USE.NAMES && is.character(X)) {
    names(results) <- names(results) %||% X
  }
  simplified(results, simplify)
})

# nolint end

add_mask("replicate", function(n, expr, simplify = "array") {
  once <- as.function(list(... = quote(expr = ), substitute(expr)), parent.frame())
  simplified(lapply(integer(n), once), simplify)
})

simplified <- function(results, simplify) {
  if (isFALSE(simplify) || length(results) == 0) {
    return(results)
  }
  keeps_dim <- simplify == "array"
  if (.Call(C_any_array, results)) {
    stacked(results, keeps_dim)
  } else {
    simplify2array(results, keeps_dim)
  }
}

stacked <- function(results, keeps_dim) {
  sizes <- unique(lengths(results))
  if (length(sizes) > 1 || sizes == 0) {
    return(results)
  }
  types <- unique(vapply(results, type_of, ""))
  are_alike <- length(types) == 1 && all(vapply(results, is_array, NA))
  can_join <- are_alike || all(types %in% number_types)
  bytes <- sum(vapply(Filter(is_array, results), array_bytes, 0))
  if (sizes == 1 || !can_join || bytes <= notice_bytes()) {
    return(simplify2array(lapply(results, host_value), keeps_dim))
  }
  first <- results[[1]]
  keeps_dim <- keeps_dim && is.array(first) && length(unique(lapply(results, dim))) == 1
  labels <- if (keeps_dim) dimnames(first) %||% vector("list", length(dim(first)))
  shape <- new_shape(
    c(if (keeps_dim) dim(first) else sizes, length(results)),
    c(labels %||% list(names(first)), list(names(results)))
  )
  with_shape(joined(unname(results)), shape)
}
