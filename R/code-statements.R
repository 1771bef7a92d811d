# Splits bare C++ into its declarations, by its brackets alone.

# Each declaration of a namespace is list(from, to, head, has_body, members, specializes). Its head
# is the text before its first brace, simplified. A class has the same for each of its `members`.
declarations_of <- function(code) {
  bytes <- charToRaw(code)
  is_any <- function(characters) bytes %in% charToRaw(characters)
  marks <- which(is_any(";{}"))
  # A closing brace has the depth of what is around it.
  levels <- bracket_depths(bytes)[marks] - is_any("{")[marks]
  at_level <- split(marks, levels)
  is_space <- is_any(" \t\r\n\f")
  text <- list(bytes = bytes, marks = function(level, from, to) {
    found <- at_level[[as.character(level)]]
    found[found >= from & found <= to]
  })
  text$next_solid <- which(!is_space)[cumsum(!is_space) + is_space]
  declarations_between(text, 1, length(bytes), 0)
}

declarations_between <- function(text, from, to, level) {
  found <- list()
  marks <- text$marks(level, from, to)
  signs <- rawToChar(text$bytes[marks], multiple = TRUE)
  head <- members <- NULL
  for (k in which(signs == ";" | signs == "{" & c(signs[-1], "") == "}")) {
    first <- text$next_solid[from]
    before <- rawToChar(text$bytes[seq_len(marks[k] - first) + first - 1])
    head <- head %||% simplified_head(before)
    kind <- if (signs[k] == ";") "end" else brace_kind(head, before)
    last <- marks[k + (signs[k] == "{")]
    if (kind %in% c("namespace", "class")) {
      members <- declarations_between(text, marks[k] + 1, last - 1, level + 1)
    }
    if (kind == "namespace") {
      found[[length(found) + 1]] <- members
    } else if (kind %in% c("end", "function")) {
      found[[length(found) + 1]] <- list(list(
        from = first, to = last, head = head, has_body = kind == "function", members = members,
        specializes = has_match(before, "^template\\s*<\\s*>")
      ))
    } else {
      next
    }
    from <- last + 1
    head <- members <- NULL
  }
  c(list(), unlist(found, recursive = FALSE))
}

# Without attributes or the arguments of templates, and with one name for every operator.
simplified_head <- function(text) {
  attributes <- "\\b(?:__align__|alignas|__attribute__|__declspec|decltype|__launch_bounds__)\\s*"
  operators <- "\\boperator\\s*(\\(\\s*\\)|[^\\w\\s(]+)"
  text <- gsub(paste0(attributes, balanced_parentheses), " ", as_log(text), perl = TRUE)
  text <- gsub(operators, "operator ", text, perl = TRUE)
  gsub("(<(?:[^<>;]++|(?1))*+>)", " ", text, perl = TRUE)
}

# A constant such as `const int n(5)` looks much like one.
is_function_head <- function(head) {
  has_match(head, "^(?!\\s*(typedef|using|static_assert)\\b)[^=(\\[]*\\((?!\\s*\\.?[-*&0-9])")
}

brace_kind <- function(head, before) {
  if (has_match(head, "^\\s*((inline\\s+)?namespace\\b[^=]*|extern\\s*)$")) {
    "namespace"
  } else if (is_function_head(head)) {
    # A constructor may give its members values in braces.
    if (has_match(before, "(?s)\\)[\\w\\s]*:(?!:).*[\\w>]\\s*$")) "value" else "function"
  } else if (has_match(head, "^(?!.*\\benum\\b)[^=]*\\b(struct|class|union)\\b[^=]*$")) {
    "class"
  } else {
    "value"
  }
}

# The names that a declaration of types, constants or functions brings in. `code` is all its text.
declared_names <- function(declaration, code) {
  head <- declaration$head
  if (is_function_head(head)) {
    name <- utils::tail(identifiers(sub("(?s)\\(.*", "", head, perl = TRUE)), 1)
    # Nothing names an operator, so its types stand for it.
    return(if (identical(name, "operator")) setdiff(identifiers(head), cpp_keywords) else name)
  }
  if (has_match(head, "\\benum\\b")) {
    return(setdiff(identifiers(code), cpp_keywords))
  }
  outside <- gsub("(\\{(?:[^{}]++|(?1))*+\\})", ",", code, perl = TRUE, useBytes = TRUE)
  value <- paste0("=(?:[^,;(]++|", balanced_parentheses, ")*+|\\[[^]]*\\]")
  declarators <- gsub(value, "", simplified_head(outside), perl = TRUE)
  names <- all_matches(declarators, "\\b[A-Za-z_]\\w*+(?=\\s*(?:final\\b|[,;()]|:(?!:)))")
  setdiff(names, cpp_keywords)
}

cpp_keywords <- c(
  "alignas", "alignof", "asm", "auto", "bool", "break", "case", "catch", "char", "class", "const",
  "constexpr", "continue", "decltype", "default", "delete", "do", "double", "else", "enum",
  "explicit", "extern", "false", "final", "float", "for", "friend", "goto", "if", "inline", "int",
  "long", "mutable", "namespace", "new", "noexcept", "nullptr", "operator", "override", "private",
  "protected", "public", "return", "short", "signed", "sizeof", "static", "static_assert", "struct",
  "switch", "template", "this", "throw", "true", "try", "typedef", "typename", "union", "unsigned",
  "using", "virtual", "void", "volatile", "wchar_t", "while"
)
