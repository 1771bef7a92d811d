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
#' | Exponential, logistic, Cauchy, Weibull, geometric | Inversion |
#' | Gamma, beta, chi-squared, t, F | Marsaglia and Tsang, on the log scale for small shapes |
#' | Binomial, Poisson | Inversion below a mean of 10; above, Hormann's transformed rejection |
#' | Negative binomial | A Poisson whose mean is a gamma draw |
#'
#' @section Invalid parameters:
#' As in stats, they give `NaN`, or `NA` for counts, and a warning, of class `cuda_na_warning`.
#' There is no warning for a parameter that is an array, since that would mean waiting for it.
#'
#' @param n The number of draws, less any fraction. As in stats, a vector stands for its length.
#' @param min,max,mean,sd,meanlog,sdlog,rate,location,shape,scale,shape1,shape2,df,df1,df2,ncp As in
#'   stats: R vectors or [arrays][cuda_array], which are recycled.
#' @param size,prob,lambda,mu The same, for counts.
#' @param type `"double"` or `"float"`, or for counts `"integer"` too. Counts are integers by
#'   default, unless a parameter is so large that they might not fit; to learn that, the call waits
#'   for a parameter that is an array. If you ask for integers, one that does not fit is `NA`. As in
#'   stats, negative binomials with a `mu` are doubles.
#' @param dim The extents of a matrix or array of draws, in place of `n`.
#' @return A [cuda_array], on the device of any parameter that is an array, or else the current one.
#' @seealso [cuda_sample()]; [cuda-draws] for `rnorm()` and its kin with arrays; [cuda_seed()] for
#'   the same samplers inside your own kernels.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' set.seed(1)
#' cuda_rnorm(dim = c(2, 3), mean = c(0, 100))
#' 4 * mean(cuda_runif(1e5)^2 + cuda_runif(1e5)^2 < 1)
#'
#' # A beta-binomial, as a mixture
#' cuda_rbinom(10, size = 20, prob = cuda_rbeta(10, 2, 5))
#' @export
cuda_runif <- function(n, min = 0, max = 1, type = "double", dim = NULL) {
  if (missing(min) && missing(max)) {
    return(draw_standard("uniform", n, dim, type))
  }
  draw("runif", draw_extent(n, dim), type, min, max)
}

#' @rdname cuda_runif
#' @export
cuda_rnorm <- function(n, mean = 0, sd = 1, type = "double", dim = NULL) {
  if (missing(mean) && missing(sd)) {
    return(draw_standard("normal", n, dim, type))
  }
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
cuda_rlogis <- function(n, location = 0, scale = 1, type = "double", dim = NULL) {
  draw("rlogis", draw_extent(n, dim), type, location, scale)
}

#' @rdname cuda_runif
#' @export
cuda_rcauchy <- function(n, location = 0, scale = 1, type = "double", dim = NULL) {
  draw("rcauchy", draw_extent(n, dim), type, location, scale)
}

#' @rdname cuda_runif
#' @export
cuda_rweibull <- function(n, shape, scale = 1, type = "double", dim = NULL) {
  draw("rweibull", draw_extent(n, dim), type, shape, scale)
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
  # The mask of rt() has no default to hand on.
  draw("rt", draw_extent(n, dim), type, df, if (missing(ncp)) 0 else ncp)
}

#' @rdname cuda_runif
#' @export
cuda_rf <- function(n, df1, df2, ncp = 0, type = "double", dim = NULL) {
  if (missing(ncp)) {
    return(draw("rf", draw_extent(n, dim), type, df1, df2))
  }
  draw("rf", draw_extent(n, dim), type, df1, df2, ncp)
}

#' @rdname cuda_runif
#' @export
cuda_rbinom <- function(n, size, prob, type = NULL, dim = NULL) {
  draw("rbinom", draw_extent(n, dim), type %||% count_type(largest_finite(size)), size, prob)
}

#' @rdname cuda_runif
#' @export
cuda_rpois <- function(n, lambda, type = NULL, dim = NULL) {
  # The largest integer is ten standard deviations above this mean.
  draw("rpois", draw_extent(n, dim), type %||% count_type(largest_finite(lambda), 2.147e9), lambda)
}

#' @rdname cuda_runif
#' @export
cuda_rgeom <- function(n, prob, type = NULL, dim = NULL) {
  draw("rgeom", draw_extent(n, dim), type %||% count_type(most_failures(1, prob)), prob)
}

#' @rdname cuda_runif
#' @export
cuda_rnbinom <- function(n, size, prob, mu, type = NULL, dim = NULL) {
  if (missing(prob) == missing(mu)) {
    stop_argument("Give `prob` or `mu`, and not both.")
  }
  if (missing(prob)) {
    return(draw("rnbinom_mu", draw_extent(n, dim), type %||% "double", size, mu))
  }
  draw("rnbinom", draw_extent(n, dim), type %||% count_type(most_failures(size, prob)), size, prob)
}
