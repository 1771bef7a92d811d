#' Special functions of arrays
#'
#' These take a [cuda_array] for either argument, and fuse with the work around them:
#' `r operation_list("special")`. `factorial()` and `lfactorial()` stay on the device too.
#'
#' They agree with base R to about 11 digits or more, and give no warnings, since that would mean
#' waiting for the device. `choose()` is exact for whole results below 2^53. As in R 4.5, it takes
#' an `n` within `1e-9` of a whole number, or within that share of itself, as whole.
#'
#' They have a value in some places where base R gives up, such as a scaled `besselI()` of more than
#' `1e5`, a `besselK()` of more than 705 with a large order, and `psigamma()` of a negative number
#' with a `deriv` above 5. An unscaled Bessel function loses a digit for each tenfold rise of its
#' order past `1e4`.
#'
#' @return A `cuda_array`, with the attributes of the first of the longest arguments. It is float if
#'   an array is float and none is double, though it is computed in double.
#' @seealso [base::Special], [base::Bessel] and [base::Trig] for the arguments; [cuda_seed()] for
#'   the same functions inside your own kernels.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' # A Matern correlation
#' d <- cuda_array(c(0.1, 1, 3))
#' nu <- 1.3
#' d^nu * besselK(d, nu) / (2^(nu - 1) * gamma(nu))
#'
#' choose(50, cuda_array(0:5))
#' @name cuda-special
NULL

lapply(operations_with("special"), function(row) {
  array_mask(row$name, distribution_verb(list(row), row$arguments), arrays = row$operands)
})
