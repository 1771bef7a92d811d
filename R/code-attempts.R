# A user's source is tried as it is, then without its host code, and then by nvcc.

# `other` is the compiler for what `compiler` refuses, or NULL.
compile_in_turn <- function(source, folders, compiler, other) {
  if (isTRUE(source$is_own)) {
    return(compiler$run(source, folders))
  }
  outcome <- attempt(compiler$run(source, folders))
  if (!is_failure(outcome)) {
    return(outcome)
  }
  if (inherits(outcome, "NVRTC_ERROR_INVALID_OPTION")) {
    stop(outcome)
  }
  headers <- user_headers(source, folders)
  part <- device_part(c(list(source$code), headers), source$options)
  if (!is.null(part)) {
    outcome <- compile_device_part(source, part, names(headers), compiler)
  }
  # Only a compiler of host code can deduce a template's arguments from a launch.
  lacks_templates <- length(source$names) == 0 && isFALSE(attr(part$launches, "is_complete"))
  last <- if (!is.null(other) && (is_failure(outcome) || lacks_templates)) {
    attempt(other$run(source, folders))
  }
  Find(Negate(is_failure), c(if (!is.null(last)) list(last), list(outcome))) %||%
    compiler$explain(outcome, source, part, last)
}

attempt <- function(code) {
  tryCatch(code, cuda_compile_error = identity)
}

is_failure <- function(outcome) {
  inherits(outcome, "error")
}

# The new texts go into a copy of the tree of folders, where they find each other as before.
compile_device_part <- function(source, part, header_paths, compiler) {
  root <- new_build_folder("part")
  on.exit(unlink(root, recursive = TRUE))
  paths <- c(source$path %||% file.path(getwd(), source_label(source)), header_paths)
  given <- option_values(source$options, "-I")
  labels <- c(list(source$path), header_paths)
  copies <- Map(function(text, path, label) {
    searched <- c(dirname(path), given, package_path("include", "standard"))
    with_label(with_device_headers(text, part$words, searched), label)
  }, part$texts, paths, labels)
  for (folder in paste0(root, c(dirname(paths), given))) {
    dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  }
  Map(write_build_text, copies[-1], sprintf("%s%s", root, header_paths))

  copy <- source
  copy["path"] <- list(if (!is.null(source$path)) paste0(root, source$path))
  copy$code <- copies[[1]]
  copy$options <- c(
    sprintf("-I%s%s", root, c(dirname(paths[1]), given)), implicit_header_option(), source$options
  )
  copy$names <- if (length(source$names) > 0) source$names else as.vector(part$launches)
  outcome <- attempt(compiler$run(copy, header_folders(copy, compiler)))
  relabel <- function(log) gsub(root, "", log, fixed = TRUE)
  if (is_failure(outcome)) {
    outcome$log <- if (!is.null(outcome$log)) relabel(outcome$log)
    return(outcome)
  }
  note <- if (length(part$functions) > 0) {
    sprintf("Left out as host code: %s.", toString(paste0(part$functions, "()")))
  }
  structure(outcome, log = joined_logs(relabel(attr(outcome, "log")), note))
}

implicit_header_option <- function() {
  paste0("--pre-include=", package_path("include", "standard", "cudar_implicit.h"))
}

# `label` is the file's name in messages, or NULL to leave that as it is.
with_label <- function(text, label) {
  escaped <- gsub("\n", "\\n", gsub("([\\\\\"])", "\\\\\\1", label), fixed = TRUE)
  paste(c(as_bytes(sprintf("#line 1 \"%s\"", escaped)), text), collapse = "\n")
}

