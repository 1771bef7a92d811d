#' R's own samplers with arrays
#'
#' When a parameter is a [cuda_array], these draw on its device: `r code_list(masked_samplers)`.
#' Each is then its twin, so `rnorm(n, mu)` is [`cuda_rnorm(n, mu)`][cuda_runif]. The same goes for
#' an `n` that is an array of more than one element. `sample()` and `sample.int()` draw as
#' [cuda_sample()] does when `prob` is an array.
#'
#' **These draws are the device's. `set.seed()` repeats them, but they differ from the draws that
#' stats or base R gives for that seed.** For those, pass `mu[]`, or call `stats::rnorm()`.
#'
#' With no such array the draws are R's own. So `sample(x)` shuffles an array `x` just as it would a
#' vector, and the elements stay on the device. With an `ncp`, an array as the last shape or
#' degrees of freedom of `rt()`, `rf()` or `rbeta()` does not count, and is downloaded.
#'
#' @return A `cuda_array`. `sample()` gives the elements with their names and class. They come to R
#'   if there is one draw, or if `x` is an R object that no array can hold, such as strings, a
#'   factor or a list.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' set.seed(1)
#' mu <- cuda_array(c(1, 10, 100))
#' rnorm(3, mu)
#' rpois(6, mu)
#' sample(c("low", "middle", "high"), 2, prob = mu)
#' @name cuda-draws
NULL

masked_samplers <- c(
  "runif", "rnorm", "rlnorm", "rexp", "rlogis", "rcauchy", "rweibull", "rgamma", "rbeta", "rchisq",
  "rt", "rf", "rbinom", "rpois", "rgeom", "rnbinom"
)

# With an `ncp`, stats evaluates these after its first draws. To look sooner could change the order.
evaluated_late <- c(rt = "df", rf = "df2", rbeta = "shape2")

lapply(masked_samplers, function(name) {
  formals <- formals(r_function(name))
  # One number is a count, wherever it is.
  is_many <- bquote(.(array_test("n", formals)) && length(n) > 1)
  has_array <- array_test(names(formals)[-1], formals)
  if (name %in% names(evaluated_late)) {
    has_early <- array_test(setdiff(names(formals)[-1], evaluated_late[[name]]), formals)
    has_array <- bquote(if (missing(ncp)) .(has_array) else .(has_early))
  }
  array_mask(name, get(paste0("cuda_", name)), test = call("||", is_many, has_array))
})

# Base R cuts the fraction off `n`, and takes a number or a string for `replace`.
weighted_subscripts <- function(n, size, replace, prob) {
  n <- check_whole(check_count(n), least = 1, name = "n")
  replace <- if (is.atomic(replace)) as.logical(replace) else replace
  drawn <- cuda_sample(n, size, replace, prob)
  if (length(drawn) == 1) cuda_collect(drawn) else drawn
}

weighted_elements <- function(x, size, replace, prob) {
  if (length(x) == 1 && stands_for_range(cuda_collect(x))) {
    return(weighted_subscripts(cuda_collect(x), size, replace, prob))
  }
  if (length(x) == 0) {
    stop_argument("`x` has no elements to draw.")
  }
  drawn <- weighted_subscripts(length(x), size, replace, prob)
  fits_array <- is_array(x) || is.atomic(x) && !is.character(x) && !is.object(x)
  if (!fits_array || !is_array(drawn)) {
    return(with_argument_errors(x[cuda_collect(drawn)]))
  }
  on_device(x, array_device(drawn))[drawn]
}

# These arguments may draw too, so they are evaluated before `prob`, as R's function has it.
before_weights <- function(population) {
  bquote(if (!missing(prob)) list(.(as.name(population)), if (!missing(size)) size, replace))
}

array_mask("sample", weighted_elements, arrays = "prob", first = before_weights("x"))
array_mask("sample.int", weighted_subscripts, arrays = "prob", first = before_weights("n"))
