#' cuRAND's generators
#'
#' A generator gives exactly the numbers that a C program gets from the same calls to cuRAND. Use
#' one for quasi-random points, or to match such a program. For simulation, [cuda_rnorm()] and its
#' kin follow `set.seed()`, have more distributions, and need no memory.
#'
#' | **`type`** | **Seed** | **Offset** | **Dimensions** |
#' |---|---|---|---|
#' | `"philox"`, `"mrg32k3a"`, `"xorwow"` or `"pseudo_default"` | yes | yes | |
#' | `"mtgp32"`, `"mt19937"` | yes | | |
#' | `"sobol32"` or `"quasi_default"`, `"sobol64"` | | yes | yes |
#' | `"scrambled_sobol32"`, `"scrambled_sobol64"` | | yes | yes |
#'
#' A setting that the type lacks raises `CURAND_STATUS_TYPE_ERROR`, and one that is out of range
#' `CURAND_STATUS_OUT_OF_RANGE`. As in C, a new seed rewinds only the Mersenne Twisters: for the
#' others, set the offset too. On the host, `"mt19937"` takes some seconds over its first draw.
#'
#' A generator cannot be saved, cached by knitr or sent to a worker. Make it where it is used.
#'
#' @param type A name from the table, or a `curandRngType` [enum value][cuda_enum].
#' @param seed,offset A whole number from 0 to 2^64 - 1; both start at 0. R's numbers are rounded
#'   above 2^53, so to give every bit use a string of decimal or `0x` digits, an `integer64`, or 8
#'   raw bytes as from [cuda_seed()]. The offset is from the start, in points or in the
#'   generator's own steps, of which a draw may take more than one.
#' @param dimensions The number of coordinates of a quasi-random point, from 1 to 20000.
#' @param ordering `"default"`, `"best"`, `"seeded"`, `"legacy"` or `"dynamic"`, or a
#'   `curandOrdering` enum value. Not every type has every ordering, and `"dynamic"` needs a GPU.
#' @param host Whether to draw on the CPU, into ordinary R vectors. This needs the cuRAND library,
#'   but no GPU.
#' @param gen A generator.
#' @return `curand_generator()` gives a generator on the current device, or on the host. The others
#'   change it in place, and give the status invisibly.
#' @seealso [curand_uniform()] to draw from a generator.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' gen <- curand_generator("philox", seed = "0xfedcba9876543210")
#' curand_uniform(gen, 4)
#' curand_set_offset(gen, 2)
#' curand_uniform(gen, 2)
#'
#' tryCatch(
#'   curand_uniform(curand_generator("sobol32", dimensions = 2, host = TRUE), 4),
#'   cuda_unavailable = function(e) message("cuRAND is not installed.")
#' )
#' @export
curand_generator <- function(type = "philox", seed = NULL, offset = NULL, dimensions = NULL,
                             ordering = NULL, host = FALSE) {
  type <- as_curand_enum(type, "curandRngType", curand_types)
  if (!is.null(ordering)) {
    is_quasi <- startsWith(names(type), "CURAND_RNG_QUASI")
    default <- c(default = if (is_quasi) "QUASI_DEFAULT" else "PSEUDO_DEFAULT")
    ordering <- as_curand_enum(ordering, "curandOrdering", c(default, curand_orderings))
  }
  pointer <- .Call(C_generator_new, type, dimensions, ordering, check_flag(host))
  gen <- new_handle(pointer, "curand_generator")
  if (!is.null(seed)) {
    curand_set_seed(gen, seed)
  }
  if (!is.null(offset)) {
    curand_set_offset(gen, offset)
  }
  gen
}

#' @rdname curand_generator
#' @export
curand_set_seed <- function(gen, seed) {
  invisible(.Call(C_generator_set_seed, gen, seed))
}

#' @rdname curand_generator
#' @export
curand_set_offset <- function(gen, offset) {
  invisible(.Call(C_generator_set_offset, gen, offset))
}

curand_types <- c(
  philox = "PSEUDO_PHILOX4_32_10", philox4_32_10 = "PSEUDO_PHILOX4_32_10",
  xorwow = "PSEUDO_XORWOW", mrg32k3a = "PSEUDO_MRG32K3A", mtgp32 = "PSEUDO_MTGP32",
  mt19937 = "PSEUDO_MT19937", sobol32 = "QUASI_SOBOL32", sobol64 = "QUASI_SOBOL64",
  scrambled_sobol32 = "QUASI_SCRAMBLED_SOBOL32", scrambled_sobol64 = "QUASI_SCRAMBLED_SOBOL64",
  pseudo_default = "PSEUDO_DEFAULT", quasi_default = "QUASI_DEFAULT", default = "PSEUDO_DEFAULT"
)

curand_orderings <- c(
  best = "PSEUDO_BEST", seeded = "PSEUDO_SEEDED", legacy = "PSEUDO_LEGACY",
  dynamic = "PSEUDO_DYNAMIC"
)

# `short` gives the symbols' endings under their short names.
as_curand_enum <- function(x, type, short) {
  prefix <- "^CURAND_(RNG|ORDERING)_"
  if (is_string(x) && !grepl(prefix, x)) {
    if (!tolower(x) %in% c(names(short), tolower(short))) {
      stop_unknown(x, names(short), with_article(type))
    }
    x <- if (tolower(x) %in% names(short)) short[[tolower(x)]] else x
  }
  as_enum(x, type, prefix)
}

#' @export
print.curand_generator <- function(x, ...) {
  info <- tryCatch(.Call(C_generator_info, x), cuda_handle_error = function(e) NULL)
  if (is.null(info)) {
    return(NextMethod())
  }
  ending <- sub("^CURAND_RNG_", "", names(cuda_enum("curandRngType", info$type)))
  device <- handle_device(x)
  cat(
    "<curand_generator> ", c(names(curand_types)[curand_types == ending], ending)[1],
    if (info$dimensions > 1) sprintf(" in %d dimensions", info$dimensions),
    " on ", if (is.null(device)) "the host" else device_label(device), "\n",
    sep = ""
  )
  invisible(x)
}
