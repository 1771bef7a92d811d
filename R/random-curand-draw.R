#' Draw from a cuRAND generator
#'
#' Each call moves the [generator][curand_generator] on. Any count works: where cuRAND makes normals
#' only in pairs, an odd count draws one more and drops it.
#'
#' These are cuRAND's own methods. A uniform may be 1, though never 0, and Poisson draws for a large
#' `lambda` are approximate. [cuda_runif()] and [cuda_rpois()] have neither trait.
#'
#' @param gen A generator.
#' @param n The number of draws, or the extents of a matrix or array of them. For a quasi-random
#'   generator, the number of points.
#' @param mean,sd,meanlog,sdlog One number each, as in [stats::rnorm()] and [stats::rlnorm()].
#' @param lambda One mean, above 0 and at most 400000.
#' @param type `"double"` or `"float"`.
#' @param raw Whether to give the bytes of each number, lowest first, along an extra first
#'   dimension. That keeps all 64 bits on the host, where numbers are doubles.
#' @return A [cuda_array] on the generator's device, or from a host generator an R vector.
#'   Quasi-random draws are a matrix with a row for each point and a column for each dimension.
#'   `curand_poisson()` gives integers. `curand_bits()` gives `"uint32"`, or `"uint64"` from the
#'   64-bit Sobol generators.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' gen <- curand_generator("philox", seed = 1)
#' curand_normal(gen, c(2, 3))
#' curand_lognormal(gen, 3, type = "float")
#' curand_bits(gen, 2)
#' @export
curand_uniform <- function(gen, n, type = "double") {
  curand_draw(gen, n, "uniform", check_real_type(type))
}

#' @rdname curand_uniform
#' @export
curand_normal <- function(gen, n, mean = 0, sd = 1, type = "double") {
  curand_draw(gen, n, "normal", check_real_type(type), check_number(mean), check_spread(sd))
}

#' @rdname curand_uniform
#' @export
curand_lognormal <- function(gen, n, meanlog = 0, sdlog = 1, type = "double") {
  type <- check_real_type(type)
  curand_draw(gen, n, "lognormal", type, check_number(meanlog), check_spread(sdlog))
}

#' @rdname curand_uniform
#' @export
curand_poisson <- function(gen, n, lambda) {
  curand_draw(gen, n, "poisson", "integer", check_number(lambda))
}

#' @rdname curand_uniform
#' @export
curand_bits <- function(gen, n, raw = FALSE) {
  curand_draw(gen, n, "bits", if (check_flag(raw)) "raw" else "uint32")
}

check_real_type <- function(type) {
  check_choice(type, c("double", "float"))
}

check_spread <- function(x, name = deparse(substitute(x))) {
  if (check_number(x, name) < 0) {
    stop_argument("`%s` must not be negative, and is %s.", name, describe(x))
  }
  as.double(x)
}

curand_distributions <- c("bits", "uniform", "normal", "lognormal", "poisson")

curand_draw <- function(gen, n, distribution, type, location = 0, scale = 1) {
  info <- .Call(C_generator_info, gen)
  if (info$dimensions > 0) {
    n <- c(check_whole(n, most = .Machine$integer.max), info$dimensions)
  }
  extent <- as_extent(n, "n")
  if (type == "raw") {
    is_wide <- endsWith(names(cuda_enum("curandRngType", info$type)), "SOBOL64")
    extent$shape <- as_extent(c(if (is_wide) 8 else 4, n), "n")$shape
  }
  kind <- match(distribution, curand_distributions)
  .Call(C_generator_draw, gen, kind, type, extent$length, c(location, scale), extent$shape)
}

# C calls this.
warn_bits_rounded <- function() {
  warn(
    "Integers above 2^53 were rounded to doubles. `raw = TRUE` keeps every bit.",
    "cuda_rounding_warning"
  )
}
