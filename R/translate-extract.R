# `[`, `[[` and `$`.

builtin("[", function(x, ..., drop = NULL) {
  subscripts <- list(...)
  if (is_data_frame_local(x) && length(subscripts) == 2) {
    return(frame_part(x, subscripts[[1]], subscripts[[2]]))
  }
  is_factor <- x$kind == "host" || isTRUE(x$is_factor)
  x <- as_vector_local(x)
  if (length(subscripts) > 2) {
    refuse("An element has only vectors and matrices.", "Give one or two subscripts.")
  }
  if (length(subscripts) == 2) {
    return(block_of(x, block_positions(x, subscripts[[1]], subscripts[[2]]), flag_term(drop, TRUE)))
  }
  if (length(subscripts) == 0 || subscripts[[1]]$kind == "empty" || x$type == "NULL") {
    return(x)
  }
  at <- vector_positions(x, subscripts[[1]])
  result <- gathered_local(x, at)
  result$labels$names <- labels_at_positions(x$labels$names, at)
  c(result, if (is_factor) list(is_factor = TRUE))
})

block_of <- function(x, at, drops) {
  rows <- at$rows$length
  columns <- at$columns$length
  result <- gathered_local(x, at$cells)
  is_matrix <- held(term(!drops | rows != 1 & columns != 1), "bool")
  result[shape_fields] <- list(
    held(term(if (is_matrix) rows else result$length)), held(term(if (is_matrix) columns else 1)), is_matrix
  )
  of_rows <- labels_at_positions(x$labels$rows, at$rows)
  of_columns <- labels_at_positions(x$labels$columns, at$columns)
  result$labels <- dropped_labels(result, rows, columns, of_rows, of_columns)
  result
}

# For a matrix of `rows` and `columns` that may have become a vector. One cell has a name only if
# just one dimension has.
dropped_labels <- function(x, rows, columns, of_rows, of_columns) {
  by_rows <- term(!x$is_matrix & columns == 1 & (rows != 1 | is.null(of_columns)))
  by_columns <- term(!x$is_matrix & rows == 1 & (columns != 1 | is.null(of_rows)))
  Filter(length, list(
    names = first_labels(x$length, list(list(by_rows, of_rows), list(by_columns, of_columns))),
    rows = first_labels(x$rows, list(list(x$is_matrix, of_rows))),
    columns = first_labels(x$columns, list(list(x$is_matrix, of_columns)))
  ))
}

builtin("[[", function(x, ..., exact = NULL) {
  subscripts <- list(...)
  if (x$kind == "list" || x$kind == "host" && is.list(source_value(x$host))) {
    return(list_part(x, subscripts[[1]]))
  }
  x <- as_vector_local(x)
  at <- one_position(x, subscripts)
  fail_like(term(needed_length(at) > x$length), (1:2)[[3]])
  at$is_inside <- isTRUE(at$is_present)
  gathered_local(x, at)
})

one_position <- function(x, subscripts, is_assignment = FALSE) {
  if (!length(subscripts) %in% 1:2) {
    refuse("An element has only vectors and matrices.", "Give one or two subscripts.")
  }
  subscripts <- lapply(subscripts, function(index) {
    index <- as_vector_local(index)
    fail_like(term(index$length == 0), (1:2)[[integer()]])
    fail_like(term(index$length > 1), (1:2)[[1:2]])
    if (index$type == "character") {
      return(index)
    }
    number <- whole_term(index)
    fail_like(term(number <= 0 & number != "na_integer"), (1:3)[[.details]], number)
    if (is.character(number)) scalar_local("integer", number) else index
  })
  if (length(subscripts) == 2) {
    at <- block_positions(x, subscripts[[1]], subscripts[[2]], is_assignment)$cells
  } else {
    at <- positions_of(subscripts[[1]], x$length, x$labels$names)
    fail_like(if (subscripts[[1]]$type == "character") has_missing_position(at) else FALSE, (1:2)[[3]])
  }
  replace(at, "length", 1)
}

builtin("$", role = "syntax", function(code, is_wanted) {
  x <- translate(code[[2]])
  name <- as.character(code[[3]])
  if (x$kind == "host") {
    return(input_local(add_source(call("$", x$host, name)), name))
  }
  if (x$kind != "list") {
    fail_like(TRUE, (1:2)$name)
  }
  found <- pmatch(name, names(x$parts))
  if (is.na(found)) constant_local(NULL) else checked_part(x$parts[[found]], name)
})

checked_part <- function(x, name) {
  if (x$kind == "clash") refuse_kind(x, name) else x
}

list_part <- function(x, index) {
  index <- as_vector_local(index)
  if (x$kind == "list") {
    which <- fixed_value(index, "The part of a list that is made in an element")
    part <- quietly(x$parts[[which]])
    fail_like(is.null(part) && !is.character(which), list()[[1]])
    return(checked_part(part %||% constant_local(NULL), as.character(which)))
  }
  parts <- add_parameter("int", "parts", call("length", x$host))
  stand_in <- new_local("integer", parts, identity)
  if (index$type == "character") {
    stand_in$labels$names <- input_local(add_source(call("names", x$host)), "names")
  }
  at <- one_position(stand_in, list(index))
  position <- held(at$at(0))
  fail_like(sprintf("!%s", c_call("is_inside", position, parts)), list()[[1]])
  list_piece(x, position)
}

builtin("list", function(...) {
  list_local(lapply(list(...), function(x) if (x$kind == "empty") refuse_kind(x) else x))
})

is_data_frame_local <- function(x) {
  x$kind == "host" && is.data.frame(source_value(x$host))
}

# Some rows of a data frame are a list of its columns.
frame_part <- function(x, i, j) {
  which <- if (j$kind != "empty") fixed_value(j, "The columns of a data frame")
  columns <- opened(x)$parts %||% refuse_kind(x)
  columns <- if (j$kind == "empty") columns else columns[which]
  fail_like(anyNA(names(columns)), data.frame()[, 1])
  at <- positions_of(if (i$kind == "empty") i else reused(i), add_parameter("int", "rows", call("nrow", x$host)))
  if (!at$is_cheap) {
    at$at <- working_local(working_vector(at$length, at$at, "int"), at$length, "integer")$at
    at$is_cheap <- TRUE
  }
  rows <- lapply(columns, function(column) {
    is_factor <- column$kind == "host"
    column <- if (is_factor) factor_as_strings(column) else column
    is_plain <- column$kind == "vector" && isFALSE(column$is_matrix)
    if (is_plain) c(gathered_local(column, at), if (is_factor) list(is_factor = TRUE)) else list(kind = "clash")
  })
  if (length(which) == 1 && length(rows) == 1) rows[[1]] else list_local(rows)
}
