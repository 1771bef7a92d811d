# The header line that marks the emulator's images, and gives their size.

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
