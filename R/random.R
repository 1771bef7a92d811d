#' Random draws on a device
#'
#' These take the arguments of their namesakes in stats, and follow `set.seed()`. The draws are
#' pending: they fuse with the work that uses them, so `mean(cuda_rnorm(1e10) > 3)` stores nothing.
#'
#' @section Reproducibility:
#' Each call takes one [cuda_seed()] from R's generator, whatever its length. Draw `i` depends only
#' on that seed, `i` and its own parameters. So a seed gives the same draws on every GPU, on the
#' emulator and in later versions of cudar, up to rounding, and a shorter call gives the start of a
#' longer one. Float draws are the double ones, to a float's precision. They are not the draws that
#' stats gives for that seed. Workers with their own [L'Ecuyer streams][parallel::nextRNGStream] get
#' independent draws.
#'
#' @section Methods:
#' The bits are Philox4x32-10's, and no method approximates.
#'
#' | **Distribution** | **Method** |
#' |---|---|
#' | Uniform | 52 bits, or 23 for a float; never an end of the range |
#' | Normal, log-normal | Box and Muller |
#' | Exponential | Inversion |
#' | Gamma, beta, chi-squared, t | Marsaglia and Tsang, on the log scale for small shapes |
#' | Binomial, Poisson | Inversion below a mean of 10; above, Hormann's transformed rejection |
#'
#' @section Invalid parameters:
#' As in stats, they give `NaN`, or `NA` for counts, and a warning, of class `cuda_na_warning`.
#' There is no warning for a parameter that is an array, since that would mean waiting for it.
#'
#' @param n The number of draws. Unlike in stats, a longer `n` is taken as `dim`.
#' @param min,max,mean,sd,meanlog,sdlog,rate,shape,scale,shape1,shape2,df,ncp,size,prob,lambda As in
#'   stats: R vectors or [arrays][cuda_array], which are recycled.
#' @param type `"double"` or `"float"`, or for counts `"integer"` too. Counts are integers by
#'   default, unless a parameter is so large that they might not fit; to learn that, the call waits
#'   for a parameter that is an array. If you ask for integers, one that does not fit is `NA`.
#' @param dim The extents of a matrix or array of draws, in place of `n`.
#' @return A [cuda_array], on the device of any parameter that is an array, or else the current one.
#' @seealso [cuda_sample()]; [cuda_seed()] for the same samplers inside your own kernels.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' set.seed(1)
#' cuda_rnorm(dim = c(2, 3), mean = c(0, 100))
#' 4 * sum(cuda_runif(1e5)^2 + cuda_runif(1e5)^2 < 1) / 1e5
#'
#' # A negative binomial, as a mixture
#' cuda_rpois(10, cuda_rgamma(10, shape = 2, scale = 5))
#' @export
cuda_runif <- function(n, min = 0, max = 1, type = "double", dim = NULL) {
  draw("runif", draw_extent(n, dim), type, min, max)
}

#' @rdname cuda_runif
#' @export
cuda_rnorm <- function(n, mean = 0, sd = 1, type = "double", dim = NULL) {
  draw("rnorm", draw_extent(n, dim), type, mean, sd)
}

#' @rdname cuda_runif
#' @export
cuda_rlnorm <- function(n, meanlog = 0, sdlog = 1, type = "double", dim = NULL) {
  draw("rlnorm", draw_extent(n, dim), type, meanlog, sdlog)
}

#' @rdname cuda_runif
#' @export
cuda_rexp <- function(n, rate = 1, type = "double", dim = NULL) {
  draw("rexp", draw_extent(n, dim), type, rate)
}

#' @rdname cuda_runif
#' @export
cuda_rgamma <- function(n, shape, rate = 1, scale = 1 / rate, type = "double", dim = NULL) {
  scale <- gamma_scale(rate, scale, !missing(rate), !missing(scale))
  draw("rgamma", draw_extent(n, dim), type, shape, scale)
}

#' @rdname cuda_runif
#' @export
cuda_rbeta <- function(n, shape1, shape2, ncp = 0, type = "double", dim = NULL) {
  if (missing(ncp)) {
    return(draw("rbeta", draw_extent(n, dim), type, shape1, shape2))
  }
  draw("rbeta", draw_extent(n, dim), type, shape1, shape2, ncp)
}

