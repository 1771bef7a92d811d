# What a translated function reads from R. A source is R code that is run again at each call. The
# translation holds for as long as each source keeps its signature, and parameters carry the values.

# An input's names, and a matrix's columns, are constants of the kernel if there are so few.
most_fixed_names <- 64
most_fixed_columns <- 8

# Gives the symbol that stands for the source's value. `is_exact` makes all of it the signature.
add_source <- function(code, is_exact = FALSE, value = eval(code, tr$found)) {
  for (source in tr$sources) {
    if (identical(source$code, code) && source$is_exact == is_exact) {
      return(source$symbol)
    }
  }
  symbol <- as.name(sprintf(".s%d", length(tr$sources) + 1))
  signature <- if (is_exact) value else input_signature(value)
  assign(as.character(symbol), value, tr$found)
  source <- list(symbol = symbol, code = code, is_exact = is_exact, signature = signature)
  tr$sources[[length(tr$sources) + 1]] <- source
  symbol
}

source_value <- function(symbol) {
  tr$found[[as.character(symbol)]]
}

# All that input_local() takes from a value.
input_signature <- function(x) {
  if (!is.function(x)) {
    .Call(C_input_signature, x)
  } else if (is.primitive(x)) {
    x
  } else {
    list(formals(x), body(x), builtin_home(x))
  }
}

# Closures with the same code differ if one of them is R's own.
builtin_home <- function(f) {
  home <- environment(f)
  if (isNamespace(home)) home else home$.verb
}

is_plain_input <- function(x) {
  is_plain <- !is.object(x) || is_array(x) || inherits(x, c("ts", "AsIs", "table", "cuda_array"))
  is_plain && type_of(x) %in% c(local_types, "float") && length(dim(x)) <= 2
}

input_local <- function(symbol, hint) {
  x <- source_value(symbol)
  if (is.function(x)) {
    return(host_function(symbol, hint))
  }
  if (!is_plain_input(x)) {
    return(list(kind = "host", host = symbol, hint = hint))
  }
  if (is.null(attributes(x)) && (length(x) == 0 || length(x) == 1 && !is.numeric(x))) {
    return(constant_local(x))
  }
  if (length(x) > most_length) {
    refuse(sprintf("`%s` has more than 2^31 - 1 elements.", hint), "Work on it in parts.")
  }
  result <- input_shape(input_elements(symbol, x, hint), symbol, hint)
  # A verb would work on floats in float, and an element does so in double.
  result$host <- if (type_of(x) != "float") symbol
  result
}

# Gives a parameter's name. Those that the kernel does not mention are never worked out.
add_parameter <- function(type, hint, code) {
  for (name in names(tr$parameters)) {
    if (identical(tr$parameters[[name]], list(type = type, code = code))) {
      return(name)
    }
  }
  name <- fresh_name(hint)
  tr$parameters[[name]] <- list(type = type, code = code)
  name
}

input_elements <- function(code, x, hint, may_be_fixed = TRUE) {
  type <- if (type_of(x) == "float") "double" else type_of(x)
  length <- add_parameter("int", paste0(hint, "_length"), call("length", code))
  length <- if (may_be_fixed && length(x) < 2) length(x) else length
  values <- if (type == "character") call("string_numbers", code, quote(.strings)) else code
  if (is_known_as(length, 1) && !is_array(x)) {
    name <- add_parameter("double", hint, call("as.double", values))
    number <- if (type == "double") name else c_call("to_integer", name)
    return(new_local(type, 1, function(k) number, is_cheap = TRUE, is_fixed = TRUE))
  }
  held_as <- if (type_of(x) == "float") "float" else c_type(type)
  name <- add_parameter(sprintf("const %s *__restrict__", held_as), hint, values)
  pattern <- if (held_as == "float") "to_double(%s[%s])" else "%s[%s]"
  new_local(type, length, function(k) sprintf(pattern, name, c_bare(k)), is_cheap = TRUE, is_fixed = TRUE)
}

