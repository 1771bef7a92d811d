# RCUDA's modules, and its way to compile them.

# nolint start: object_name_linter. The names are RCUDA's.

#' @rdname RCUDA
#' @export
loadModule <- function(filename) {
  if (is_ptx_lines(filename)) {
    return(cuda_module(code = filename))
  }
  bytes <- if (is.raw(filename)) filename else read_bytes(existing_file(filename))
  built <- the$nvcc_images[[checksum(as.raw(bytes))]]
  if (is.null(built) && !is.raw(filename)) {
    return(cuda_module(file = filename))
  }
  cuda_module(image = built %||% bytes)
}

setOldClass("cuda_module")

# The methods package has a function of this name, whose first two arguments these are.
array_mask(
  "getFunction",
  function(name, generic) if (is.character(name)) generic[[name]] else name[[generic]],
  test = quote(
    inherits(name, "cuda_module") || is.character(name) && inherits(generic, "cuda_module")
  ),
  first = quote(if (missing(where)) where <- topenv(parent.frame()))
)

# nolint end

#' @rdname RCUDA
#' @export
nvcc <- function(file, out = NULL, target = "ptx") {
  target <- check_choice(target, c("ptx", "cubin", "fatbin"))
  source <- existing_file(file)
  out <- check_string(out %||% paste0(tools::file_path_sans_ext(file), ".", target), "out")
  if (normalizePath(out, mustWork = FALSE) == source) {
    stop_argument("`out` would overwrite the source, %s.", quoted(file))
  }
  image <- if (is.character(cuda_device())) {
    cuda_compile(file = source)
  } else if (target == "fatbin") {
    run_nvcc(source, target, abort("A fatbin needs nvcc, which is missing.", "cuda_unavailable"))
  } else {
    tryCatch(
      cuda_compile(file = source, output = target),
      cuda_compile_error = function(e) run_nvcc(source, target, stop(e))
    )
  }
  if (is.null(quietly(c(writeBin(as.raw(image), out), TRUE)))) {
    stop_argument("Cannot write to %s. Give another `out`.", quoted(out))
  }
  # The file has no room for the kernels' types.
  the$nvcc_images[checksum(as.raw(image))] <- list(image)
  out
}

run_nvcc <- function(source, target, otherwise) {
  toolkit <- dirname(dirname(library_report("NVRTC")$path))
  programs <- c(file.path(toolkit, "bin", "nvcc"), Sys.which("nvcc"))
  program <- Find(file.exists, programs) %||% otherwise
  out <- tempfile(tmpdir = tempdir(check = TRUE))
  on.exit(unlink(out))
  arch <- paste0("-arch=sm_", device_info(cuda_device())$capability)
  arguments <- shQuote(c(paste0("-", target), arch, "-x", "cu", source, "-o", out))
  log <- suppressWarnings(system2(program, arguments, stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(log, "status"))) {
    stop_compile(as_log(log))
  }
  read_bytes(out)
}
