#' Sets and groups of arrays
#'
#' `match()`, `%in%`, `findInterval()`, `cut()`, `factor()`, `table()`, `tapply()`, `ave()`,
#' `split()` and their kin take [arrays][cuda_array], with base R's arguments. Labels stay in R, and
#' the codes on the device. A grouping variable may be an array, or any R vector or factor.
#'
#' `table()` gives an ordinary table. `tapply()` gives an array, and `split()` a list of arrays.
#' Names are always in R, so `tapply(x, g, mean)[g]` writes one there for each element, and
#' `ave(x, g)` is far quicker.
#'
#' `tapply()` and `ave()` do all the groups at once for the functions that `apply()`
#' [has kernels for][cuda-verbs]. They call any other function on each group's array. If there are
#' more than 1,000 groups, with under 10,000 elements each on average, they
#' [download][cuda_download] instead.
#'
#' The functions that `ecdf()` and `approxfun()` make keep their knots on the device. They answer an
#' array with an array, and R's numbers with R's numbers. `p.adjust()` has every method but
#' Hommel's.
#'
#' @section Factors:
#' `factor()`, `as.factor()` and `cut()` of an array give a factor whose codes are on the device,
#' with the class `cuda_factor` in front. `f[]` and [cuda_collect()] give the ordinary factor.
#'
#' The verbs above take it as it is. So do these: `[`, `==`, `!=`, `is.na()`, `rep()`, `unique()`,
#' `sort()`, `order()`, `levels<-`, `relevel()`, `droplevels()`, `summary()`, and `as.integer()`,
#' which gives an array. Other code, such as a model's formula, works on a download. An ordered
#' factor is always made in R. In R 4.2 a `cuda_factor` has an array's S4 mark, so R warns if code
#' sets its class.
#'
#' An ordinary factor `f` is uploaded at each use. To do that once, write
#' `factor(cuda_array(as.integer(f)), seq_len(nlevels(f)), levels(f))`.
#'
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' depth <- cuda_array(quakes$depth)
#' magnitude <- cuda_array(quakes$mag)
#' band <- cut(depth, c(0, 100, 400, 700))
#' \donttest{
#' table(band, strong = magnitude > 5)
#' tapply(magnitude, band, median)
#' sd(magnitude - ave(magnitude, band))
#' ecdf(magnitude)(c(4.5, 5.5))
#' }
#' @name cuda-groups
#' @aliases cuda_factor cuda_factor-class show,cuda_factor-method
NULL
