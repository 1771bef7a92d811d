# Compiles and links for the emulator, with R's C++ compiler.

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
