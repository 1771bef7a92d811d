# A factor is a local of its codes, whose `levels` is the source of their labels. What picks
# elements keeps that. A subscript and as.integer() take the codes, and all else the labels.

factor_local <- function(symbol, hint) {
  codes <- input_local(add_source(call("as.integer", symbol)), hint)
  c(reshaped(codes), list(levels = add_source(call("levels", symbol))))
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

factor_strings <- function(x) {
  levels <- input_elements(x$levels, source_value(x$levels), "levels", may_be_fixed = FALSE)
  at <- from_subscripts(as_codes(x))
  shaped_like(gathered_local(levels, at), x)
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
