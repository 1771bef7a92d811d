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

# One that ends its line needs no blanks, which would slow every later step.
without_comments <- function(code) {
  last_in_line <- paste0("//[^\n\\\\]*+(?=\n)|(?:", comments, ")(*SKIP)(*FAIL)")
  without(gsub(last_in_line, "", code, perl = TRUE, useBytes = TRUE), comments)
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

# How many braces and parentheses are open after each byte.
bracket_depths <- function(bytes) {
  cumsum((bytes %in% charToRaw("{(")) - (bytes %in% charToRaw("})")))
}

# The bytes of `bare` code to hide so that its brackets pair up whichever way an #if goes: what is
# under #if 0, and all but the first of branches that leave brackets open. `text` has the
# directives.
unpaired_branches <- function(text, bare) {
  pattern <- "(?m)^[ \t]*#[ \t]*\\K(if[ \t]+0\\b(?=[ \t\r]*$)|if|el|endif)"
  found <- gregexpr(pattern, text, perl = TRUE, useBytes = TRUE)
  words <- regmatches(text, found)[[1]]
  depth <- bracket_depths(charToRaw(bare))
  open <- hidden <- list()
  for (k in seq_along(words)) {
    last <- length(open)
    if (startsWith(words[k], "if")) {
      open[[last + 1]] <- k
    } else if (last > 0) {
      open[[last]] <- c(open[[last]], k)
    }
    if (words[k] == "endif" && last > 0) {
      at <- found[[1]][open[[last]]]
      is_off <- seq_along(at[-1]) == 1 & words[open[[last]][1]] != "if"
      is_open <- diff(depth[at]) != 0
      drops <- which(is_off | is_open & cumsum(is_open & !is_off) > 1)
      hidden <- c(hidden, lapply(drops, function(i) at[i]:at[i + 1]))
      open[[last]] <- NULL
    }
  }
  as.integer(unlist(hidden))
}
