# Feeds cut images and malformed saved arrays.

# A sentence, unless `code` raises an error of this class.
unless_raises <- function(code, class, what) {
  error <- catch(code)
  if (!inherits(error, class)) {
    paste(what, if (inherits(error, "error")) conditionMessage(error) else "is accepted")
  }
}

# Through the first header, at the very end, and at random.
cut_sizes <- function(bytes) {
  size <- length(bytes)
  unique(c(0:4, 9, 16, 20, 24, 63, 64, sample(size - 1, 20), size - 1))
}

cut_image <- function(bytes, name, use, class = "CUDA_ERROR_INVALID_IMAGE") {
  unlist(lapply(cut_sizes(bytes), function(size) {
    what <- sprintf("%s cut to %d of %d bytes:", name, size, length(bytes))
    unless_raises(use(bytes[seq_len(size)]), class, what)
  }))
}

cut_emulator_images <- function() {
  whole <- as.raw(cuda_compile(saxpy_code))
  piece <- as.raw(cuda_compile(saxpy_code, options = "-rdc=true"))
  resized <- function(size) {
    header <- charToRaw(paste0(emulator_image_header, size, "\n"))
    bytes <- c(header, whole[-seq_len(emulator_offset(whole))])
    unless_raises(cuda_module(image = bytes), "CUDA_ERROR_INVALID_IMAGE", paste("The size", size))
  }
  c(
    character(), cut_image(whole, "An image", function(x) cuda_module(image = x)),
    cut_image(piece, "A piece", cuda_link), unlist(lapply(c("", "-1", "1e3", "0", "4000"), resized))
  )
}

# `paths` are of relocatable code for sm_80.
cut_gpu_images <- function(paths) {
  link <- function(x) cuda_link(x, arch = "sm_80")
  c(character(), unlist(lapply(paths, function(path) {
    bytes <- read_bytes(path)
    link(bytes)
    # LTO-IR has no documented layout, so nvJitLink must judge it.
    is_known <- image_format(bytes) != "ltoir"
    class <- c("CUDA_ERROR_INVALID_IMAGE", if (!is_known) "cuda_compile_error")
    cut_image(bytes, basename(path), link, class)
  })))
}

# A 2 x 2 array of zeros that is saved in this format.
saved_zeros <- function(format) {
  readRDS(sprintf("format-%d.rds", format))$zeros
}

# The bytes of `x`, with `new` in the place of the object `old`.
saved_with <- function(x, old, new) {
  header <- seq_len(length(serialize(NULL, NULL)) - 4)
  own <- serialize(old, NULL)[-header]
  saved <- serialize(x, NULL)
  start <- grepRaw(own, saved, fixed = TRUE)
  append(saved[-(start - 1 + seq_along(own))], serialize(new, NULL)[-header], start - 1)
}

saved_with_state <- function(state, format) {
  saved_with(saved_zeros(format), list(format, "double", raw(32)), state)
}

wrong_states <- function(format) {
  list(
    NULL, 1L, list(), list(1), list(integer()), list(NA_integer_), list(2L), list(format, "double"),
    list(3L - format, "double", raw(32)), list(3L, "double", raw(32)),
    list(format, "double", raw(32), NULL), list(format, raw(32), "double"),
    list(format, "single", raw(32)), list(format, "", raw(32)), list(format, "int16", raw(8)),
    list(format, "pair", raw(32)), list(format, NA_character_, raw(32)),
    list(format, character(), raw(32)), list(format, "double", numeric(4)),
    list(format, "double", NULL), list(format, "double", raw(31)), list(format, "double", raw(24)),
    list(format, "double", raw()), list(format, "complex", raw(32)), list(format, "double", -1),
    list(format, "double", NaN)
  )
}

wrong_dims <- list(5L, c(2, 2), c(-2L, -2L), c(NA, 4L), integer(), "4", c(2L, 2000000000L))

wrong_slots <- list(
  cell = list(NULL, 1, new("externalptr"), cuda_stream()),
  shape = list(
    NULL, 1, identity, list(dim = 5L), list(dim = c(2, 2)), list(dim = c(-2L, -2L)),
    list(dim = c(NA, 4L)), list(dim = integer()), list(dim = "4"),
    list(dim = c(2L, 2000000000L, 2000000000L)),
    list(names = letters), list(names = identity),
    list(dimnames = list(letters[1:4])), list(dim = c(2L, 2L), dimnames = "a"),
    list(dim = c(2L, 2L), dimnames = list(letters, NULL)),
    list(dim = c(2L, 2L), dimnames = list(NULL, NULL, NULL))
  )
)

# Each use must raise.
use_damaged <- function(saved, what) {
  uses <- list(
    download = cuda_collect, print = print, str = utils::str, add = function(x) x + 1, sum = sum,
    clone = cuda_clone, launch = function(x) fill(x, 1)
  )
  unlist(lapply(names(uses), function(use) {
    label <- paste0(use, ", ", what, ":")
    unless_raises(uses[[use]](unserialize(saved)), "cuda_handle_error", label)
  }))
}

damage_saved_arrays <- function(folder) {
  file.copy(dir(folder, "rds$", full.names = TRUE), ".")
  with_state <- function(state, format) {
    use_damaged(saved_with_state(state, format), deparse1(state))
  }
  with_slot <- function(value, slot) {
    saved <- serialize(`attr<-`(saved_zeros(1), slot, value), NULL)
    use_damaged(saved, paste(slot, deparse1(value)))
  }
  with_dim <- function(dim) use_damaged(saved_with(saved_zeros(2), c(2L, 2L), dim), deparse1(dim))
  # R's own reader finds the end of the bytes, so this error has no class of ours.
  with_cuts <- function(format) {
    bytes <- writeBin(c(1, 2, 3, 4), raw(), endian = "little")
    whole <- saved_with_state(list(format, "double", bytes), format)
    stopifnot(identical(unserialize(whole)[], matrix(c(1, 2, 3, 4), 2)))
    lapply(seq_along(whole) - 1, function(size) {
      unless_raises(unserialize(whole[seq_len(size)]), "error", paste("A cut to", size))
    })
  }
  c(character(), unlist(c(
    lapply(1:2, function(format) lapply(wrong_states(format), with_state, format)),
    lapply(names(wrong_slots), function(slot) lapply(wrong_slots[[slot]], with_slot, slot)),
    lapply(wrong_dims, with_dim), lapply(1:2, with_cuts)
  )))
}
