#' Draw from cuRAND
#'
#' @param type The generator: `"philox"`.
#' @param seed A whole number.
#' @param gen A generator.
#' @param n The number of draws, or the extents of a matrix of them.
#' @param mean,sd The normal distribution's parameters.
#' @return `curand_generator()` gives a generator on the current device, and `curand_normal()` a
#'   double [cuda_array].
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' gen <- curand_generator("philox", seed = 1)
#' curand_normal(gen, c(2, 3))
#' @export
curand_generator <- function(type = "philox", seed = 0) {
  check_choice(type, "philox")
  philox <- cuda_enum("curandRngType", "CURAND_RNG_PSEUDO_PHILOX4_32_10")
  new_handle(.Call(C_generator_new, philox, seed), "curand_generator")
}

#' @rdname curand_generator
#' @export
curand_normal <- function(gen, n, mean = 0, sd = 1) {
  extent <- as_extent(n, "n")
  draws <- .Call(C_generator_normal, gen, extent$length, check_number(mean), check_number(sd))
  with_shape(draws, extent$shape)
}
