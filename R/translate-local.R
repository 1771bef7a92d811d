# A local is what the translator knows of an R value inside an element. Its `kind` is "vector",
# "list", "function", "empty" for a missing argument, "host" for another object of the caller's, or
# "clash" where paths bring values that nothing can hold. A vector has these fields:
# - `type` is the widest that it can have, in which it is kept, and `tag` a term for the one it has.
# - `length`, `rows`, `columns` and `is_matrix` are terms. A plain vector has one column.
# - `at(k)` gives code for the element at a position from 0. It has no effects and cannot fail.
# - `labels` may hold `names`, `rows` and `columns`: see R/translate-labels.R.
# - `is_cheap` says that `at()` only loads, and `is_fixed` that it reads none of the variables.
# - `known` is a list of its value, if that is a constant. `host` is R code for it, if it is the
#   same for all elements. `span` has terms for bounds on its elements, none of which is missing.

# In the order of their tags. A string is kept as its number in a table.
local_types <- c("NULL", "logical", "integer", "double", "character")

type_tag <- function(type) {
  base::match(type, local_types) - 1
}

c_type <- function(type) {
  if (type == "double") "double" else "int"
}

c_missing <- function(type) {
  if (type == "double") "na_double()" else "na_integer"
}

new_local <- function(type, length, at, tag = type_tag(type), is_cheap = FALSE, is_fixed = FALSE) {
  if (!is.character(length)) {
    tr$longest <- max(tr$longest, length)
  }
  list(
    kind = "vector", type = type, tag = tag, length = length, rows = length, columns = 1,
    is_matrix = FALSE, at = at, labels = list(), is_cheap = is_cheap, is_fixed = is_fixed
  )
}

# For an input, a constant or a range.
fixed_local <- function(type, length, at, tag = type_tag(type)) {
  new_local(type, length, at, tag, is_cheap = TRUE, is_fixed = TRUE)
}

scalar_local <- function(type, code, tag = type_tag(type)) {
  force(code)
  new_local(type, 1, function(k) code, tag, is_cheap = is_simple(code))
}

# Of a length or a test.
term_local <- function(x, type = "integer") {
  if (!is.character(x)) {
    return(constant_local(as.vector(x, type)))
  }
  scalar_local(type, if (type == "logical") sprintf("(int)%s", x) else x)
}

empty_local <- list(kind = "empty")

is_given <- function(x) {
  !is.null(x) && !identical(x$type, "NULL")
}

is_single <- function(x) {
  is_known_as(x$length, 1)
}

most_constants <- 256

is_constant <- function(x) {
  is_plain <- all(names(attributes(x)) %in% c("names", "dim", "dimnames"))
  typeof(x) %in% local_types && is_plain && length(dim(x)) %in% c(0, 2) &&
    length(x) <= most_constants
}

constant_local <- function(value) {
  type <- typeof(value)
  literal <- switch(type, double = c_double, character = c_string, c_integer)
  table <- NULL
  at <- function(k) {
    if (length(value) == 0) {
      return(c_missing(type))
    }
    if (!is.character(k) || length(unique(as.vector(value))) == 1 && !identical(value[[1]], 0)) {
      return(literal(value[if (is.character(k)) 1 else k + 1]))
    }
    table <<- table %||% declare_variable(
      paste("const", c_type(type)), "constants",
      sprintf("[] = {%s}", toString(vapply(value, function(x) c_bare(literal(x)), "")))
    )
    sprintf("%s[%s]", table, c_bare(k))
  }
  x <- fixed_local(type, length(value), at)
  labels <- list(names = names(value), rows = rownames(value), columns = colnames(value))
  x$labels <- lapply(Filter(length, labels), function(text) constant_local(unname(text)))
  if (is.matrix(value)) {
    x[shape_fields] <- list(nrow(value), ncol(value), TRUE)
  }
  x$known <- list(value)
  x
}

shape_fields <- c("rows", "columns", "is_matrix")

# The same elements in another shape, and with other labels.
reshaped <- function(x, rows = x$length, columns = 1, is_matrix = FALSE, labels = list()) {
  x[shape_fields] <- list(rows, columns, is_matrix)
  x$labels <- Filter(Negate(is.null), labels)
  x$is_fixed <- x$is_fixed && !any(vapply(list(rows, columns, is_matrix), is.character, NA))
  x[c("known", "host", "key", "negated", "cell")] <- NULL
  x
}

# The shape of `x` as a matrix if the test holds, and else as a vector.
shape_if <- function(is_matrix, rows, columns, x) {
  is_matrix <- held(is_matrix, "bool")
  rows <- held(term(if (is_matrix) rows else x$length))
  list(rows, held(term(if (is_matrix) columns else 1)), is_matrix)
}

shaped_like <- function(x, model) {
  reshaped(x, model$rows, model$columns, model$is_matrix, model$labels)
}

converted_code <- function(code, from, to) {
  if (from == to || from == "NULL" || to == "character" || from == "logical" && to == "integer") {
    return(if (from == "NULL") c_missing(to) else code)
  }
  if (to == "double" && grepl("^[0-9]+$", code)) {
    return(paste0(code, ".0"))
  }
  c_call(paste0("to_", to), code)
}

# The function that gives the elements of `x` in a type.
elements_as <- function(x, type) {
  force(x)
  function(k) converted_code(x$at(k), x$type, type)
}

can_mix <- function(types) {
  !any(types == "character") || all(types %in% c("character", "NULL"))
}

widest_type <- function(locals, least = "NULL") {
  types <- vapply(locals, `[[`, "", "type")
  if (!can_mix(types)) {
    refuse("Strings and numbers cannot be mixed.", "Keep the strings outside the function.")
  }
  local_types[max(type_tag(c(types, least))) + 1]
}

widest_tag <- function(locals, least = "NULL") {
  tags <- lapply(locals, `[[`, "tag")
  known <- max(type_tag(least), unlist(Filter(Negate(is.character), tags)))
  if (known >= type_tag(widest_type(locals, least))) {
    return(known)
  }
  held(Reduce(function(x, y) term(max(x, y)), unique(Filter(is.character, tags)), known))
}
