# What a translated function reads from R. A source is R code that is run again at each call. The
# translation holds for as long as each source keeps its signature, and parameters carry the values.

# An input's names, and a matrix's columns, are constants of the kernel if there are so few.
most_fixed_names <- 64
most_fixed_columns <- 8

# Gives the symbol that stands for the source's value. `is_exact` makes all of it the signature.
add_source <- function(code, is_exact = FALSE, value = read_source(code)) {
  for (source in tr$sources) {
    if (identical(source$code, code) && source$is_exact == is_exact) {
      return(source$symbol)
    }
  }
  symbol <- as.name(sprintf(".s%d", length(tr$sources) + 1))
  signature <- if (is_exact) value else input_signature(value)
  # A recording must see the comparison with it, which identical() skips for the same object.
  signature <- if (is.function(value)) signature else unfollowed(signature)
  assign(as.character(symbol), value, tr$found)
  source <- list(symbol = symbol, code = code, is_exact = is_exact, signature = signature)
  tr$sources[[length(tr$sources) + 1]] <- source
  symbol
}

read_source <- function(code) {
  on.exit(tr$is_reading <- FALSE)
  tr$is_reading <- TRUE
  eval(code, tr$found)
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
  if (isNamespace(home)) home else c(home$.verb, home$.in_front_of, attr(f, "generic"))
}

has_plain_elements <- function(x) {
  is_plain <- !is.object(x) || is_array(x) || inherits(x, c("ts", "AsIs", "table", "cuda_array"))
  is_plain && type_of(x) %in% c(local_types, "float")
}

input_local <- function(symbol, hint) {
  x <- source_value(symbol)
  if (is.function(x)) {
    return(host_function(symbol, hint))
  }
  if (!has_plain_elements(x) || length(dim(x)) > 2) {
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
    return(fixed_local(type, 1, function(k) number))
  }
  held_as <- if (type_of(x) == "float") "float" else c_type(type)
  name <- add_parameter(sprintf("const %s *__restrict__", held_as), hint, values)
  pattern <- if (held_as == "float") "to_double(%s[%s])" else "%s[%s]"
  fixed_local(type, length, function(k) sprintf(pattern, name, c_bare(k)))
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
    if (!is.null(result$labels$names$known)) {
      result$length <- result$rows <- length(x)
    }
    return(result)
  }
  result$labels <- Filter(length, list(rows = labels("rownames"), columns = labels("colnames")))
  extent <- function(which, reader, is_fixed) {
    is_fixed <- is_fixed || length(x) < 2 || !is.null(result$labels[[which]]$known)
    code <- call(reader, symbol)
    if (is_fixed) read_source(code) else add_parameter("int", paste(hint, which), code)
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

fixed_flag <- function(x, name) {
  isTRUE(as.logical(fixed_value(x, sprintf("`%s`", name))))
}

# The R value of an argument that decides what code is written.
fixed_value <- function(x, what) {
  if (!is.null(x$known)) {
    return(x$known[[1]])
  }
  if (is.null(x$host)) {
    refuse(paste(what, "must be the same for all elements."), "Choose between two calls with `if`.")
  }
  source_value(add_source(call("cuda_collect", x$host), is_exact = TRUE))
}
