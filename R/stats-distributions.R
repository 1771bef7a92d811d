#' Densities, probabilities and quantiles of arrays
#'
#' `dnorm()`, `pnorm()`, `qnorm()`, `plogis()`, `qlogis()`, `dbinom()`, `dpois()` and `dgamma()`
#' take a [cuda_array] for any of their vector arguments, and fuse with the work around them.
#'
#' They have all of stats' arguments, and its values in the far tails and for `NA` and invalid
#' parameters. The result has the shape and names of the first of the longest arguments. It is float
#' if an array is float and none is double, though it is computed in double.
#'
#' Unlike stats' functions they give no warning for a `NaN`, or for a count that is not whole, since
#' that would mean waiting for the device.
#'
#' @return A `cuda_array`.
#' @seealso [stats::dnorm()] and its kin for the arguments; [cuda_seed()] for the same functions
#'   inside your own kernels.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' x <- cuda_array(precip)
#' sum(dnorm(x, mean = 35, sd = 14, log = TRUE))
#' pnorm(cuda_array(c(-50, 0, 2)), log.p = TRUE)
#' dpois(3, lambda = cuda_array(1:4))
#' @name cuda-distributions
#' @eval method_aliases(names(distribution_methods))
#' @evalNamespace sprintf("importFrom(stats,%s)", names(distribution_methods))
#' @evalNamespace sprintf("exportMethods(%s)", names(distribution_methods))
NULL

# `flags` is a named list, and `...` are the vector arguments.
distribution_values <- function(name, flags, ..., type = real_type(...)) {
  operands <- list(...)
  force(type)
  flags <- vapply(names(flags), function(name) as_stats_flag(flags[[name]], name), "")
  lengths <- vapply(operands, length, 0)
  # Only an empty first argument gives an empty result its shape.
  model <- if (min(lengths) > 0) operands[[which.max(lengths)]] else if (lengths[1] == 0) ..1
  shape <- if (is.null(model)) list() else shape_of(model)
  op <- sprintf("stats::%s<%s>", name, toString(flags))
  convert(fused(op, "double", ..., shape = shape), type)
}

# As in stats, a number will do.
as_stats_flag <- function(x, name) {
  if (!is_array(x) && is.numeric(x) && length(x) == 1) {
    x <- x != 0
  }
  if (check_flag(x, name)) "true" else "false"
}

# The scale from stats' two ways to give it.
gamma_scale <- function(rate, scale, has_rate, has_scale) {
  if (has_rate && has_scale) {
    common_type(rate, scale)
    message <- "Give `rate` or `scale`, and not both."
    if (!isTRUE(all(abs(rate * scale - 1) < 1e-15))) {
      stop_argument(message)
    }
    warn(message, "cuda_argument_warning")
  }
  if (has_scale) {
    return(scale)
  }
  common_type(rate)
  1 / if (is_array(rate)) convert(rate, "double") else rate
}

distribution_methods <- list(
  dnorm = function(x, mean = 0, sd = 1, log = FALSE) {
    distribution_values("dnorm", list(log = log), x, mean, sd)
  },
  pnorm = function(q, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE) {
    distribution_values("pnorm", list(lower.tail = lower.tail, log.p = log.p), q, mean, sd)
  },
  qnorm = function(p, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE) {
    distribution_values("qnorm", list(lower.tail = lower.tail, log.p = log.p), p, mean, sd)
  },
  plogis = function(q, location = 0, scale = 1, lower.tail = TRUE, log.p = FALSE) {
    distribution_values("plogis", list(lower.tail = lower.tail, log.p = log.p), q, location, scale)
  },
  qlogis = function(p, location = 0, scale = 1, lower.tail = TRUE, log.p = FALSE) {
    distribution_values("qlogis", list(lower.tail = lower.tail, log.p = log.p), p, location, scale)
  },
  dbinom = function(x, size, prob, log = FALSE) {
    distribution_values("dbinom", list(log = log), x, size, prob)
  },
  dpois = function(x, lambda, log = FALSE) {
    distribution_values("dpois", list(log = log), x, lambda)
  },
  dgamma = function(x, shape, rate = 1, scale = 1 / rate, log = FALSE) {
    type <- real_type(x, shape, if (missing(scale)) rate else scale)
    scale <- gamma_scale(rate, scale, !missing(rate), !missing(scale))
    distribution_values("dgamma", list(log = log), x, shape, scale, type = type)
  }
)

# A method for each choice of the arguments that are arrays, so that dispatch is never ambiguous.
invisible(lapply(names(distribution_methods), function(name) {
  method <- distribution_methods[[name]]
  vectors <- setdiff(names(formals(method)), c("log", "lower.tail", "log.p"))
  setGeneric(name, where = topenv())
  choices <- as.matrix(expand.grid(rep(list(c("ANY", "cuda_array")), length(vectors))))
  for (i in seq_len(nrow(choices))[-1]) {
    setMethod(name, unname(choices[i, ]), method, where = topenv())
  }
}))
