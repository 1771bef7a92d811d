# A file of compiled code has no room for its kernels' types. So nvcc() adds them at its end, as a
# comment to PTX and as bytes past the end of anything else: a mark, then their serialized form in
# hexadecimal, and the checksum of that.

description_mark <- "\n// cudar types 1 "

with_description <- function(image) {
  known <- attributes(image)[c("format", "arch", "kernels", "variables", "compiler")]
  payload <- serialize(Filter(Negate(is.null), known), NULL, version = 2)
  line <- paste0(description_mark, paste(payload, collapse = ""), " ", checksum(c(image, payload)))
  c(as.raw(image), charToRaw(paste0(line, "\n")))
}

# The image that with_description() was given, or else `bytes` as they are. If the code has been
# edited since, its description is dropped.
described_by_file <- function(bytes) {
  start <- utils::tail(grepRaw(description_mark, bytes, fixed = TRUE, all = TRUE), 1)
  if (length(start) == 0) {
    return(bytes)
  }
  code <- as.raw(bytes)[seq_len(start - 1)]
  fields <- strsplit(ptx_text(bytes[-seq_len(start + nchar(description_mark) - 1)]), "\\s")[[1]]
  payload <- as.raw(strtoi(all_matches(c(fields, "")[1], "[0-9a-f]{2}"), 16))
  if (!identical(fields[2], checksum(c(code, payload)))) {
    return(code)
  }
  known <- unserialize(payload)
  new_image(code, known$format, known$arch, known$kernels, "", known$variables, known$compiler)
}