with_device_headers <- function(text, words, searched) {
  pattern <- "(?m)^[ \t]*#[ \t]*include[ \t]*(\"[^\"\n]*\"|<[^>\n]*>)"
  found <- gregexpr(pattern, text, perl = TRUE, useBytes = TRUE)
  lines <- regmatches(text, found)[[1]]
  is_found <- function(name) any(utils::file_test("-f", file.path(searched, name)))
  names <- header_name(lines)
  chosen <- vapply(names, header_for_device, "", words, is_found)
  changed <- which(is.na(chosen) | chosen != names)
  lines[changed] <- ifelse(is.na(chosen[changed]), "", sprintf("#include <%s>", chosen[changed]))
  as_bytes(`regmatches<-`(text, found, value = list(lines)))
}

# A name that the compiler misses, and that was left out as the host's.
host_function_hint <- function(log, part) {
  missed <- intersect(part$functions, identifiers(c(from_first_error(log), "")[1]))
  if (length(missed) > 0 && has_match(log, "is undefined|not declared|undeclared")) {
    sprintf("%s() is host code. Mark it __device__ for a kernel to call it.", missed[1])
  }
}

missing_header <- function(log) {
  patterns <- c(
    "open source file \"\\K[^\"]+", "error: \\K\\S+(?=: No such file)",
    "error: '\\K[^']+(?=' file not found)"
  )
  all_matches(log, paste(patterns, collapse = "|"))[1]
}

missing_header_hint <- function(header) {
  if (is.na(header)) {
    NULL
  } else if (grepl(toolkit_only_headers, header)) {
    sprintf("<%s> is one of the CUDA toolkit's headers. Install those beside NVRTC.", header)
  } else {
    sprintf("Give the folder of \"%s\" as `include`, or leave out its #include.", header)
  }
}

# `last` is nvcc's failure, or NULL if there is no nvcc.
explain_for_gpu <- function(failure, source, part, last) {
  first_line <- function(log) c(from_first_error(log), "")[1]
  place <- function(log) sub(": .*", "", first_line(log))
  has_host_code <- length(part$functions) > 0 || has_match(failure$log, "JIT mode")
  hints <- c(
    host_function_hint(failure$log, part), missing_header_hint(missing_header(failure$log)),
    if (!is.null(last) && place(last$log) != place(failure$log)) {
      paste("nvcc refuses it too:", strtrim(first_line(last$log), 300))
    } else if (is.null(last) && has_host_code) {
      paste(
        "NVRTC compiles only device code, and nvcc is not at hand. If that line is valid CUDA, put",
        "nvcc on the PATH, or hide the line from NVRTC with #ifndef __CUDACC_RTC__."
      )
    }
  )
  stop_compile(joined_logs(failure$log, last$log), failure$status, failure$routine, hints)
}

explain_for_emulator <- function(failure, source, part, last) {
  if (inherits(failure, "CUDA_ERROR_NOT_SUPPORTED")) {
    stop(failure)
  }
  log <- failure$log
  header <- missing_header(log)
  if (grepl(toolkit_only_headers, header)) {
    name <- if (startsWith(header, "cub/")) "CUB" else sprintf("<%s>", header)
    stop_beyond_emulator(sprintf("does not have %s.", name), log)
  }
  first <- strtrim(c(from_first_error(log), "")[1], 300)
  is_hardware <- has_match(first, "\\b(tex[123]D|surf[123]D|cuda(Texture|Surface)Object_t|wmma)")
  if (is_hardware || nvrtc_accepts(source)) {
    stop_beyond_emulator(paste0("lacks something that this code uses:\n", first), log)
  }
  stop_compile(log, hint = c(host_function_hint(log, part), missing_header_hint(header)))
}

nvrtc_accepts <- function(source) {
  !is.null(quietly({
    compiler <- nvrtc(90, "ptx")
    compile_in_turn(source, header_folders(source, compiler), compiler, NULL)
  }))
}

stop_beyond_emulator <- function(what, log = NULL) {
  abort(
    paste0(
      "The emulator ", what, "\nRun this on a GPU, or put a plain version under ",
      "#ifdef __CUDAR_EMULATOR__."
    ),
    "cuda_compile_error", cuda_enum("CUresult", "CUDA_ERROR_NOT_SUPPORTED"),
    log = log
  )
}
