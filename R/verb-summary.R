# Full reductions, which give ordinary R values.

# The sum, the mean and the count.
total <- function(x, na.rm = FALSE) {
  .Call(C_reduce, x, "reduce<total>", na.rm)
}

# The least and the greatest, which are Inf and -Inf if there are none.
extremes <- function(x, na.rm = FALSE) {
  .Call(C_reduce, x, "reduce<extremes>", na.rm)[1:2]
}

is_whole_type <- function(type) {
  type == "integer" || type == "logical"
}

# A few R values that base R's function of this name treats as it would treat all of `x`.
summary_stand_in <- function(x, generic, na.rm, finite) {
  is_whole <- is_whole_type(common_type(x))
  if (generic == "prod") {
    return(.Call(C_reduce, x, "reduce<product>", na.rm)[1])
  }
  if (generic == "sum") {
    return(.Call(C_reduce_sum, x, na.rm))
  }
  if (generic == "any" || generic == "all") {
    # As 0, 1 and 2 for FALSE, NA and TRUE.
    ranks <- fused("logic::choose", "integer", x, 2L, 0L, 1L, as = c("logical", NA, NA, NA))
    return(if (length(x) > 0) c(FALSE, NA, TRUE)[extremes(ranks) + 1])
  }
  found <- extremes(if (finite) ifelse(is.finite(x), x, NA) else x, na.rm || finite)
  found <- if (isTRUE(found[1] > found[2])) numeric() else found
  if (is_whole) as.integer(found) else found
}

summarize <- function(..., na.rm = FALSE, .Generic) { # nolint: object_name_linter.
  check_flag(na.rm)
  parts <- list(...)
  if (any(vapply(parts, is.character, NA))) {
    no_kernel("Strings are compared on the host.")
  }
  finite <- .Generic == "range" && isTRUE(parts[["finite"]])
  are_arrays <- vapply(parts, is_array, NA)
  parts[are_arrays] <- lapply(parts[are_arrays], summary_stand_in, .Generic, na.rm, finite)
  with_argument_errors(do.call(.Generic, c(parts, na.rm = na.rm), quote = TRUE, envir = baseenv()))
}

array_method("Summary", summarize)

# The hottest of them goes straight to C.
add_method("sum", alist(... = , na.rm = FALSE), quote(
  if (...length() == 1) {
    .Call(C_reduce_sum, ..1, na.rm)
  } else {
    if (has_array(...)) summarize(..., na.rm = na.rm, .Generic = "sum") else on_host()
  }
))
