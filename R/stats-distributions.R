#' Densities, probabilities and quantiles of arrays
#'
#' These take a [cuda_array] for any of their vector arguments, and fuse with the work around them:
#' `r operation_list("distribution")`.
#'
#' They have all of stats' arguments, and its values for `NA` and invalid parameters. A call that
#' gives `ncp` runs in stats, on a [download][cuda_download].
#'
#' Values have 11 digits or more, far into both tails and at tiny and huge parameters. There stats
#' sometimes has fewer, and so the two can differ: in `qf()` near 0, in `qt()` near 1 degree of
#' freedom, and where its logs underflow. A few limits that are `NaN` in stats, such as
#' `pchisq(1, Inf)`, have their value.
#'
#' The result has the attributes of the first of the longest arguments. It is float if an array is
#' float and none is double, though it is computed in double.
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
#' 2 * pt(cuda_array(c(2, 40, 1e30)), df = 9.5, lower.tail = FALSE)
#' qnbinom(0.95, size = 2, mu = cuda_array(c(1, 10, 100)))
#' @name cuda-distributions
NULL

# `flags` is a named list, and `...` are the vector arguments.
distribution_values <- function(device, flags, ...) {
  type <- real_type(...)
  values <- .Call(C_distribution, device, flags, list(...))
  if (type == "double") values else convert(values, type)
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
  replayed(`/`, 1, if (is_array(rate)) convert(rate, "double") else rate)
}

# A function has a row for each way to give its parameters, such as by `rate` or by `scale`. The
# verb takes the first row that has all the arguments that were given. None has `ncp`.
distribution_verb <- function(rows, formals) {
  left_out <- lapply(rows, function(row) setdiff(names(formals), names(row$arguments)))
  refusal <- paste0("`", sort(unique(unlist(left_out))), "`", collapse = " with ")
  code_of <- function(row) {
    flags <- as.call(c(quote(list), sapply(row$flags, as.name)))
    as.call(c(quote(distribution_values), row$device, flags, lapply(row$operands, as.name)))
  }
  try_row <- function(k, otherwise) {
    code <- code_of(rows[[k]])
    for (name in left_out[[k]]) {
      code <- bquote(if (missing(.(as.name(name)))) .(code) else .(otherwise))
    }
    code
  }
  refuse <- call("no_kernel", paste(refusal, "is not supported for a cuda_array."))
  # Both may be given if they agree.
  if (all(c("rate", "scale") %in% names(formals))) {
    refuse <- call("{", quote(gamma_scale(rate, scale, TRUE, TRUE)), code_of(rows[[2]]))
  }
  as.function(c(formals, Reduce(try_row, seq_along(rows), refuse, right = TRUE)), topenv())
}

local({
  all_rows <- operations_with("distribution")
  for (name in unique(names(all_rows))) {
    rows <- all_rows[names(all_rows) == name]
    operands <- unique(unlist(lapply(rows, `[[`, "operands")))
    array_mask(name, distribution_verb(rows, formals(r_function(name))), arrays = operands)
  }
})
