# A source is CUDA code with all that is needed to compile it: list(code, path, options, names).
# The code is a string of bytes, in whatever encoding its author chose.

new_source <- function(code, file, options = NULL, name = NULL, include = NULL, define = NULL) {
  if (is.null(code) == is.null(file)) {
    stop_argument("Give `code` or `file`, and not both.")
  }
  path <- if (!is.null(file)) existing_file(file)
  folders <- c(if (!is.null(path)) dirname(path), existing_folders(include))
  list(
    code = if (is.null(path)) code_text(code) else read_text(path),
    path = path,
    options = c(sprintf("-I%s", folders), define_options(define), split_options(options)),
    names = unique(check_strings(name))
  )
}

existing_file <- function(file) {
  if (!utils::file_test("-f", check_string(file)) || file.access(file, 4) != 0) {
    stop_argument("There is no readable file at %s.", quoted(file))
  }
  normalizePath(file)
}

existing_folders <- function(include) {
  include <- check_strings(include)
  if (!all(dir.exists(include))) {
    stop_argument("`include` names no folder at %s.", quoted(include[!dir.exists(include)]))
  }
  normalizePath(include)
}

code_text <- function(code) {
  if (!is.character(code) || anyNA(code)) {
    check_strings(code)
  }
  is_latin <- Encoding(code) == "latin1"
  code[is_latin] <- enc2utf8(code[is_latin])
  code <- as_bytes(paste(as_bytes(code), collapse = "\n"))
  if (grepl("^[^\n;{}#]++(?<=\\.cu|\\.cuh|\\.ptx|\\.cubin|\\.fatbin)$", code, perl = TRUE)) {
    stop_argument("`code` looks like a path. Give it as `file = %s`.", quoted(as_log(code)))
  }
  bytes_text(charToRaw(code))
}

as_bytes <- function(text) {
  if (length(text) > 0) `Encoding<-`(text, "bytes") else text
}

# NVRTC takes a byte-order mark for code.
bytes_text <- function(bytes) {
  if (starts_with_bytes(bytes, c(0xef, 0xbb, 0xbf))) {
    bytes <- bytes[-(1:3)]
  }
  as_bytes(rawToChar(bytes[bytes != 0]))
}

read_bytes <- function(path) {
  readBin(path, "raw", file.size(path))
}

read_text <- function(path) {
  bytes <- read_bytes(path)
  if (any(bytes == 0)) {
    stop_argument("%s has zero bytes, so it is not UTF-8 text. Save it as UTF-8.", quoted(path))
  }
  bytes_text(bytes)
}

define_options <- function(define) {
  if (length(define) == 0) {
    return(NULL)
  }
  is_single <- function(x) {
    is_string(x) || (is.numeric(x) || is.logical(x)) && length(x) == 1 && is.finite(x)
  }
  named <- !is.null(names(define)) && all(grepl("^[A-Za-z_]\\w*$", names(define)))
  if (!is.vector(define) || !named || !all(vapply(define, is_single, NA))) {
    stop_argument("`define` must give each macro a name and one value, as in list(TILE = 32).")
  }
  sprintf("-D%s=%s", names(define), vapply(define, macro_text, ""))
}

macro_text <- function(value) {
  if (is.character(value)) {
    return(value)
  }
  # sprintf() writes LC_NUMERIC's decimal mark, and C++ takes only a point.
  sub("[^-+e0-9]+", ".", sprintf("%.17g", as.double(value)), useBytes = TRUE)
}

# The options -D and -U as lines of source.
macro_lines <- function(options) {
  macros <- grep("^-[DU]", options, value = TRUE)
  valued <- sub("^(-D[^=]*)$", "\\1=1", gsub("\n", " ", macros, fixed = TRUE))
  sub("^-U", "#undef ", sub("^-D([^=]*)=", "#define \\1 ", valued))
}

# One spelling for the options that we must understand too. Folders become absolute, so that
# neither the cache nor a saved kernel depends on the working directory.
split_options <- function(options) {
  options <- check_strings(options)
  target <- grep("^--?(arch|gpu-architecture|dlto|dlink-time-opt)\\b", options, value = TRUE)
  if (length(target) > 0) {
    stop_argument("Instead of %s, give cuda_compile() an `arch` or an `output`.", quoted(target))
  }
  spellings <- c(
    "-I" = "^(--include-path[= ]|-I[= ]?) *", "-D" = "^(--define-macro[= ]|-D[= ]?) *",
    "-U" = "^(--undefine-macro[= ]|-U[= ]?) *", "--pre-include=" = "^(--pre-include|-include)[= ] *"
  )
  for (short in names(spellings)) {
    options <- sub(spellings[[short]], short, options)
  }
  bare <- which(options %in% c("-I", "-D", "-U") & seq_along(options) < length(options))
  options[bare + 1] <- paste0(options[bare], options[bare + 1])
  options <- options[setdiff(seq_along(options), bare)]
  folders <- startsWith(options, "-I")
  absolute <- normalizePath(option_values(options, "-I"), mustWork = FALSE)
  options[folders] <- sprintf("-I%s", absolute)
  options
}

option_values <- function(options, prefix) {
  substring(options[startsWith(options, prefix)], nchar(prefix) + 1)
}

source_label <- function(source) {
  source$path %||% "kernel.cu"
}

all_matches <- function(text, pattern, ...) {
  regmatches(text, gregexpr(pattern, text, perl = TRUE, ...))[[1]]
}
