# The headers that a source includes.

# list(headers, is_complete): the contents of each header that the source may include, by path, and
# FALSE if a macro names one. Headers under `system` are not followed: a time stands for them.
included_headers <- function(source, folders, system) {
  headers <- list()
  is_complete <- TRUE
  follow <- function(name, here) {
    candidates <- if (startsWith(name, "/")) name else file.path(c(here, folders), name)
    for (path in normalizePath(candidates[utils::file_test("-f", candidates)])) {
      if (is.null(headers[[path]])) {
        is_system <- any(startsWith(path, as.character(system)))
        headers[[path]] <<- if (is_system) file.mtime(path) else read_bytes(path)
        if (!is_system) {
          scan(bytes_text(headers[[path]]), dirname(path))
        }
      }
    }
  }
  scan <- function(code, here) {
    found <- all_matches(
      without_comments(code), "(#\\s*include|__has_include\\s*\\()\\s*(\"[^\"\n]*\"|<[^>\n]*>|.)",
      useBytes = TRUE
    )
    is_literal <- has_match(found, "[\">]$")
    is_complete <<- is_complete && all(is_literal)
    lapply(header_name(found[is_literal]), follow, here)
  }
  lapply(option_values(source$options, "--pre-include="), follow, ".")
  scan(source$code, ".")
  list(headers = headers, is_complete = is_complete)
}

header_name <- function(directive) {
  names <- sub("^[^\"<]*[\"<](.*).$", "\\1", directive, useBytes = TRUE)
  if (length(names) > 0) `Encoding<-`(names, "unknown") else names
}

# The text of the headers that are neither the toolkit's nor ours, by path.
user_headers <- function(source, folders) {
  others <- setdiff(folders, option_values(source$options, "-I"))
  found <- included_headers(source, folders, normalizePath(others))$headers
  lapply(Filter(is.raw, found), bytes_text)
}

# The source and those headers, masked.
user_texts <- function(source, folders) {
  headers <- if (!isTRUE(source$is_own)) user_headers(source, folders)
  lapply(c(list(source$code), unname(headers)), masked)
}

host_headers <- paste0("^(", paste(
  sep = "|",
  "[a-z_]+", "(sys|bits|linux|GL|GLUT|R_ext|nvtx3)/.*",
  paste0("(", paste(
    sep = "|",
    "unistd|time|pthread|omp|mpi|errno|ctype|signal|fcntl|getopt|memory|malloc|stdarg|strings",
    "locale|fenv|wchar|dirent|dlfcn|sched|windows|conio|R|Rinternals|Rdefines|Rcpp",
    "cuda_profiler_api|cudaProfiler|cuda_gl_interop|curand|nvrtc|nvml|nvToolsExt|nccl|cudnn"
  ), ")\\.h")
), ")$")

# Only a toolkit has these, and they are for device code too.
toolkit_only_headers <- paste0(
  "^((cub|thrust|cuda|nv|cooperative_groups|crt)/.*|",
  "(mma|(cuda|curand|texture|surface)_\\w+)\\.h)$"
)

# What device code gets for a header that a whole program includes: its name, another, or NA for
# none. `words` are those of the device code, and `is_found` tells the user's headers and ours.
header_for_device <- function(name, words, is_found) {
  family <- sub("[/_].*", "", name)
  is_used <- if (family == "curand") any(startsWith(words, family)) else family %in% words
  if (name %in% c("cuda.h", "cuda_runtime_api.h")) {
    file.path("standard", name)
  } else if (is_found(name)) {
    name
  } else if (grepl("^cu(blas|solver|sparse|fft)\\w*\\.h$", name)) {
    "cudar/detail/library_types.h"
  } else if (grepl(host_headers, name) || family %in% c("cub", "thrust", "curand") && !is_used) {
    NA_character_
  } else if (name == "cub/cub.cuh") {
    "cudar/detail/cub_collectives.h"
  } else {
    name
  }
}
