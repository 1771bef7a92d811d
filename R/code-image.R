# An image is compiled code. `kernels` holds what is known of each kernel, by its symbol, and
# `variables` of each variable, by its name.

new_image <- function(bytes, format, arch = NULL, kernels = list(), log = "", variables = list(),
                      compiler = NULL) {
  structure(
    bytes,
    format = format, arch = arch, kernels = kernels, variables = variables, log = log,
    compiler = compiler, class = "cuda_image"
  )
}

starts_with_bytes <- function(bytes, prefix) {
  length(bytes) >= length(prefix) && all(bytes[seq_along(prefix)] == as.raw(prefix))
}

is_ptx <- function(text) {
  grepl("^\\s*+\\.version\\s+[0-9]", without_comments(text), perl = TRUE, useBytes = TRUE)
}

# Where text may also be a path.
is_ptx_lines <- function(x) {
  is.character(x) && is_ptx(paste(x, collapse = "\n"))
}

# NULL if the bytes are no compiled code.
image_format <- function(bytes) {
  starts_with <- function(prefix) starts_with_bytes(bytes, prefix)
  if (starts_with(c(0x7f, 0x45, 0x4c, 0x46))) {
    # The machine's number tells NVIDIA's code from a host's object file.
    if (length(bytes) < 20 || bytes[19] == 190) "cubin" else "object"
  } else if (starts_with(c(0x50, 0xed, 0x55, 0xba))) {
    "fatbin"
  } else if (starts_with(c(0xed, 0x43, 0x4e, 0x7f))) {
    "ltoir"
  } else if (starts_with(charToRaw("!<arch>\n"))) {
    "library"
  } else if (starts_with(charToRaw("cudar emulator "))) {
    "emulator"
  } else if (is_ptx(ptx_text(bytes))) {
    "ptx"
  }
}

# Whether an image is machine code that was compiled to be linked.
is_relocatable <- function(image) {
  switch(attr(image, "format"),
    cubin = image[17] == 1,
    emulator = starts_with_bytes(image, charToRaw(emulator_piece_header)),
    FALSE
  )
}

ptx_text <- function(bytes) {
  as_log(bytes_text(bytes))
}

as_image <- function(x) {
  if (is.character(x)) {
    x <- charToRaw(code_text(x))
  }
  if (!is.raw(x)) {
    stop_argument("`image` must be a raw vector or PTX text, not %s.", describe(x))
  }
  x <- described_by_file(x)
  bytes <- as.raw(x)
  format <- image_format(bytes) %||% stop_image("This is not PTX, a cubin or a fatbin.")
  check_extents(bytes, format)
  if (inherits(x, "cuda_image") && identical(attr(x, "format"), format)) {
    return(x)
  }
  if (format != "ptx") {
    return(new_image(bytes, format))
  }
  text <- ptx_text(bytes)
  new_image(charToRaw(text), "ptx", kernels = ptx_kernels(text))
}

as_loadable_image <- function(x) {
  image <- as_image(x)
  nouns <- c(ltoir = "LTO-IR", object = "An object file", library = "A library")
  if (attr(image, "format") %in% names(nouns)) {
    stop_argument(
      "%s must be linked before it can be loaded. Use cuda_link().", nouns[[attr(image, "format")]]
    )
  }
  image
}

stop_image <- function(message) {
  abort(message, status = cuda_enum("CUresult", "CUDA_ERROR_INVALID_IMAGE"))
}

# The driver takes no length, and would read past the end of an image that was cut short.
check_extents <- function(bytes, format) {
  number <- function(at, size) {
    if (at + size > length(bytes)) {
      return(Inf)
    }
    sum(as.integer(bytes[at + seq_len(size)]) * 256^(seq_len(size) - 1))
  }
  needed <- switch(format,
    cubin = ,
    object = elf_extent(number, length(bytes)),
    library = archive_extent(bytes),
    fatbin = number(6, 2) + number(8, 8),
    emulator = emulator_extent(bytes),
    0
  )
  if (!isTRUE(needed <= length(bytes))) {
    stop_image(sprintf(
      "This %s image is cut short or damaged: its headers do not fit its %.0f bytes.",
      format, length(bytes)
    ))
  }
}

# The end of the farthest table or section of a 64-bit ELF file.
elf_extent <- function(number, available) {
  sections <- number(40, 8)
  tables <- c(
    64, number(32, 8) + number(54, 2) * number(56, 2), sections + number(58, 2) * number(60, 2)
  )
  if (!isTRUE(all(tables <= available))) {
    return(Inf)
  }
  ends <- vapply(sections + (seq_len(number(60, 2)) - 1) * number(58, 2), function(at) {
    # NVIDIA's own section types for shared and global memory take no room in the file either.
    if (number(at + 4, 4) %in% 1:4) number(at + 24, 8) + number(at + 32, 8) else 0
  }, 0)
  max(tables, ends)
}

# Each member of an archive has a header of 60 bytes, with its size in digits.
archive_extent <- function(bytes) {
  end <- 8
  while (isTRUE(end + end %% 2 < length(bytes))) {
    start <- end + end %% 2
    digits <- bytes[start + 49:58]
    size <- suppressWarnings(as.numeric(rawToChar(digits[digits > 31 & digits < 58])))
    end <- start + 60 + abs(size)
  }
  end
}

# A kernel is declared ahead if its address is taken.
ptx_entries <- function(ptx) {
  all_matches(ptx, "\\.entry\\s+[\\w$]++\\s*+(\\([^)]*\\))?+(?![^{;]*;)")
}

ptx_symbols <- function(ptx) {
  sub("(?s)^\\.entry\\s+([\\w$]+).*", "\\1", ptx_entries(ptx), perl = TRUE)
}

ptx_kernels <- function(ptx) {
  describe_entry <- function(symbol, entry) {
    declarations <- all_matches(entry, "\\.param\\s+(\\.align\\s+\\d+\\s+)?\\.\\w+")
    c(kernel_from_symbol(symbol), list(registers = sub(".*\\.", "", declarations)))
  }
  Map(describe_entry, ptx_symbols(ptx), ptx_entries(ptx))
}

kernel_names <- function(kernels) {
  vapply(kernels, `[[`, "", "name", USE.NAMES = FALSE)
}

#' @export
print.cuda_image <- function(x, ...) {
  target <- paste(c(attr(x, "format"), attr(x, "arch")), collapse = " for ")
  maker <- if (identical(attr(x, "compiler"), "nvcc")) ", built by nvcc"
  cat("<cuda_image> ", target, ", ", format_bytes(length(x)), maker, "\n", sep = "")
  cat(sprintf("  %s\n", kernel_names(attr(x, "kernels"))), sep = "")
  invisible(x)
}

#' @export
as.character.cuda_image <- function(x, ...) {
  if (attr(x, "format") != "ptx") {
    stop_argument("Only PTX is text. Compile with `output = \"ptx\"`.")
  }
  rawToChar(as.raw(x))
}