#' @rdname cuda_runif
#' @export
cuda_rchisq <- function(n, df, ncp = 0, type = "double", dim = NULL) {
  if (missing(ncp)) {
    return(draw("rchisq", draw_extent(n, dim), type, df))
  }
  draw("rchisq", draw_extent(n, dim), type, df, ncp)
}

#' @rdname cuda_runif
#' @export
cuda_rt <- function(n, df, ncp = 0, type = "double", dim = NULL) {
  draw("rt", draw_extent(n, dim), type, df, ncp)
}

#' @rdname cuda_runif
#' @export
cuda_rbinom <- function(n, size, prob, type = NULL, dim = NULL) {
  draw("rbinom", draw_extent(n, dim), type %||% count_type(size, .Machine$integer.max), size, prob)
}

#' @rdname cuda_runif
#' @export
cuda_rpois <- function(n, lambda, type = NULL, dim = NULL) {
  # The largest integer is ten standard deviations above this mean.
  draw("rpois", draw_extent(n, dim), type %||% count_type(lambda, 2.147e9), lambda)
}

# `n` may be missing.
draw_extent <- function(n, dim, name = "n") {
  if (missing(n) == is.null(dim)) {
    stop_argument("Give `%s` or `dim`, and not both.", name)
  }
  if (is.null(dim)) as_extent(n, name) else as_extent(dim)
}

count_type <- function(parameter, most) {
  common_type(parameter)
  # An infinite parameter gives NA, which an integer can hold.
  if (any(parameter > most & parameter < Inf, na.rm = TRUE)) "double" else "integer"
}

# Whether each sampler's parameters are valid. NA means that they are not.
parameter_rules <- list(
  runif = function(min, max) is.finite(min) & is.finite(max) & min <= max,
  rnorm = function(mean, sd) !is.na(mean) & sd >= 0 & sd < Inf,
  rlnorm = function(meanlog, sdlog) !is.na(meanlog) & sdlog >= 0 & sdlog < Inf,
  rexp = function(rate) 1 / rate >= 0 & 1 / rate < Inf,
  rgamma = function(shape, scale) pmin(shape, scale) > 0 | sign(shape) * sign(scale) == 0,
  rbeta = function(shape1, shape2, ncp = 0) shape1 >= 0 & shape2 >= 0 & ncp >= 0 & ncp < Inf,
  rchisq = function(df, ncp) df >= 0 & if (missing(ncp)) df < Inf else ncp >= 0 & ncp < Inf,
  rt = function(df, ncp = 0) df > 0 & !is.na(ncp),
  rbinom = function(size, prob) {
    size >= 0 & size < Inf & size == floor(size) & prob >= 0 & prob <= 1
  },
  rpois = function(lambda) lambda >= 0 & lambda < Inf
)

# Of the parameters that are on the host. An array stands in as a value that suits any others.
are_valid <- function(sampler, parameters, n) {
  lengths <- vapply(parameters, length, 0)
  is_on_device <- vapply(parameters, is_array, NA)
  used <- min(n, max(1, lengths[!is_on_device]))
  stand_ins <- if (sampler == "runif") c(-1, 1) * .Machine$double.xmax else c(1, 1, 1)
  parameters[is_on_device] <- stand_ins[which(is_on_device)]
  isTRUE(all(do.call(parameter_rules[[sampler]], lapply(parameters, rep_len, used))))
}

draw <- function(sampler, extent, type, ...) {
  is_count <- sampler %in% c("rbinom", "rpois")
  type <- check_choice(type, c("double", "float", if (is_count) "integer"))
  force(extent)
  parameters <- list(...)
  common_type(...)
  first_array <- Find(is_array, parameters)
  device <- if (is.null(first_array)) cuda_device() else array_device(first_array)
  seed <- seed_operand()
  lacks_one <- extent$length > 0 && any(vapply(parameters, length, 0) == 0)
  if (lacks_one || !are_valid(sampler, parameters, extent$length)) {
    warn("NAs produced", "cuda_na_warning")
  }
  if (lacks_one) {
    return(recycled(NA, extent$length, type, extent$shape, device))
  }
  # The rejection methods need a double's digits.
  working <- if (sampler %in% c("runif", "rnorm", "rlnorm", "rexp")) type else "double"
  draws <- fused(
    paste0("random::", sampler), working, positions(extent$length, device), seed, ...,
    as = c(NA, NA, rep(working, ...length())), length = extent$length, shape = extent$shape
  )
  convert(draws, type)
}
