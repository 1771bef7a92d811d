# Elementwise functions.

# Those of inst/kernels/ops/special.h, which work in double.
special_functions <- c("log2", "log10", "round", "signif", "gamma", "digamma", "trigamma")

# Dispatch defines it.
utils::globalVariables(".Generic")

#' @export
Math.cuda_array <- function(x, ...) {
  if (startsWith(.Generic, "cum")) {
    return(cumulate(x, .Generic))
  }
  # For log(base = 2, x), R hands a method the two the wrong way round.
  if (!is_array(x)) {
    return(log(..1, x))
  }
  type <- arithmetic_type(x)
  if (type == "integer") {
    # Which functions keep an integer depends on the version of R.
    type <- typeof(get(.Generic, baseenv())(1L))
  }
  second <- switch(.Generic,
    log = (function(base = NULL) base)(...),
    round = (function(digits = 0, ...) digits)(...),
    signif = (function(digits = 6, ...) digits)(...)
  )
  if (is.null(second) && !.Generic %in% special_functions) {
    return(mapped(paste0("math::", .Generic), type, x, as = type))
  }
  op <- paste0("special::", .Generic)
  if (is.null(second)) {
    return(convert(mapped(op, "double", x, as = "double"), type))
  }
  common_type(second)
  convert(fused(op, "double", x, second, shape = leading_shape(x, second)), type)
}

classified <- function(op, x) {
  if (cuda_type(x) == "complex") {
    common_type(x)
  }
  mapped(op, "logical", x)
}

#' @export
is.na.cuda_array <- function(x) {
  classified("is_missing", x)
}

#' @export
is.nan.cuda_array <- function(x) {
  classified("logic::is_nan", x)
}

#' @export
is.finite.cuda_array <- function(x) {
  classified("logic::is_finite", x)
}

#' @export
is.infinite.cuda_array <- function(x) {
  classified("logic::is_infinite", x)
}
