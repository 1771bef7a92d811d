#' Compile CUDA source
#'
#' Compiles with NVRTC, through a [cache][cuda_cache_info]. With a named `arch` it needs no GPU. To
#' compile and run in one step, use [cuda_kernel()].
#'
#' Device code has CUDA's math functions, `printf` and `assert` built in. It can include the
#' toolkit's headers, and small versions of `<math.h>`, `<stdint.h>`, `<float.h>`, `<limits.h>` and
#' `<stdio.h>`.
#'
#' @param code CUDA C++ source, as a string or as lines.
#' @param file A file of source in UTF-8, instead of `code`. Its folder is searched for headers.
#' @param arch An architecture such as `"sm_90"`. The default is that of the current device.
#' @param options NVRTC's own options, such as `"--use_fast_math"` or `"-rdc=true"`, one to a
#'   string. The latter makes relocatable code, for [cuda_link()]. A standard older than C++14 is
#'   compiled as C++14.
#' @param output `"cubin"` for machine code, `"ptx"` for portable assembly, or `"ltoir"` for
#'   link-time optimization.
#' @param name Templates to instantiate, such as `"scale<float>"`.
#' @param include Folders to search for headers.
#' @param define Macros, as a named list or vector such as `list(TILE = 32)`. A whole number is an
#'   integer in C, so give a string such as `"2.0"` for a double.
#' @return A `cuda_image`: a raw vector that also knows its kernels' signatures. Load it with
#'   [cuda_module()]. `as.raw()` gives the bytes for [writeBin()], `as.character()` the text of PTX,
#'   and `attr(image, "log")` the compiler's warnings. A compiler error is a `cuda_compile_error`.
#' @examples
#' code <- "__global__ void fill(double *x) { x[threadIdx.x] = VALUE; }"
#' tryCatch(
#'   cuda_compile(code, arch = "sm_80", output = "ptx", define = list(VALUE = 1.5)),
#'   cuda_unavailable = function(e) message("NVRTC is not installed.")
#' )
#' @export
cuda_compile <- function(code = NULL, file = NULL, arch = NULL, options = NULL,
                         output = c("cubin", "ptx", "ltoir"), name = NULL, include = NULL,
                         define = NULL) {
  output <- check_choice(output, c("cubin", "ptx", "ltoir"))
  source <- new_source(code, file, options, name, include, define)
  compiler <- if (is.null(arch)) device_compiler(cuda_device(), output) else nvrtc(arch, output)
  compile_source(source, compiler)
}

# A compiler is list(key, system_folders, run), and perhaps `start`, which works in the background.
# The key is all about it that affects a result.
device_compiler <- function(device, output = NULL) {
  if (is.character(device)) emulator_builder(output) else nvrtc_for_device(device, output)
}

compile_source <- function(source, compiler) {
  started_compile(source, compiler, at_once = FALSE)()
}

# Gives a function that gives the image.
started_compile <- function(source, compiler, at_once = TRUE) {
  folders <- c(
    option_values(source$options, "-I"), package_path("include"), compiler$system_folders,
    package_path("include", "standard")
  )
  headers <- included_headers(source, folders, compiler$system_folders)
  version <- getNamespaceVersion("cudar")
  # Where the package is installed makes no difference.
  names(headers) <- if (length(headers) > 0) {
    sub(normalizePath(package_path()), "", names(headers), fixed = TRUE)
  }
  key <- if (!is.null(headers)) list(version, compiler$key, source, headers)
  starts <- at_once && !is.null(compiler$start) && !file.exists(cache_path(key))
  finish <- if (starts) compiler$start(source, folders)
  function() {
    cached(key, profiled_compile(if (starts) finish() else compiler$run(source, folders), source))
  }
}

stop_compile <- function(log, status = "NVRTC_ERROR_COMPILATION", routine = NULL, hint = NULL) {
  lines <- strsplit(trimws(log), "\n", fixed = TRUE)[[1]]
  # Warnings can come first, and bury the error.
  first_error <- c(grep("\\berror\\b|undefined reference", lines), 1)[1]
  lines <- lines[seq_along(lines) >= first_error]
  if (length(lines) > 20) {
    lines <- c(lines[1:20], "... The condition's `log` has the rest.")
  }
  if (grepl("\\b(M_PI|M_E|M_SQRT2|INFINITY|NAN)\\b.* (is undefined|not declared)", log)) {
    hint <- c(hint, "For constants such as M_PI and INFINITY, add #include <math.h>.")
  }
  abort(
    paste(c("The code did not compile:", strtrim(lines, 300), hint), collapse = "\n"),
    "cuda_compile_error", cuda_enum("nvrtcResult", status), routine, log
  )
}

# Compilers quote the source, and a header need not be UTF-8.
as_log <- function(text) {
  iconv(paste(text, collapse = "\n"), "UTF-8", "UTF-8", sub = "byte")
}

joined_logs <- function(...) {
  logs <- trimws(vapply(c(...), as_log, ""))
  paste(logs[nzchar(logs)], collapse = "\n")
}
