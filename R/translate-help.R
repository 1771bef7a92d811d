#' The R that runs on the device
#'
#' [cuda_sapply()] and its kin translate this much of R. Inside it, a function has the values, the
#' types and the errors that R gives it. Anything else is a `cuda_translation_error`, which quotes
#' the code and says what to write instead.
#'
#' @section Language:
#' * `if`, `for`, `while`, `repeat`, `break`, `next`, `return()`, `switch()`, `&&` and `||`.
#' * Your own functions, whether defined inside or outside, with named arguments, defaults, `...`
#'   and `missing()`. None may call itself or return a function.
#' * `stop()` and `stopifnot()`. A message may show up to four numbers, also through `paste()` and
#'   `sprintf()`.
#' * Logical, integer and double vectors and matrices, with names, and `NULL`. They have R's rules
#'   for `NA`, overflow and recycling. A variable may change its type and its length, and a length
#'   may depend on the data.
#' * Subscripts of every kind, with `[` and `[[`, and assignment to them. As in R, `x[i]` beyond the
#'   end is `NA`, and `x[[i]]` is an error.
#' * `list()` with fixed parts, for a helper that returns several things.
#' * Strings, to compare, to `switch()` on, and as subscripts. No new string can be made.
#'
#' @section Data from outside:
#' Free variables and further arguments are read at each call. They may be numbers, strings,
#' factors, vectors and matrices, in R or [on the device][cuda_array], and lists, data frames and
#' environments of those. `d[rows, ]` works on a data frame, but has no row names. Floats are read
#' as doubles, and a time series as its values. An R vector is uploaded at each call, so make a
#' large one an array.
#'
#' Costly work that is the same for all elements, such as `qt(0.975, n - 1)` or
#' `solve(crossprod(X))`, is done once, by R.
#'
#' @section Functions:
#' `r topic_list(language_topics())`
#'
#' These have their common arguments. Any other is refused, with a list of those that it takes.
#'
#' @section Differences from R:
#' * **Draws are not those of base R.** See [cuda_sapply()].
#' * There are no warnings, such as those for overflow, `NaN` and uneven recycling.
#' * The last bits of sums, of products of matrices and of functions such as `exp()` may differ.
#'   Where `NA` meets `NaN`, either may result.
#' * A helper's arguments are all worked out before the call, and most of its defaults as it starts.
#'   So one that fails is an error, even if the helper would not have read it.
#' * Values have no attributes but names, `dim` and `dimnames`, and a factor's levels. A factor
#'   can be indexed, changed, sampled, compared and used as a subscript, but not returned.
#' * A longer operand of `&&` or `||` is an error, as it is from R 4.3 on.
#'
#' @section Limits:
#' A vector has at most 2^31 - 1 elements, and so has each input. The vectors of one element may
#' take half of the device's memory, and it can factor a matrix up to order `r most_order`. Calls
#' may be nested `r most_depth` deep, if R's stack allows. Helpers are written out in place, up to
#' `r format(most_calls, big.mark = ",")` calls in all.
#'
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' tryCatch(
#'   cuda_sapply(1:3, function(n) t.test(rnorm(n + 5))$p.value),
#'   cuda_translation_error = function(e) writeLines(conditionMessage(e))
#' )
#' @name cuda-language
NULL

language_topics <- function() {
  list(
    Arithmetic = c(
      operation_names(setdiff(names(type_rules), "distribution")),
      words("factorial lfactorial pmin pmax ifelse xor isTRUE isFALSE anyNA")
    ),
    Distributions = operation_names("distribution"),
    Draws = c(masked_samplers, "rmultinom", "sample", "sample.int"),
    Vectors = words(
      "c : seq seq.int seq_len seq_along numeric double integer logical vector rep rep.int rep_len",
      "rev head tail append replace length names names<- setNames unname unlist na.omit"
    ),
    Types = c(
      names(conversions), names(type_tests),
      words("as.vector as.matrix is.matrix is.factor levels nlevels")
    ),
    Summaries = words(
      "sum prod mean min max range any all var sd cov cor median quantile IQR mad weighted.mean",
      "cumsum cumprod cummin cummax diff"
    ),
    Order = words(
      "sort order rank which which.min which.max match %in% unique duplicated anyDuplicated",
      "union intersect setdiff tabulate findInterval"
    ),
    Matrices = words(
      "matrix cbind rbind t drop dim dim<- nrow ncol NROW NCOL row col diag diag<- lower.tri",
      "upper.tri rownames colnames rownames<- colnames<- rowSums colSums rowMeans colMeans %*%",
      "crossprod tcrossprod outer %o% solve chol chol2inv backsolve forwardsolve det dimnames<-",
      "scale sweep"
    ),
    Calls = words(
      "sapply vapply replicate apply with local match.fun match.arg identity force invisible",
      "suppressWarnings"
    )
  )
}
