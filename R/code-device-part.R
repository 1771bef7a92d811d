# Takes the host's code out of a whole program. What stays is the device's functions and variables,
# and the types and constants that they lead to. Every line keeps its number.

device_markers <- c("__global__", "__device__", "__constant__", "__managed__", "__shared__")

# `texts` are the source and its user's headers. Gives list(texts, words, functions, launches): the
# new texts, their words, the names of the functions left out, and the templates that those launch.
# It is NULL if there is no device code.
device_part <- function(texts, options) {
  texts <- lapply(texts, without_comments)
  macros <- macro_words(c(texts, macro_lines(options)))
  markers <- words_leading_to(device_markers, macros)
  bare <- lapply(texts, statements_apart, names(macros))
  spaces <- unlist(lapply(bare, all_matches, "\\bnamespace\\s+\\K\\w+(?=[\\w:\\s]*\\{)"))
  files <- lapply(bare, function(code) {
    lapply(declarations_of(code), with_role, charToRaw(code), markers, names(macros), spaces)
  })
  every <- unlist(unname(files), recursive = FALSE)
  if (!any(unlist(lapply(bare, identifiers)) %in% markers)) {
    return(NULL)
  }
  of_role <- function(role) Filter(function(each) each$role == role, every)
  field <- function(declarations, name) as.character(unlist(lapply(declarations, `[[`, name)))
  optional <- of_role("optional")
  launches <- launched_templates(bare, c(names(macros), field(optional, "names")))
  words <- words_reached(
    c(field(of_role("kept"), "words"), identifiers(paste(launches, collapse = " "))),
    c(optional, unname(Map(function(x, y) list(names = x, words = y), names(macros), macros)))
  )
  list(
    texts = Map(device_text, texts, files, list(words)), words = words, launches = launches,
    functions = unique(field(Filter(function(each) each$has_body, of_role("host")), "names"))
  )
}

# The words in the definitions of each macro.
macro_words <- function(texts) {
  lines <- unlist(lapply(texts, all_matches, directives, useBytes = TRUE))
  words <- lapply(lines[has_match(lines, "^\\s*#\\s*define\\s+[A-Za-z_]")], identifiers)
  names <- vapply(words, `[`, "", 2)
  lapply(split(lapply(words, `[`, -(1:2)), names), function(all) as.character(unlist(all)))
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

# Bare code, in which a label of access belongs to no member, and a macro's call on a line of its
# own has a semicolon.
statements_apart <- function(text, macros) {
  code <- without(bare_code(text), "\\b(public|protected|private)\\s*:(?!:)")
  call <- paste0("(?m)^[ \t]*(\\w+)[ \t]*", balanced_parentheses, "[ \t\r]*\n(?!\\s*[{;])")
  found <- gregexpr(call, code, perl = TRUE, useBytes = TRUE)[[1]]
  starts <- attr(found, "capture.start")[, 1]
  names <- substring(code, starts, starts + attr(found, "capture.length")[, 1] - 1)
  bytes <- charToRaw(code)
  bytes[(found + attr(found, "match.length") - 1)[names %in% macros]] <- charToRaw(";")
  as_bytes(rawToChar(bytes))
}

# Adds a role, which is "kept", "host", or "optional" for what stays if it is named. Also its names
# and its words, the positions of its `host` members, and where it `lacks` a __device__.
with_role <- function(declaration, bytes, markers, macros, spaces) {
  members <- nested_members(declaration, markers, macros)
  span <- declaration$from:declaration$to
  code <- as_bytes(rawToChar(bytes[setdiff(span, members$host)]))
  names <- declared_names(declaration, code)
  role <- declaration_role(declaration, names, markers, macros, spaces)
  c(declaration[c("from", "to", "has_body")], members, list(
    role = role, names = names, words = if (role != "host") identifiers(code)
  ))
}

member_role <- function(declaration, markers, macros) {
  head <- declaration$head
  called <- identifiers(sub("(?s)\\(.*", "", head, perl = TRUE))
  is_macro <- !declaration$has_body && all(called %in% macros)
  if (!is_function_head(head) || any(identifiers(head) %in% markers) || is_macro ||
        has_match(head, "=\\s*(default|delete)\\s*$")) {
    "kept"
  } else if ("constexpr" %in% called) {
    "constexpr"
  } else {
    "host"
  }
}

nested_members <- function(declaration, markers, macros) {
  inner <- lapply(declaration$members, function(member) {
    if (member_role(member, markers, macros) == "host") {
      list(host = member$from:member$to)
    } else {
      nested_members(member, markers, macros)
    }
  })
  is_constexpr <- member_role(declaration, markers, macros) == "constexpr"
  list(
    host = unlist(lapply(inner, `[[`, "host")),
    lacks = c(if (is_constexpr) declaration$from, unlist(lapply(inner, `[[`, "lacks")))
  )
}

declaration_role <- function(declaration, names, markers, macros, spaces) {
  head <- declaration$head
  space <- all_matches(head, "^\\s*using\\s+namespace\\s+(::)?\\K[\\w:]+")
  if (length(space) > 0) {
    known <- c("std", "cub", "cooperative_groups", "nvcuda", "nvcuda::wmma", "cuda", "cuda::std")
    is_known <- space %in% known || sub("::.*", "", space) %in% c(spaces, "cudar")
    return(if (is_known) "kept" else "host")
  }
  if (is_function_head(head)) {
    role <- member_role(declaration, markers, macros)
    return(if (role == "constexpr") "optional" else role)
  }
  words <- identifiers(head)
  types <- c("struct", "class", "union", "enum", "typedef", "using", "namespace", "constexpr")
  if (any(words %in% c(markers, "static_assert")) || length(names) == 0) {
    "kept"
  } else if (any(words %in% c(types, macros)) || has_match(head, "^[^=]*\\bconst\\b[^*=]*(=|$)")) {
    "optional"
  } else {
    "host"
  }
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
  for (at in sort(unlist(lapply(declarations[stays], `[[`, "lacks")), decreasing = TRUE)) {
    rest <- substring(text, at, nchar(text, "bytes"))
    marked <- sub("\\bconstexpr\\b", "__device__ constexpr", rest, perl = TRUE, useBytes = TRUE)
    text <- as_bytes(paste0(substring(text, 1, at - 1), as_bytes(marked)))
  }
  text
}

# Such as "reduce<256>", where the arguments mean the same outside the function that launches it.
# The attribute `is_complete` is FALSE if a template is launched in any other way.
launched_templates <- function(bare, global_names) {
  code <- masked(paste(unlist(bare), collapse = "\n"))
  templates <- kernel_names(Filter(function(kernel) kernel$is_template, find_kernels(code)))
  launches <- unique(all_matches(code, "\\w+\\s*(<(?:[^<>;{}]++|(?1))*+>)?(?=\\s*<\\s*<\\s*<)"))
  which <- match(sub("\\W.*", "", launches), sub(".*::", "", templates))
  arguments <- sub("^\\w+\\s*", "", launches[!is.na(which)])
  known <- c(global_names, cpp_keywords, names(scalar_types), outer(vector_bases, 1:4, paste0))
  is_global <- vapply(arguments, function(x) nzchar(x) && all(identifiers(x) %in% known), NA)
  structure(
    unique(paste0(templates[which[!is.na(which)]], arguments)[is_global]),
    is_complete = all(is_global)
  )
}
