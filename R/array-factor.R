# Factors whose codes are on a device, which factor() and cut() make of arrays.

factor_class <- c("cuda_factor", "factor")
setOldClass(factor_class)

# Before R 4.3 only S4 can choose our `==` beside a plain factor, so the codes keep R's mark of an
# S4 object. Later they are better without it, since R warns whenever code sets their class.
can_choose_operator <- function() {
  !is.null(baseenv()$chooseOpsMethod)
}

# With their names: an array if they are on a device, and else an R vector.
factor_codes <- function(f) {
  codes <- f
  attr(codes, "class") <- "cuda_array"
  if (is_array(codes)) {
    return(with_shape(codes, shape_of(codes)))
  }
  `attributes<-`(host_data(codes), shape_of(f))
}

# A factor with these codes and their names, and the other attributes of `f`.
with_codes <- function(f, codes) {
  kept <- attributes(f)
  kept$class <- if (is_array(codes)) factor_class else setdiff(oldClass(f), "cuda_factor")
  for (name in setdiff(names(kept), c("names", "dim", "dimnames"))) {
    attr(codes, name) <- kept[[name]]
  }
  if (is.null(the$factor_operators) && inherits(codes, "cuda_factor")) {
    add_factor_operators()
  }
  if (can_choose_operator()) asS4(codes, FALSE, complete = FALSE) else codes
}

host_factor <- function(f, bring) {
  with_codes(f, bring(factor_codes(f)))
}

# The elements of an R vector at these positions, which may be on a device.
looked_up <- function(values, at, shape = list()) {
  if (is.ordered(values)) {
    no_kernel("An ordered factor cannot be on a device.")
  }
  if (is.factor(values)) {
    return(with_codes(values, looked_up(as.integer(values), at, shape)))
  }
  if (is_array(at)) gather(values, at, shape) else `attributes<-`(values[at + 1L], shape)
}

# Each level once, and then NA.
level_values <- function(f) {
  with_codes(f, c(seq_along(levels(f)), NA))
}

# What `change` would give for each element of a factor.
relabelled <- function(f, change, shape = list()) {
  codes <- flat(factor_codes(f))
  # A code that has no level, as C code can write, must not be read beyond the levels.
  at <- ifelse(!is.na(codes) & codes >= 1L & codes <= nlevels(f), codes - 1L, nlevels(f))
  looked_up(with_argument_errors(change(level_values(f))), at, shape)
}