input_shape <- function(result, symbol, hint) {
  x <- source_value(symbol)
  labels <- function(reader) {
    text <- match.fun(reader)(x)
    if (length(text) > most_fixed_names) {
      input_elements(call(reader, symbol), text, paste(hint, reader))
    } else if (length(text) > 0) {
      constant_local(unname(text))
    }
  }
  if (length(dim(x)) < 2) {
    result$labels$names <- labels("names")
    result$length <- result$rows <- if (length(result$labels$names$known)) length(x) else result$length
    return(result)
  }
  result$labels <- Filter(length, list(rows = labels("rownames"), columns = labels("colnames")))
  extent <- function(which, reader, is_fixed) {
    is_fixed <- is_fixed || length(x) < 2 || !is.null(result$labels[[which]]$known)
    if (is_fixed) match.fun(reader)(x) else add_parameter("int", paste(hint, which), call(reader, symbol))
  }
  result$rows <- extent("rows", "nrow", nrow(x) == ncol(x) && ncol(x) <= most_fixed_columns)
  result$columns <- extent("columns", "ncol", ncol(x) <= most_fixed_columns)
  result$is_matrix <- TRUE
  if (!is.character(result$rows) && !is.character(result$columns)) {
    result$length <- length(x)
  }
  result
}

# `table` has the function's own strings, and gains those of this call.
string_numbers <- function(x, table) {
  x <- as.character(x)
  table$text <- union(table$text, x[nzchar(x) & !is.na(x)])
  replace(base::match(x, table$text, 0L), is.na(x), NA)
}

# The local for R code that needs no element, or NULL if it fails.
shared_result <- function(code, hint = as.character(code[[1]])) {
  result <- quietly(list(eval(code, tr$found)))
  if (!is.null(result)) {
    input_local(add_source(call("quietly", code), value = result[[1]]), hint)
  }
}

# The R value of an argument that decides what code is written.
fixed_value <- function(x, what) {
  if (!is.null(x$known)) {
    return(x$known[[1]])
  }
  if (is.null(x$host)) {
    refuse(sprintf("%s must be the same for all elements.", what), "Choose between two calls with `if`.")
  }
  source_value(add_source(call("cuda_collect", x$host), is_exact = TRUE))
}

factor_as_strings <- function(x) {
  if (!is.factor(source_value(x$host))) {
    return(x)
  }
  strings <- input_local(add_source(call("as.character", x$host)), x$hint)
  strings$host <- NULL
  c(strings, list(is_factor = TRUE))
}

# A short list of the caller's, as one whose parts can be changed.
opened <- function(x) {
  value <- if (x$kind == "host") source_value(x$host)
  is_record <- is.list(value) && (!is.object(value) || is.data.frame(value))
  if (!is_record || length(value) > most_fixed_names) {
    return(x)
  }
  hints <- names(value) %||% rep(x$hint, length(value))
  parts <- lapply(seq_along(value), function(k) input_local(add_source(call("[[", x$host, k)), hints[k]))
  c(list_local(stats::setNames(parts, names(value))), x["is_set"][!is.null(x$is_set)])
}

# The vectors of a list, one after another, or NULL if it holds anything else.
packed_list <- function(x) {
  x <- cuda_collect(as.list(x))
  is_plain <- function(piece) (is.numeric(piece) || is.logical(piece)) && is.null(dim(piece))
  if (all(vapply(x, is_plain, NA)) && sum(as.double(lengths(x))) <= most_length) {
    tags <- as.integer(type_tag(vapply(x, typeof, "")))
    list(
      values = unlist(unname(x)) %||% logical(), starts = c(0L, cumsum(unname(lengths(x)))), tags = tags,
      are_alike = length(unique(tags)) == 1, are_single = all(lengths(x) == 1)
    )
  }
}

# The vector at a position, from 0, of a list of the caller's.
list_piece <- function(x, position) {
  packed <- add_source(call("packed_list", x$host))
  if (is.null(source_value(packed))) {
    refuse(
      "Each element can take its own part of a list only if all the parts are plain numeric vectors.",
      "Put the data in a matrix, and give each element a column."
    )
  }
  field <- function(name, is_exact = FALSE) add_source(call("$", packed, as.name(name)), is_exact)
  vector <- function(name) input_elements(field(name), source_value(field(name)), name, FALSE)
  values <- vector("values")
  start <- copied(vector("starts")$at(position))
  end <- vector("starts")$at(term(position + 1))
  length <- if (source_value(field("are_single"))) 1 else copied(term(end - start))
  tag <- if (source_value(field("are_alike"))) values$tag else copied(vector("tags")$at(position))
  at <- function(k) values$at(term(start + k))
  piece <- new_local(values$type, length, at, tag, is_cheap = TRUE, is_fixed = TRUE)
  names <- names(source_value(field("values")))
  if (!is.null(names)) {
    names <- input_elements(call("names", field("values")), names, "names", FALSE)
    piece$labels$names <- new_labels(length, function(k) names$at(term(start + k)), is_fixed = TRUE)
  }
  piece
}
