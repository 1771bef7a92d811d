# Takes the host's code out of a whole program. What stays is the device's functions and variables,
# and the types and constants that they lead to. Every line keeps its number.

# `texts` are the source and its user's headers. Gives list(texts, words, functions, launches): the
# new texts, their words, the names of the functions left out, and the templates that those launch.
# It is NULL if there is no device code.
device_part <- function(texts, options) {
  texts <- lapply(texts, without_comments)
  definitions <- macro_words(c(texts, macro_lines(options)))
  macros <- lapply(split(definitions, names(definitions)), function(x) as.character(unlist(x)))
  bare <- lapply(texts, statements_apart, macros)
  known <- list(
    macros = names(macros), markers = words_leading_to(device_markers, macros),
    declarers = words_leading_to(c(device_markers, type_keywords, "const", "_Pragma"), macros),
    spaces = unlist(lapply(bare, all_matches, "\\bnamespace\\s+\\K\\w+(?=[\\w:\\s]*\\{)"))
  )
  if (!any(unlist(lapply(bare, identifiers)) %in% known$markers)) {
    return(NULL)
  }
  files <- lapply(bare, function(code) {
    lapply(declarations_of(code), with_role, charToRaw(code), known)
  })
  every <- unlist(unname(files), recursive = FALSE)
  of_role <- function(role) Filter(function(each) each$role == role, every)
  field <- function(declarations, name) as.character(unlist(lapply(declarations, `[[`, name)))
  optional <- of_role("optional")
  redefined <- names(definitions)[duplicated(names(definitions))]
  global <- c(setdiff(names(macros), redefined), field(optional, "names"))
  launches <- launched_templates(bare, setdiff(global, field(of_role("host"), "locals")))
  words <- words_reached(
    c(field(of_role("kept"), "words"), identifiers(paste(launches, collapse = " "))),
    c(optional, unname(Map(function(x, y) list(names = x, words = y), names(macros), macros)))
  )
  list(
    texts = Map(device_text, texts, files, list(words)), words = words, launches = launches,
    functions = unique(field(Filter(function(each) each$has_body, of_role("host")), "names"))
  )
}

# The words of each #define, under the name of its macro.
macro_words <- function(texts) {
  lines <- unlist(lapply(texts, all_matches, directives, useBytes = TRUE))
  words <- lapply(lines[has_match(lines, "^\\s*#\\s*define\\s+[A-Za-z_]")], identifiers)
  stats::setNames(lapply(words, `[`, -(1:2)), vapply(words, `[`, "", 2))
}

words_leading_to <- function(words, macros) {
  more <- union(words, names(Filter(function(body) any(body %in% words), macros)))
  if (length(more) > length(words)) words_leading_to(more, macros) else words
}

# Each definition is list(names, words).
words_reached <- function(words, definitions) {
  names <- lapply(definitions, `[[`, "names")
  owners <- rep(seq_along(names), lengths(names))
  names <- unlist(names)
  fresh <- words <- unique(words)
  while (length(fresh) > 0) {
    reached <- definitions[unique(owners[names %in% fresh])]
    fresh <- setdiff(unlist(lapply(reached, `[[`, "words")), words)
    words <- c(words, fresh)
  }
  words
}

# Bare code, without what belongs to no declaration: a label of access, or a macro that opens or
# closes something. A macro's call on a line of its own gets a semicolon.
statements_apart <- function(text, macros) {
  code <- without(bare_code(text), "\\b(public|protected|private)\\s*:(?!:)")
  code <- blanked(code, unpaired_branches(text, code))
  line <- paste0("(?m)^[ \t]*(\\w+)[ \t]*", balanced_parentheses, "?[ \t\r]*\n(?(2)(?!\\s*[{;]))")
  found <- gregexpr(line, code, perl = TRUE, useBytes = TRUE)[[1]]
  starts <- attr(found, "capture.start")[, 1]
  sizes <- attr(found, "capture.length")
  names <- substring(code, starts, starts + sizes[, 1] - 1)
  brackets <- c(
    words_leading_to(c("namespace", "_Pragma"), macros), names(which(lengths(macros) == 0))
  )
  is_bracket <- sizes[, 2] <= 0 & names %in% intersect(brackets, names(macros))
  bytes <- charToRaw(blanked(code, sequence(sizes[is_bracket, 1], starts[is_bracket])))
  is_call <- sizes[, 2] > 0 & names %in% c(names(macros), "_Pragma")
  bytes[(found + attr(found, "match.length") - 1)[is_call]] <- charToRaw(";")
  as_bytes(rawToChar(bytes))
}

device_text <- function(text, declarations, words) {
  stays <- vapply(declarations, function(each) {
    each$role == "kept" || each$role == "optional" && any(each$names %in% words)
  }, NA)
  host <- unlist(c(
    lapply(declarations[!stays], function(each) each$from:each$to),
    lapply(declarations[stays], `[[`, "host")
  ))
  # A pragma may need the loop that follows it.
  lasting <- matched_bytes(without(text, "(?m)^[ \t]*#[ \t]*pragma\\b.*"), directives)
  text <- blanked(text, setdiff(as.integer(host), lasting))
  lacks <- c(numeric(), unlist(unname(lapply(declarations[stays], `[[`, "lacks"))))
  starts <- c(1, unname(lacks))
  pieces <- substring(text, starts, c(starts[-1] - 1, nchar(text, "bytes")))
  for (k in seq_along(lacks)) {
    added <- paste(names(lacks)[k], "\\1")
    pieces[k + 1] <- sub("\\b(const|constexpr)\\b", added, pieces[k + 1], useBytes = TRUE)
  }
  as_bytes(paste(as_bytes(pieces), collapse = ""))
}

# Such as "reduce<256>", where the arguments mean the same outside the function that launches it.
# The attribute `is_complete` is FALSE if a template is launched in any other way.
launched_templates <- function(bare, global_names) {
  code <- masked(paste(unlist(bare), collapse = "\n"))
  templates <- template_names(find_kernels(code))
  launch <- "\\b\\w++\\s*+(<(?:[^<>;{}]++|(?1))*+>)?(?=\\s*<\\s*<\\s*<)"
  launches <- unique(all_matches(code, launch))
  which <- match(sub("\\W.*", "", launches), sub(".*::", "", templates))
  arguments <- sub("^\\w+\\s*", "", launches[!is.na(which)])
  known <- c(global_names, cpp_keywords, names(scalar_types), outer(vector_bases, 1:4, paste0))
  is_global <- vapply(arguments, function(x) nzchar(x) && all(identifiers(x) %in% known), NA)
  structure(
    unique(paste0(templates[which[!is.na(which)]], arguments)[is_global]),
    is_complete = all(is_global)
  )
}
