#' The emulator: kernels without a GPU
#'
#' `cuda_set_device("emulator")`, or the variable `CUDAR_DEVICE=emulator`, runs all of cudar on the
#' CPU. It is never chosen for you. It needs R's own C++ compiler and nothing from NVIDIA, and it is
#' for correctness, not speed.
#'
#' It runs your CUDA source itself, with 3-D grids and blocks, static and dynamic shared memory,
#' barriers, warp shuffles and votes, atomics, vector types, CUDA's math functions, `__device__` and
#' `__constant__` variables, templates, `printf` and `assert`. Graphs work, and so does
#' [cuda_link()] on what [cuda_compile()] has built here. Code can test for it with
#' `#ifdef __CUDAR_EMULATOR__`. It has an H100's launch limits, and 4 GiB of memory unless the
#' variable `CUDAR_EMULATOR_MEMORY` gives another number of bytes.
#'
#' Linear algebra goes to R's BLAS and LAPACK. Generators go to cuRAND's host generators; without
#' that library there is Philox alone.
#'
#' @section Debugging:
#' These faults raise a condition that names the kernel, the block and the thread. None is fatal.
#'
#' | **Fault** | **Class** |
#' |---|---|
#' | Access through `NULL`, or past an array's end | `CUDA_ERROR_ILLEGAL_ADDRESS` |
#' | A failed `assert` | `CUDA_ERROR_ASSERT` |
#' | A barrier or warp function that can never complete | `CUDA_ERROR_LAUNCH_TIMEOUT` |
#' | `__trap()`, or an integer divided by zero | `CUDA_ERROR_LAUNCH_FAILED` |
#'
#' Fresh arrays and dynamic shared memory hold poison, which reads as `NaN` or as a huge integer. So
#' do the 16 bytes before an array and up to 15 after it: a write there is caught, and a read gives
#' poison. Ctrl-C stops a kernel.
#'
#' @section Limits:
#' * PTX, cubin, fatbin and inline assembly raise `CUDA_ERROR_NOT_SUPPORTED`.
#' * The toolkit's headers, such as `cuda_fp16.h` and CUB, are not available. Of
#'   `cooperative_groups.h` there are the grid, the block and tiles of a warp. One block is resident
#'   at a time, so a cooperative launch has one block.
#' * Threads take turns, and give way only at a barrier or a warp function. So data races do not
#'   show, and a thread that spins until another sets a flag spins for ever.
#' * Static `__shared__` arrays are neither poisoned, guarded nor counted against the limit. A write
#'   far from any array can damage R, as in any C code.
#' * It accepts some code that a GPU refuses: a function with no `__device__`, a misaligned access,
#'   or a block past the `__launch_bounds__` of a template.
#' * A plain cast of a float that is out of an integer's range gives the CPU's answer.
#' * Of NVRTC's options it heeds `-D`, `-U`, `-I`, `--pre-include`, `--std` and `-rdc`.
#'
#' @section Testing a package's kernels:
#' Put this in `tests/testthat/setup.R`, and the tests run wherever `R CMD check` does:
#'
#' ```r
#' if (!cudar::cuda_available()) cudar::cuda_set_device("emulator")
#' ```
#'
#' Where NVRTC is installed, `cuda_compile(code, arch = "sm_80")` shows that a GPU's compiler takes
#' the code too.
#'
#' @examples
#' with_cuda_device("emulator", {
#'   fill <- cuda_kernel("__global__ void fill(double *x) { x[threadIdx.x] = 1; }")
#'   tryCatch(fill(numeric(4), .block = 8), CUDA_ERROR_ILLEGAL_ADDRESS = conditionMessage)
#' })
#' @name emulator
NULL

# The same as IMAGE_HEADER in src/emulator/module.c.
emulator_image_header <- "cudar emulator image "

# For relocatable code, which must be linked.
emulator_piece_header <- "cudar emulator piece "

# The length of the header line.
emulator_offset <- function(bytes) {
  match(as.raw(10), utils::head(bytes, 40))
}

# The loader trusts the size in the header, so only padding may follow that many bytes.
emulator_extent <- function(bytes) {
  line_end <- emulator_offset(bytes)
  digits <- bytes[seq_len(max(line_end - 1, 0, na.rm = TRUE))]
  digits <- digits[-seq_len(nchar(emulator_image_header))]
  if (length(digits) == 0 || !all(digits %in% charToRaw("0123456789"))) {
    return(Inf)
  }
  end <- line_end + as.numeric(rawToChar(digits))
  if (all(bytes[seq_along(bytes) > end] == 0)) end else Inf
}

with_emulator_header <- function(bytes, header) {
  c(charToRaw(sprintf("%s%.0f\n", header, length(bytes))), bytes)
}

