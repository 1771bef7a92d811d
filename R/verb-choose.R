# Choices between elements: ifelse(), pmin() and pmax().

# `unknown` is for where `test` is NA.
choose_by <- function(test, yes, no, unknown = NA, type = common_type(yes, no)) {
  fused(
    "logic::choose", type, test, yes, no, unknown,
    as = c("logical", type, type, type), length = length(test), shape = shape_of(test)
  )
}

# Base R evaluates `yes` and `no` only if it needs them, so they are looked at only then.
#' @rdname cuda-verbs
#' @usage NULL
#' @export
ifelse <- function(test, yes, no) {
  if (is_array(test)) {
    return(choose_by(test, yes, no))
  }
  base::ifelse(
    test,
    if (is_array(yes)) return(choose_by(test, yes, no)) else yes,
    if (is_array(no)) return(choose_by(test, yes, no)) else no
  )
}

has_array <- function(...) {
  for (x in list(...)) {
    if (is_array(x)) {
      return(TRUE)
    }
  }
  FALSE
}

parallel_extreme <- function(op, na.rm, ...) {
  type <- arithmetic_type(...)
  device <- device_of(...)
  sizes <- lengths(list(...))
  n <- if (all(sizes > 0)) max(sizes) else 0
  if (n > 0 && any(n %% sizes != 0)) {
    warn_recycling("an argument will be fractionally recycled")
  }
  step <- function(x, y) {
    fused(op, type, x, y, check_flag(na.rm), as = c(type, type, NA), length = n, device = device)
  }
  result <- Reduce(step, list(...))
  with_shape(result, if (sizes[1] == n) shape_of(..1) else list())
}

#' @rdname cuda-verbs
#' @usage NULL
#' @export
pmin <- function(..., na.rm = FALSE) {
  if (has_array(...)) {
    return(parallel_extreme("logic::lesser", na.rm, ...))
  }
  base::pmin(..., na.rm = na.rm)
}

#' @rdname cuda-verbs
#' @usage NULL
#' @export
pmax <- function(..., na.rm = FALSE) {
  if (has_array(...)) {
    return(parallel_extreme("logic::larger", na.rm, ...))
  }
  base::pmax(..., na.rm = na.rm)
}
