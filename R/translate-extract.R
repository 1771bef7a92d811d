# `[` and `[[`.

builtin("[", function(x, ..., drop = NULL) {
  subscripts <- list(...)
  if (is_frame_local(x) && length(subscripts) == 2) {
    drops <- is.null(drop) || fixed_flag(drop, "drop")
    return(frame_part(x, subscripts[[1]], subscripts[[2]], drops))
  }
  x <- if (is.null(drop)) as_items(x) else as_vector_local(x)
  if (length(check_subscripts(subscripts, 0)) == 2) {
    return(block_of(x, block_positions(x, subscripts[[1]], subscripts[[2]]), flag_term(drop, TRUE)))
  }
  if (length(subscripts) == 0 || subscripts[[1]]$kind == "empty") {
    return(x)
  }
  unless_null(x, picked_local(x, vector_positions(x, subscripts[[1]])))
})

check_subscripts <- function(subscripts, least) {
  if (length(subscripts) < least || length(subscripts) > 2) {
    refuse("An element has only vectors and matrices.", "Give one or two subscripts.")
  }
  subscripts
}

# Any part of NULL is NULL.
unless_null <- function(x, part) {
  is_there <- if (is.character(x$length)) term(x$tag != 0) else !is_known_as(x$tag, 0)
  if (assumes(is_there, "not NULL")) part else branched(is_there, part, constant_local(NULL))
}

block_of <- function(x, at, drops) {
  rows <- at$rows$length
  columns <- at$columns$length
  result <- gathered_local(x, at$cells)
  result[shape_fields] <- shape_if(term(!drops | rows != 1 & columns != 1), rows, columns, result)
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
  subscripts <- check_subscripts(list(...), 1)
  if (is_frame_local(x) && length(subscripts) == 2) {
    return(frame_part(x, subscripts[[1]], subscripts[[2]], TRUE))
  }
  if (is_list_local(x)) {
    return(list_part(x, subscripts[[1]]))
  }
  x <- as_items(x)
  unless_null(x, {
    at <- one_position(x, subscripts)
    fail_like(term(needed_length(at) > x$length), (1:2)[[3]])
    gathered_local(x, replace(at, "is_inside", isTRUE(at$is_present)))
  })
})

one_position <- function(x, subscripts, is_assignment = FALSE) {
  subscripts <- lapply(check_subscripts(subscripts, 1), function(index) {
    index <- as_codes(index)
    fail_like(term(index$length == 0), (1:2)[[integer()]])
    fail_like(term(index$length > 1), (1:2)[[1:2]])
    if (index$type == "character") {
      return(index)
    }
    if (index$type == "double" && is.null(index$known)) {
      fail_like(term(index$at(0) > most_length), (1:2)[[3]])
    }
    number <- whole_term(index)
    fail_like(term(number <= 0 & number != "na_integer"), (1:3)[[.details]], number)
    if (is.character(number)) scalar_local("integer", number) else index
  })
  if (length(subscripts) == 2) {
    at <- block_positions(x, subscripts[[1]], subscripts[[2]], is_assignment)$cells
  } else {
    at <- positions_of(subscripts[[1]], x$length, x$labels$names)
    is_name <- subscripts[[1]]$type == "character"
    fail_like(if (is_name) has_missing_position(at) else FALSE, (1:2)[[3]])
  }
  replace(at, "length", 1)
}