# The command and its first arguments.
emulator_compiler <- function() {
  remember("cxx", {
    config <- function(name) {
      r <- file.path(R.home("bin"), "R")
      suppressWarnings(system2(r, c("CMD", "config", name), stdout = TRUE, stderr = FALSE))
    }
    command <- scan(text = c(config("CXX17"), ""), what = "", quiet = TRUE)
    if (length(command) == 0 || !nzchar(Sys.which(command[1]))) {
      abort("The emulator needs make and a C++17 compiler, as R packages do.", "cuda_unavailable")
    }
    command
  })
}

emulator_builder <- function(output) {
  if (!is.null(output) && output != "cubin") {
    stop_unsupported("The emulator makes no PTX or LTO-IR. Name an `arch`, such as \"sm_90\".")
  }
  prelude <- remember("prelude", {
    files <- list.files(package_path("emulator"), full.names = TRUE, recursive = TRUE)
    checksum(unlist(lapply(files, read_bytes)))
  })
  list(key = list(emulator_compiler(), R.version$platform, prelude), run = emulator_compile)
}

# Returns the compiler's output. It knows the source by its temporary path, which `relabel` mends.
run_compiler <- function(arguments, relabel, refuse = stop_compile) {
  command <- emulator_compiler()
  output <- suppressWarnings(
    system2(command[1], shQuote(c(command[-1], arguments)), stdout = TRUE, stderr = TRUE)
  )
  log <- relabel(as_log(output))
  if (!is.null(attr(output, "status"))) {
    refuse(log)
  }
  log
}

emulator_compile <- function(source, folders) {
  folder <- tempfile("build", tempdir(check = TRUE))
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  paths <- file.path(folder, c(basename(source_label(source)), "expanded.cpp", "module.so"))
  relabel <- function(text) gsub(paths[1], source_label(source), text, fixed = TRUE)
  writeLines(source$code, paths[1], useBytes = TRUE)

  options <- source$options
  common <- c(
    "-std=c++17", if (any(grepl("^--?std[= ]c\\+\\+20$", options))) "-std=c++20", "-nostdinc", "-w",
    "-fno-diagnostics-color", "-x", "c++"
  )
  run_compiler(relabel = relabel, c(
    common, "-E", "-D__CUDACC__", "-D__CUDACC_RTC__", "-D__CUDA_ARCH__=900", "-D__CUDAR_EMULATOR__",
    grep("^-[DU]", options, value = TRUE),
    sprintf("-I%s", c(folders, package_path("emulator", "include"))),
    sprintf("--include=%s", option_values(options, "--pre-include=")), paths[1], "-o", paths[2]
  ))
  translated <- translate_for_emulator(as_log(readLines(paths[2])), source$names)
  writeLines(translated$code, paths[2], useBytes = TRUE)
  is_piece <- any(grepl(relocatable_option, options))
  log <- run_compiler(relabel = relabel, c(
    common, emulator_flags(), grep("^-DNDEBUG", options, value = TRUE),
    sprintf("-fmacro-prefix-map=%s/=", folder), "-include", package_path("emulator", "prelude.h"),
    paths[2], "-o", paths[3], if (is_piece) "-c" else emulator_link_flags()
  ))

  bytes <- read_bytes(paths[3])
  symbols <- signature_symbols(bytes, length(translated$kernels) + length(translated$variables))
  new_image(
    with_emulator_header(bytes, if (is_piece) emulator_piece_header else emulator_image_header),
    "emulator",
    kernels = name_parameters(emulated_kernels(symbols, translated$kernels), source$code),
    variables = emulated_variables(symbols, translated$variables), log = log
  )
}

relocatable_option <- "^--?(dc|device-c|(rdc|relocatable-device-code)[= ]true)$"

# `inputs` are relocatable images. Returns list(image, log).
emulator_link <- function(inputs) {
  folder <- tempfile("link", tempdir(check = TRUE))
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  paths <- file.path(folder, sprintf("input%d.o", seq_along(inputs)))
  Map(function(x, path) writeBin(as.raw(x)[-seq_len(emulator_offset(x))], path), inputs, paths)
  output <- file.path(folder, "module.so")
  log <- run_compiler(
    c(paths, "-o", output, emulator_link_flags()),
    relabel = function(text) gsub(paste0(folder, "/"), "", text, fixed = TRUE),
    refuse = function(log) stop_link(log, cuda_enum("CUresult", "CUDA_ERROR_INVALID_IMAGE"))
  )
  list(image = with_emulator_header(read_bytes(output), emulator_image_header), log = log)
}

# As on a GPU, integers wrap and a null pointer is an address like any other.
emulator_flags <- function() {
  c(
    "-O1", "-pipe", "-fPIC", "-fvisibility=hidden", "-fno-exceptions", "-fno-rtti",
    "-fno-threadsafe-statics", "-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off",
    "-fno-math-errno", "-fno-delete-null-pointer-checks", "-fno-builtin-printf", "-Wno-narrowing"
  )
}

emulator_link_flags <- function() {
  c(
    "-shared",
    if (Sys.info()[["sysname"]] == "Linux") c("-nodefaultlibs", "-Wl,--no-undefined"),
    "-lm", "-lc",
    if (Sys.info()[["sysname"]] == "Linux") "-lgcc"
  )
}
