# Hides the parts of C++ text that patterns must not see. All here works on bytes, and is linear.

literals <- paste(
  sep = "|",
  "\\b(?:u8|[uUL])?R\"(\\w{0,16})\\((?s:.*?)\\)\\g{-1}\"",
  "\"(?:[^\"\\\\\n]|\\\\(?s:.))*+\"", "(?<![0-9a-fA-F])'(?:[^'\\\\\n]|\\\\.)*+'"
)

comments <- paste0(
  "(?:", literals, ")(*SKIP)(*FAIL)|",
  "//(?:[^\n\\\\]++|\\\\\r?\n?)*+|/\\*(?:[^*]++|\\*(?!/))*+\\*/"
)

directives <- "(?m)^[ \t]*+#(?:[^\n\\\\]++|\\\\\r?\n?)*+"

# The positions of all the bytes that match.
matched_bytes <- function(text, pattern) {
  found <- gregexpr(pattern, text, perl = TRUE, useBytes = TRUE)[[1]]
  if (found[1] < 0) integer() else sequence(attr(found, "match.length"), found)
}

# Lines and columns stay where they are.
blanked <- function(text, positions) {
  bytes <- charToRaw(text)
  bytes[positions[bytes[positions] != as.raw(10)]] <- as.raw(32)
  as_bytes(rawToChar(bytes))
}

without <- function(text, pattern) {
  blanked(text, matched_bytes(text, pattern))
}

without_comments <- function(code) {
  without(code, comments)
}

# Only the code, from text that has no comments.
bare_code <- function(text) {
  without(without(text, directives), literals)
}

# The same in few bytes, as UTF-8, for patterns that need no positions.
masked <- function(code) {
  as_log(gsub("\\s{2,}", " ", bare_code(without_comments(code)), perl = TRUE, useBytes = TRUE))
}

identifiers <- function(text) {
  unique(all_matches(text, "\\b[A-Za-z_]\\w*+", useBytes = TRUE))
}

has_match <- function(text, pattern) {
  grepl(pattern, text, perl = TRUE, useBytes = TRUE)
}
