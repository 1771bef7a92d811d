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
  # A launch may give only some of its template's arguments.
  if (is_failure(outcome) && length(source$names) == 0 && length(part$launches) > 0) {
    part$launches <- structure(character(), is_complete = FALSE)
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
