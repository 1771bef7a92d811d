#' Bring arrays back to R
#'
#' `x[]` and `cuda_collect()` download quietly. `as.vector()`, `as.matrix()`, `as.array()`,
#' `as.double()` and their kin download too, so that `plot()` and other packages' code work. So do
#' `as.ts()`, `format()`, `hist()`, `barplot()`, `boxplot()`, `image()` and `contour()`. Above
#' `getOption("cudar.download_notice", 1e6)` bytes they all signal a message of class
#' `cuda_download` that names their caller, because that code is about to run on the CPU.
#'
#' `ts()` is not generic, and makes an empty series of an array, with no error. Write `ts(x[])`.
#'
#' Floats and unsigned integers come back as doubles, and `"int64"` as an `integer64` of the bit64
#' package. Rounding a 64-bit integer to a double gives a warning of class `cuda_rounding_warning`.
#' `bit64::as.integer64()` gives all 64 bits, of a `"uint64"` array too.
#'
#' @param x Anything. Lists are searched at every depth.
#' @return `x`, with each `cuda_array` replaced by an ordinary vector, matrix or array.
#' @aliases cuda_download
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' x <- cuda_array(c(a = 1, b = 2))
#' x[]
#' cuda_collect(list(values = x, label = "kept as it is"))
#' @export
cuda_collect <- function(x) {
  if (is_array(x)) {
    return(.Call(C_array_download, x, wants_integer64(x)))
  }
  if (typeof(x) != "list") {
    return(x)
  }
  collected <- lapply(unclass(x), cuda_collect)
  kept <- attributes(x)
  # attributes() spells out automatic row names, which as.matrix() would then keep.
  kept[["row.names"]] <- .row_names_info(x, 0L)
  attributes(collected) <- kept
  if (isS4(x)) asS4(collected) else collected
}

wants_integer64 <- function(x) {
  if (cuda_type(x) != "int64") {
    return(FALSE)
  }
  if (!requireNamespace("bit64", quietly = TRUE)) {
    stop_argument("Install the bit64 package to download an int64 array, or use as.double().")
  }
  TRUE
}

# C calls this.
warn_rounded <- function() {
  warn(
    "Integers above 2^53 were rounded to doubles. bit64::as.integer64() keeps every bit.",
    "cuda_rounding_warning"
  )
}

element_sizes <- c(
  double = 8, float = 4, integer = 4, logical = 4, raw = 1, complex = 16, int64 = 8, uint32 = 4,
  uint64 = 8
)

download_with_notice <- function(x, integer64 = wants_integer64(x)) {
  bytes <- length(x) * element_sizes[[cuda_type(x)]]
  if (bytes > check_number(getOption("cudar.download_notice", 1e6), "cudar.download_notice")) {
    signal_download(bytes)
  }
  .Call(C_array_download, x, integer64)
}

signal_download <- function(bytes) {
  frame <- user_frame()
  caller <- sys.parents()[frame]
  # This generic has a frame of its own between its method and its caller.
  if (caller > 0 && identical(sys.function(caller), as.vector)) {
    caller <- sys.parents()[caller]
  }
  call <- sys.call(if (caller > 0 && caller < frame) caller else frame)
  name <- if (is.function(call[[1]])) "A function" else paste0(deparse(call[[1]])[1], "()")
  text <- sprintf(
    "%s downloads %s, and works on it on the CPU. Use x[] to download quietly.\n",
    name, format_bytes(bytes)
  )
  message(structure(
    list(message = text, call = call, bytes = bytes),
    class = c("cuda_download", "message", "condition")
  ))
}

#' @export
as.vector.cuda_array <- function(x, mode = "any") {
  values <- download_with_notice(x)
  if (is.object(values) && mode == "any") {
    return(structure(as.vector(unclass(values)), class = "integer64"))
  }
  as.vector(values, mode)
}

#' @export
as.matrix.cuda_array <- function(x, ...) {
  as.matrix(download_with_notice(x), ...)
}

#' @export
as.array.cuda_array <- function(x, ...) {
  as.array(download_with_notice(x), ...)
}

#' @export
as.list.cuda_array <- function(x, ...) {
  as.list(download_with_notice(x), ...)
}

#' @export
as.data.frame.cuda_array <- function(x, ..., nm = deparse1(substitute(x))) {
  force(nm)
  values <- download_with_notice(x)
  # The method for arrays ignores `nm`.
  as.data.frame(if (length(dim(x)) == 1) c(values) else values, ..., nm = nm)
}

#' @exportS3Method stats::as.ts
as.ts.cuda_array <- function(x, ...) {
  stats::as.ts(download_with_notice(x), ...)
}

#' @export
as.double.cuda_array <- function(x, ...) {
  as.double(download_with_notice(x, integer64 = FALSE))
}

#' @export
as.integer.cuda_array <- function(x, ...) {
  as.integer(download_with_notice(x))
}

#' @export
as.logical.cuda_array <- function(x, ...) {
  as.logical(download_with_notice(x))
}

#' @export
as.complex.cuda_array <- function(x, ...) {
  as.complex(download_with_notice(x, integer64 = FALSE))
}

#' @export
as.raw.cuda_array <- function(x) {
  as.raw(download_with_notice(x, integer64 = FALSE))
}

#' @export
as.character.cuda_array <- function(x, ...) {
  as.character(download_with_notice(x))
}

#' @export
format.cuda_array <- function(x, ...) {
  format(download_with_notice(x), ...)
}

#' @export
xtfrm.cuda_array <- function(x) {
  xtfrm(download_with_notice(x))
}

#' @exportS3Method bit64::as.integer64
as.integer64.cuda_array <- function(x, ...) { # nolint: object_name_linter. A method of bit64's.
  bit64::as.integer64(download_with_notice(with_shape(x, list()), integer64 = TRUE))
}
