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
  x <- new_local(type, length(value), at, is_cheap = TRUE, is_fixed = TRUE)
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

# These two refuse any other kind of local.
as_vector_local <- function(x) {
  x <- as_items(x)
  if (is.null(x$levels)) x else factor_strings(x)
}

as_numbers <- function(x) {
  if (!is.null(as_items(x)$levels)) {
    refuse("A factor is where numbers are needed.", "Use as.integer() for its codes.")
  }
  if (x$type == "character") {
    refuse("Strings can only be compared, and used as names.", "Give numbers here.")
  }
  x
}

# Code for an argument that must be one number.
one_number <- function(x, type = "double") {
  x <- as_numbers(x)
  fail_at_limit(term(x$length != 1), "An argument that must be one number has another length.")
  elements_as(x, type)(0)
}

known_number <- function(x) {
  value <- x$known[[1]]
  if (length(value) == 1 && (is.numeric(value) || is.logical(value)) && !is.na(value)) value[[1]]
}

# A term for an argument such as `na.rm`, which is `default` if it was not given.
flag_term <- function(x, default = FALSE) {
  if (is.null(x)) default else condition_term(x)
}

most_length <- 2^31 - 1

stop_if_too_long <- function(condition) {
  fail_at_limit(condition, "A vector inside an element can have at most 2^31 - 1 elements.")
}

# A term for a length that the user gave. R cuts off its fraction, and refuses as in `example`.
count_term <- function(x, example) {
  x <- as_numbers(x)
  site <- list(example = substitute(example))
  fail_if(term(x$length != 1), site)
  count <- known_number(x)
  if (!is.null(count) || x$type != "double") {
    count <- count %||% held(x$at(0))
    fail_if(term(count < 0), site)
    stop_if_too_long(!is.character(count) && count > most_length)
    return(if (is.character(count)) count else trunc(count + 0))
  }
  count <- held(x$at(0), "double")
  fail_if(term(!(count >= 0)), site)
  stop_if_too_long(term(count > most_length))
  copied(paste0("(int)", count))
}

product_term <- function(x, y) {
  if (!is_known_as(x, 1) && !is_known_as(y, 1)) {
    wide <- if (is.character(x)) paste0("(double)", x) else if (is.character(y)) c_double(x) else x
    stop_if_too_long(term(wide * y > most_length))
  }
  held(term(x * y))
}

recycled_position <- function(k, length, result_length) {
  if (are_same_term(length, result_length)) {
    return(k)
  }
  if (!is.character(length) && (!is.character(k) || length <= 1)) {
    return(term_remainder(k, length))
  }
  if (is_known_as(k, 0)) 0 else c_call("recycled", k, length)
}
