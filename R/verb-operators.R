# Arith, Compare and Logic, from the table of elementwise operations.

operator_rules <- c("arithmetic", "quotient", "comparison", "logic")
unary_operators <- operations_with(operator_rules, 1)

# Arithmetic has no logical results.
arithmetic_type <- function(...) {
  common_type(..., 0L)
}

unary_operator <- function(name, x) {
  if (!is_array(x)) {
    no_kernel("The operand is not on a device.")
  }
  row <- unary_operators[[name]] %||% stop_argument("`%s` needs two operands.", name)
  if (row$rule == "arithmetic") {
    # In base R, a logical that changes type keeps only its shape.
    shape <- if (cuda_type(x) == "logical") shape_of(x) else x
    return(fused(row$device, arithmetic_type(x), x, as = NA, shape = shape))
  }
  shape <- if (common_type(x) == "logical") x else shape_of(x)
  fused(row$device, "logical", x, shape = shape)
}

# These are the hottest verbs, so each goes straight to C.
lapply(operations_with(operator_rules, 2), function(row) {
  rule <- match(row$rule, operator_rules)
  binary <- bquote(.Call(C_operator, quote(.(as.name(row$device))), .(rule), e1, e2))
  unary <- call("unary_operator", row$name, quote(e1))
  add_method(row$name, row$arguments, bquote(if (missing(e2)) .(unary) else .(binary)))
})

add_method("!", alist(x = ), quote(unary_operator("!", x)))

# R tries S4 dispatch first, which is quicker when it finds a method. It also settles whose method
# runs beside a date or a data frame. Setting it up is slow, so C calls this for the first array.
prepare_for_arrays <- function() {
  if (!is.null(the$s4_operators)) {
    return()
  }
  the$s4_operators <- new.env(parent = topenv())
  for (name in names(operations_with(operator_rules, 2))) {
    method <- get(paste0(name, ".cuda_array"))
    lapply(array_pairs, setMethod, f = name, definition = method, where = the$s4_operators)
  }
  add_matrix_methods()
}

warn_recycling <- function(format, ...) {
  warn(sprintf(format, ...), "cuda_recycling_warning")
}

# Base R's rules for the shape of a result. C calls this for all but the plainest cases.
operator_shape <- function(x, y, is_arithmetic) {
  shapes <- list(shape_of(x), shape_of(y))
  lengths <- c(length(x), length(y))
  n <- if (min(lengths) == 0) 0 else max(lengths)
  dims <- lapply(shapes, `[[`, "dim")
  has_dim <- !vapply(dims, is.null, NA)
  if (all(has_dim) && !identical(unname(dims[[1]]), unname(dims[[2]]))) {
    stop_argument("non-conformable arrays: %s and %s", format_extents(x), format_extents(y))
  }
  if (n > 0 && n %% min(lengths) != 0) {
    warn_recycling("longer object length is not a multiple of shorter object length")
  }
  # A 1 x 1 matrix acts as a number, so that x / crossprod(x) works.
  has_dim <- has_dim & (lengths == n | n > 0 & !(is_arithmetic & lengths == 1))
  if (any(has_dim & lengths != n)) {
    stop_argument("dims [product %.0f] do not match the length of object [%.0f]", min(lengths), n)
  }
  first <- function(part, among) Find(Negate(is.null), lapply(shapes[among], `[[`, part))
  if (any(has_dim)) {
    new_shape(first("dim", has_dim), first("dimnames", has_dim))
  } else {
    new_shape(names = if (n == 0 || is.null(unlist(dims))) first("names", lengths == n))
  }
}
