# Tells a program's declarations apart: "kept" for the device, "host", or "optional" for what stays
# if something that stays names it.
#
# `known` has words: the program's `macros` and its `spaces`, the `markers` of device code, and the
# `declarers`, which may bring in what device code needs. The last two include macros.

device_markers <- c("__global__", "__device__", "__constant__", "__managed__", "__shared__")

type_keywords <- c(
  "struct", "class", "union", "enum", "typedef", "using", "namespace", "constexpr", "static_assert"
)

# Adds the role, the names that it declares, and its words, or for host code its `locals`. Also the
# positions of its `host` members, and those where it `lacks` a word, by that word.
with_role <- function(declaration, bytes, known) {
  members <- nested_members(declaration, known)
  code <- as_bytes(rawToChar(bytes[setdiff(declaration$from:declaration$to, members$host)]))
  names <- declared_names(declaration, code)
  role <- declaration_role(declaration, names, known)
  local <- "(?:\\w\\s+|,\\s*(?=\\w+\\s*=))\\K[A-Za-z_]\\w*+(?=\\s*[=;,)>({])"
  # NVRTC takes a real constant that is computed from another only as constexpr.
  is_computed <- has_match(
    declaration$head, "^\\s*(static\\s+)?const\\s+\\w+\\s+\\w+\\s*=(?!(?s).*(\\w\\s*\\(|\\[))"
  )
  c(declaration[c("from", "to", "has_body")], list(
    role = role, names = names, words = if (role != "host") identifiers(code),
    locals = if (role == "host" && declaration$has_body) all_matches(code, local, useBytes = TRUE),
    host = members$host,
    lacks = c(if (is_computed && role == "optional") c(constexpr = declaration$from), members$lacks)
  ))
}

# A virtual function stays, since it changes its class's layout.
function_role <- function(declaration, known) {
  head <- declaration$head
  called <- identifiers(sub("(?s)\\(.*", "", head, perl = TRUE))
  is_macro <- !declaration$has_body && all(called %in% c(known$macros, "_Pragma"))
  if (any(identifiers(head) %in% c(known$markers, "virtual")) ||
        is_macro && any(identifiers(head) %in% known$declarers) ||
        has_match(head, "=\\s*(default|delete)\\s*$")) {
    "kept"
  } else if ("constexpr" %in% called || declaration$specializes) {
    "optional"
  } else {
    if (is_macro) "macro" else "host"
  }
}

# In a class, a macro may declare a member.
nested_members <- function(declaration, known) {
  role <- function(each) if (is_function_head(each$head)) function_role(each, known) else "kept"
  inner <- lapply(declaration$members, function(member) {
    is_host <- role(member) == "host"
    if (is_host) list(host = member$from:member$to) else nested_members(member, known)
  })
  is_constexpr <- role(declaration) == "optional" && "constexpr" %in% identifiers(declaration$head)
  list(
    host = unlist(lapply(inner, `[[`, "host")),
    lacks = c(
      if (is_constexpr) c("__device__" = declaration$from), unlist(lapply(inner, `[[`, "lacks"))
    )
  )
}

declaration_role <- function(declaration, names, known) {
  head <- declaration$head
  space <- all_matches(head, "^\\s*using\\s+namespace\\s+(::)?\\K[\\w:]+")
  if (length(space) > 0) {
    ours <- c("std", "cub", "cooperative_groups", "nvcuda", "nvcuda::wmma", "cuda", "cuda::std")
    is_own <- sub("::.*", "", space) %in% c(known$spaces, known$macros, "cudar")
    return(if (space %in% ours || is_own) "kept" else "host")
  }
  if (is_function_head(head)) {
    return(sub("macro", "host", function_role(declaration, known)))
  }
  words <- identifiers(head)
  is_constant <- has_match(head, "^[^=]*\\bconst\\b[^*=]*(=|$)")
  if (any(words %in% c(known$markers, "static_assert")) || length(names) == 0) {
    "kept"
  } else if (is_constant || any(words %in% c(type_keywords, known$macros))) {
    "optional"
  } else {
    "host"
  }
}
