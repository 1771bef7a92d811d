# NVRTC as a compiler. It also tells us the signature of each kernel.

nvrtc <- function(arch, output) {
  arch <- as_arch(arch)
  library <- remember("nvrtc", .Call(C_library_info, "NVRTC"))
  list(
    key = list(library, file.size(library$path), arch, output),
    system_folders = toolkit_headers(library$path),
    run = function(source, folders) nvrtc_compile(source, folders, arch, output),
    start = function(source, folders) nvrtc_start(source, folders, arch, output)
  )
}

# A GPU that is newer than NVRTC can still run PTX.
nvrtc_for_device <- function(device, output) {
  arch <- device_info(device)$capability
  known <- .Call(C_nvrtc_architectures)
  if (is.null(output) && !arch %in% known && any(known < arch)) {
    return(nvrtc(max(known[known < arch]), "ptx"))
  }
  nvrtc(arch, output %||% "cubin")
}

# The number, with any suffix: "90", "90a".
as_arch <- function(arch) {
  pattern <- "^(sm_|compute_)?([0-9]+[a-z]?)$"
  name <- if (is.numeric(arch)) sprintf("%.15g", arch) else arch
  if (!is.character(name) || length(name) != 1 || !grepl(pattern, name)) {
    stop_argument("`arch` must be an architecture such as \"sm_90\", not %s.", describe(arch))
  }
  sub(pattern, "\\2", name)
}

toolkit_headers <- function(library_path) {
  roots <- dirname(dirname(c(library_path, normalizePath(library_path))))
  folders <- file.path(roots, "include")
  folders <- c(folders, file.path(folders, "cccl"))
  # A prefix such as /usr also has the host's headers, which device code cannot use.
  is_cuda <- file.exists(file.path(folders, "cuda_fp16.h")) | dir.exists(file.path(folders, "cub"))
  unique(normalizePath(folders[is_cuda & !file.exists(file.path(folders, "stdio.h"))]))
}

nvrtc_program <- function(source, options, expressions, at_once = FALSE) {
  # It comes first, or it would get the blame for a brace that the source leaves open.
  probe <- "template <class Type> __device__ char cudar_signature;"
  code <- paste0(probe, "\n#line 1\n", source$code, "\n")
  .Call(C_nvrtc_program, code, source_label(source), options, expressions, at_once)
}

nvrtc_run <- function(source, options, expressions, output) {
  nvrtc_result(nvrtc_program(source, options, expressions), expressions, output)
}

# Closes the program.
nvrtc_result <- function(program, expressions, output) {
  force(program)
  on.exit(.Call(C_handle_close, program))
  result <- .Call(C_nvrtc_result, program, expressions, output)
  result$log <- as_log(result$log)
  result
}

signature_expressions <- function(names) {
  sprintf("&cudar_signature<decltype(&%s)>", names)
}

nvrtc_options <- function(source, folders) {
  options <- c(source$options[!startsWith(source$options, "-I")], sprintf("-I%s", folders))
  # The probe for signatures needs C++14, which compiles older code too.
  sub("^--?std[= ]c\\+\\+(03|11)$", "-std=c++14", options)
}

nvrtc_main_program <- function(source, folders, arch, output, at_once = FALSE) {
  target <- switch(output,
    cubin = paste0("-arch=sm_", arch),
    ptx = paste0("-arch=compute_", arch),
    ltoir = c(paste0("-arch=compute_", arch), "-dlto", "-rdc=true")
  )
  options <- c(nvrtc_options(source, folders), target)
  nvrtc_program(source, options, name_expressions(source), at_once)
}

name_expressions <- function(source) {
  c(source$names, signature_expressions(source$names))
}

# Compiles on another thread. Gives a function that waits for the image.
nvrtc_start <- function(source, folders, arch, output) {
  program <- nvrtc_main_program(source, folders, arch, output, at_once = TRUE)
  function() nvrtc_compile(source, folders, arch, output, program)
}

