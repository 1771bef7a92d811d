# From a translation's lines to source that a person can read.

tidied <- function(lines) {
  following <- c(lines[-1], "")
  is_idle_jump <- startsWith(lines, "goto ") & sub("^goto (.*);$", "\\1:;", lines) == following
  lines <- lines[!is_idle_jump & !(lines == "} else {" & following == "}")]
  lines <- without_unread(lines)
  # A loop's exit that moves no variable takes one line.
  exits <- which(lines == "break;")
  exits <- exits[grepl("^if .*\\{$", lines[exits - 1]) & lines[exits + 1] == "}"]
  lines[exits - 1] <- sub("\\{$", "break;", lines[exits - 1])
  lines[setdiff(seq_along(lines), c(exits, exits + 1))]
}

# Drops the labels that nothing jumps to, and the assignments that nothing reads.
without_unread <- function(lines) {
  is_idle <- grepl("^\\w+(:;$| = )", lines) & !grepl("\\b(self|rng)\\b", lines, perl = TRUE)
  targets <- ifelse(is_idle, sub("\\W.*", "", lines), NA)
  code <- ifelse(startsWith(lines, "//"), "", ifelse(is_idle, sub("^\\w+", "", lines), lines))
  words <- strsplit(code, "\\W+", perl = TRUE)
  is_kept <- !is_idle
  repeat {
    is_read <- !is_kept & targets %in% unlist(words[is_kept])
    if (!any(is_read)) {
      return(lines[is_kept])
    }
    is_kept <- is_kept | is_read
  }
}

indented <- function(lines) {
  is_code <- !startsWith(lines, "//")
  opens <- is_code & endsWith(lines, "{")
  depth <- cumsum(opens - (is_code & startsWith(lines, "}"))) - opens
  paste0(strrep("  ", depth), lines)
}

# For the functions that `f` calls, or else its operators.
translated_name <- function(f) {
  code <- if (!is.primitive(f)) body(f)
  called <- setdiff(all.names(code), c(all.vars(code), "c", "return"))
  named <- called[called == make.names(called)]
  if (length(named) == 0) {
    rows <- operations[match(called, vapply(operations, `[[`, "", "name"), 0)]
    named <- sub(".*::", "", sub("<.*", "", vapply(rows, `[[`, "", "device")))
  }
  generated_name("sapply", named)
}

program_source <- function(name, lines, words, parameters, type) {
  declarations <- tr$declarations[names(tr$declarations) %in% words]
  code <- paste(c(declarations, lines[!startsWith(lines, "//")]), collapse = " ")
  areas <- setdiff(unique(all_matches(code, "\\b\\w+(?=::)")), "cudar")
  is_own <- areas %in% c("algebra", "draws", "ordering")
  headers <- c("translated/element", paste0(c("ops/", "translated/")[is_own + 1], areas))
  declared <- vapply(parameters, `[[`, "", "type")
  c(
    # From inst/include, which every compile searches.
    sprintf("#include <../kernels/%s.h>", headers),
    if ("rng" %in% words) "#include <cudar/random.h>",
    "", "namespace cudar::translated {", "",
    paste0("__global__ void __launch_bounds__(ELEMENT_THREADS, resident_blocks) ", name, "("),
    paste0("    ", c(
      sprintf("batch_fields work, %s *out, int *names", c_type(type)),
      paste(declared, names(parameters))
    ), c(rep(",", length(parameters)), ") {")),
    indented(c(
      "{", "element self(work);", "if (!self.is_wanted()) return;",
      if ("rng" %in% words) "cudar::rng rng(work.seed, self.index);",
      grouped_declarations(declarations), lines, "}"
    ))[-1],
    "", "}"
  )
}

grouped_declarations <- function(declarations) {
  is_plain <- grepl("^[^=]* \\w+;$", declarations)
  types <- sub(" \\w+;$", "", declarations[is_plain])
  by_type <- split(as.character(names(types)), factor(types, unique(types)))
  lines <- Map(function(type, names) {
    paste0(type, " ", tapply(names, (seq_along(names) - 1) %/% 8, toString), ";")
  }, names(by_type), by_type)
  unname(c(declarations[!is_plain], unlist(lines)))
}
