# Compiles and links for the emulator, with R's C++ compiler.

emulator_builder <- function(output) {
  if (!is.null(output) && output != "cubin") {
    stop_unsupported("The emulator makes no PTX or LTO-IR. Name an `arch`, such as \"sm_90\".")
  }
  prelude <- remember("prelude", {
    files <- list.files(package_path("emulator"), full.names = TRUE, recursive = TRUE)
    checksum(unlist(lapply(files, read_bytes)))
  })
  list(
    key = list(compiler_choice(), R.version$platform, prelude), run = emulator_compile,
    explain = explain_for_emulator
  )
}

emulator_compile <- function(source, folders) {
  is_piece <- any(grepl(relocatable_option, source$options))
  built <- emulator_build(source, folders, is_piece)
  count <- length(built$kernels)
  symbols <- signature_symbols(built$bytes, count + length(built$variables))
  header <- if (is_piece) emulator_piece_header else emulator_image_header
  described_image(
    new_image(with_emulator_header(built$bytes, header), "emulator", log = built$log),
    emulated_kernels(symbols, built$kernels),
    Map(new_variable, built$variables, symbols[seq_along(symbols) > count]),
    source, user_texts(source, folders),
    function(probe) emulator_build(probe, folders, TRUE)$bytes
  )
}

# Gives the bytes of an object file if `is_piece`, and else of a shared object, with the log and the
# names in their tables.
emulator_build <- function(source, folders, is_piece) {
  folder <- new_build_folder("build")
  on.exit(unlink(folder, recursive = TRUE))
  # Apart from our files, since it may have the name of one.
  own <- file.path(folder, "source")
  in_temporary_folder(dir.create(own))
  path <- file.path(own, basename(source_label(source)))
  products <- file.path(folder, c("expanded.cpp", "module.so"))
  relabel <- function(text) gsub(path, source_label(source), text, fixed = TRUE)
  write_build_text(c(source$code, "", sprintf("%s %s;", template_mark, source$names)), path)

  options <- source$options
  standard <- if (any(grepl("^--?std[= ]c\\+\\+20$", options))) "-std=c++20"
  common <- c(emulator_language, standard, "-x", "c++")
  run_compiler(relabel = relabel, c(
    common, "-E", paste0("-D", emulator_macros), grep("^-[DU]", options, value = TRUE),
    sprintf("-I%s", c(folders, package_path("emulator", "include"))),
    sprintf("--include=%s", option_values(options, "--pre-include=")), path, "-o", products[1]
  ))
  translated <- translate_for_emulator(bytes_text(read_bytes(products[1])), source$names)
  write_build_text(translated$code, products[1])
  no_asserts <- grep("^-DNDEBUG", options, value = TRUE)
  prelude <- if (length(c(standard, no_asserts)) == 0) precompiled_prelude()
  log <- run_compiler(relabel = relabel, c(
    common, emulator_flags(), no_asserts, sprintf("-fmacro-prefix-map=%s/=", own),
    "-include", prelude %||% package_path("emulator", "prelude.h"),
    products[1], "-o", products[2], if (is_piece) "-c" else emulator_link_flags()
  ))
  c(list(bytes = read_bytes(products[2]), log = log), translated[names(translated) != "code"])
}

# Parsing the prelude is a third of a small build. Precompiling it costs as much as three parses, so
# a process does that for its fourth build. Returns the header to include instead, or NULL.
precompiled_prelude <- function() {
  the$emulator_builds <- (the$emulator_builds %||% 0) + 1
  if (the$emulator_builds == 4) {
    the$precompiled_prelude <- quietly(precompile_prelude())
  }
  header <- the$precompiled_prelude
  if (!is.null(header) && all(file.exists(paste0(header, c("", ".gch"))))) header
}

# The compiler looks for the precompiled form beside a header, and ours may be read-only.
precompile_prelude <- function() {
  folder <- new_build_folder("prelude")
  on.exit(unlink(folder, recursive = TRUE))
  header <- file.path(folder, "precompiled.h")
  write_build_text(sprintf("#include \"%s\"", package_path("emulator", "prelude.h")), header)
  output <- paste0(header, ".gch")
  run_compiler(c(emulator_language, emulator_flags(), "-x", "c++-header", header, "-o", output))
  on.exit()
  header
}

emulator_macros <- c(
  "__CUDAR_EMULATOR__", "__CUDACC__", "__CUDACC_RTC__", "__CUDA_ARCH__=900",
  "__CUDACC_VER_MAJOR__=13", "__CUDACC_VER_MINOR__=0", "CUDART_VERSION=13000"
)

emulator_language <- c("-std=c++17", "-nostdinc", "-w", "-fno-diagnostics-color")

relocatable_option <- "^--?(dc|device-c|(rdc|relocatable-device-code)[= ]true)$"

# `inputs` are relocatable images. Returns list(image, log).
emulator_link <- function(inputs) {
  folder <- new_build_folder("link")
  on.exit(unlink(folder, recursive = TRUE))
  paths <- file.path(folder, sprintf("input%d.o", seq_along(inputs)))
  Map(write_build_file, lapply(inputs, function(x) as.raw(x)[-seq_len(emulator_offset(x))]), paths)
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