nvrtc_compile <- function(source, folders, arch, output,
                          program = nvrtc_main_program(source, folders, arch, output)) {
  options <- nvrtc_options(source, folders)
  result <- nvrtc_result(program, name_expressions(source), output)
  if (result$status != 0) {
    hint <- if (grepl("\ufeff", result$log, fixed = TRUE)) {
      "NVRTC cannot read a header that starts with a byte-order mark. Save it without one."
    }
    stop_compile(result$log, result$status, "nvrtcCompileProgram", hint)
  }

  probe_options <- c(setdiff(options, "-dlto"), paste0("-arch=compute_", arch), "-rdc=true")
  ptx <- result$ptx %||% nvrtc_run(source, probe_options, source$names, "ptx")$ptx
  kernels <- lapply(ptx_symbols(ptx), kernel_from_symbol)
  names(kernels) <- ptx_symbols(ptx)
  for (i in seq_along(source$names)) {
    types <- signature_types(result$symbols[length(source$names) + i])
    kernels[[result$symbols[i]]] <- list(name = source$names[i], types = types)
  }
  kernels <- probe_signatures(kernels, source, probe_options)
  bytes <- if (output == "ptx") charToRaw(ptx) else result$binary
  new_image(
    bytes, output, paste0("sm_", arch), name_parameters(kernels, source$code), result$log,
    probe_variables(ptx, source, folders, probe_options)
  )
}

# PTX has the symbols of variables, and another run gives their types. That is only for those of the
# user's own files, since the toolkit's headers define hundreds.
probe_variables <- function(ptx, source, folders, options) {
  pattern <- "(?m)^(?:\\.\\w+ )?\\.(?:global|const) [^=\\[;\n]* \\K[A-Za-z_]\\w*(?= ?[=\\[;])"
  symbols <- setdiff(all_matches(ptx, pattern), all_matches(ptx, "_Z15cudar_signature\\w+"))
  if (length(symbols) == 0) {
    return(list())
  }
  theirs <- c(normalizePath(package_path()), toolkit_headers(the$nvrtc$path))
  headers <- Filter(is.raw, included_headers(source, folders, theirs))
  texts <- c(source$code, vapply(headers, ptx_text, ""))
  declared <- unlist(lapply(texts, function(text) find_variables(masked(text))))
  names <- vapply(symbols, function(symbol) .Call(C_demangle, symbol), "")
  names <- sub("^_INTERNAL_\\w+::", "", names)
  names <- names[names %in% declared & !duplicated(names)]
  if (length(names) == 0) {
    return(list())
  }
  types <- nvrtc_run(source, options, sprintf("&cudar_signature<decltype(%s)>", names), "ptx")
  if (types$status != 0) {
    return(list())
  }
  stats::setNames(Map(new_variable, names(names), types$symbols), names)
}

# The symbol of an extern "C" kernel says nothing of its type, and its name is known only after
# compiling. So a second, cheaper run asks.
probe_signatures <- function(kernels, source, options) {
  untyped <- names(kernels)[vapply(kernels, function(kernel) is.null(kernel$types), NA)]
  if (length(untyped) == 0) {
    return(kernels)
  }
  ask <- function(names) nvrtc_run(source, options, signature_expressions(names), "ptx")$symbols
  symbols <- ask(untyped) %||% vapply(untyped, function(name) {
    c(ask(qualified_name(name, source$code)), NA_character_)[1]
  }, "")
  for (i in which(!is.na(symbols))) {
    kernels[[untyped[i]]]$types <- signature_types(symbols[i])
  }
  kernels
}

# An extern "C" kernel inside a namespace has a bare symbol.
qualified_name <- function(name, code) {
  names <- vapply(find_kernels(masked(code)), `[[`, "", "name")
  c(names[endsWith(names, paste0("::", name))], name)[1]
}
