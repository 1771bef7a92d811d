# Arith, Compare and Logic. src/array/operator.c has their types.

binary_operators <- c(
  "+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", "<=", ">", ">=", "&", "|"
)

# A method on the operator itself dispatches twice as fast as one on its group.
for (operator in binary_operators) {
  for (pair in array_pairs) {
    setMethod(operator, pair, eval(bquote(function(e1, e2) .Call(C_operator, .(operator), e1, e2))))
  }
}

# Arithmetic has no logical results.
arithmetic_type <- function(...) {
  common_type(..., 0L)
}

setMethod("-", c("cuda_array", "missing"), function(e1, e2) {
  mapped("arith::negate", arithmetic_type(e1), e1)
})
setMethod("+", c("cuda_array", "missing"), function(e1, e2) {
  mapped("same", arithmetic_type(e1), e1)
})

#' @export
`!.cuda_array` <- function(x) {
  common_type(x)
  mapped("logic::opposite", "logical", x, as = "logical")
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
