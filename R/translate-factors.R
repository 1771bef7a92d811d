# A factor is a local of its codes, whose `levels` is the source of their labels. What picks or
# replaces elements keeps that. A subscript takes the codes, a comparison the labels, and most other
# functions neither.

factor_local <- function(symbol, hint) {
  codes <- input_local(add_source(call("as.integer", symbol)), hint)
  c(reshaped(codes), list(levels = levels_source(call("levels", symbol))))
}

# Factors with the same levels share one source, and so can meet.
levels_source <- function(code) {
  symbol <- add_source(code)
  is_same <- function(other) identical(source_value(other), source_value(symbol))
  shared <- Find(is_same, tr$levels) %||% symbol
  tr$levels <- unique(c(tr$levels, shared))
  add_source(call("identical", shared, symbol))
  shared
}

# Like as_vector_local(), but a factor stays one.
as_items <- function(x) {
  if (x$kind == "host" && is.factor(source_value(x$host))) {
    return(factor_local(x$host, x$hint))
  }
  if (x$kind != "vector") refuse_kind(x) else x
}

as_codes <- function(x) {
  x <- as_items(x)
  x$levels <- NULL
  x
}

as_labels <- function(x) {
  x <- as_items(x)
  if (is.null(x$levels)) {
    return(x)
  }
  levels <- input_elements(x$levels, source_value(x$levels), "levels", may_be_fixed = FALSE)
  shaped_like(gathered_local(levels, from_subscripts(as_codes(x))), x)
}

# What `x[...] <- value` puts in `x`.
as_replacement <- function(value, x) {
  if (is.null(x$levels)) {
    return(as_vector_local(value))
  }
  is_na <- identical(value$known[[1]], NA)
  if (is_na || identical(as_items(value)$levels, x$levels)) {
    return(as_codes(value))
  }
  labels <- as_labels(compared_with_factor(value, x))
  call_builtin("match", labels, input_local(x$levels, "levels"))
}

# R compares a factor's labels with a number's digits.
compared_with_factor <- function(x, other) {
  is_factor <- !is.null(as_items(other)$levels)
  if (is_factor && is.numeric(x$known[[1]])) constant_local(as.character(x$known[[1]])) else x
}

builtin("levels", function(x) {
  levels <- as_items(x)$levels
  if (is.null(levels)) constant_local(NULL) else input_local(levels, "levels")
})

builtin("nlevels", function(x) call_builtin("length", call_builtin("levels", x)))

builtin("is.factor", function(x) constant_local(!is.null(x$levels)))
