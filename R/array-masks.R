#' The functions that cudar masks
#'
#' R cannot choose a method for a function that is not generic. So `library(cudar)` puts these in
#' front of R's own: `r mask_list()`.
#'
#' Each has R's arguments. With no [cuda_array] among them it calls the function that it hid, which
#' may be another package's, such as Matrix's `diag()` or bit64's `order()`. That adds a few tenths
#' of a microsecond. When Matrix or bit64 is attached later, cudar moves in front of it on the
#' search path, so the order of the two does not matter.
#'
#' A mask is only about speed. `stats::var(x)`, or another package's call of it, gives the same
#' answer from a [download][cuda_download].
#'
#' @section In a package:
#' Attaching cudar gives its masks to scripts, and not to packages. Import the ones that you use
#' from cudar, and leave them out of stats:
#'
#' ```
#' import(stats, except = c(dnorm, var))
#' importFrom(cudar, dnorm, var, colSums, cuda_array)
#' ```
#'
#' They still work on ordinary objects. `import(cudar)` brings them all, and `cudar::var(x)` needs
#' no import. Methods, such as those of `+`, `sum()` and `%*%`, reach every package by themselves.
#'
#' @name cuda-masks
#' @eval paste("@aliases", paste(dispatched$masks, collapse = " "))
NULL

# For the help.
mask_list <- function() {
  names <- dispatched$masks[base::order(tolower(dispatched$masks), method = "radix")]
  toString(sprintf(ifelse(grepl("^[[:alnum:].]+$", names), "`%s()`", "`%s`"), names))
}
