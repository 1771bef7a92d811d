# Functions that make matrices, and that tell their shapes. All are lazy.

builtin_each(c("nrow", "ncol", "NROW", "NCOL"), function(name) {
  function(x) {
    if (isTRUE(x$is_frame)) {
      return(term_local(if (tolower(name) == "nrow") frame_rows(x) else length(x$parts)))
    }
    x <- as_items(x)
    extent <- term_local(if (tolower(name) == "nrow") x$rows else x$columns)
    has_extent <- name == toupper(name) || assumes(x$is_matrix, "matrix")
    if (has_extent) extent else branched(x$is_matrix, extent, constant_local(NULL))
  }
})

builtin("is.matrix", function(x) term_local(x$is_matrix %||% FALSE, "logical"))

builtin(".is_frame", function(x) constant_local(is_frame_local(x)))

builtin("as.vector", function(x) reshaped(as_labels(x)))

builtin("as.matrix", function(x) {
  x <- as_vector_local(x)
  rows <- row_labels(x)
  reshaped(x, x$rows, x$columns, TRUE, list(rows = rows, columns = matrix_labels(x, "columns")))
})

builtin("drop", function(x) {
  x <- as_vector_local(x)
  if (isFALSE(x$is_matrix)) {
    return(x)
  }
  shape <- shape_if(term(x$is_matrix & x$rows != 1 & x$columns != 1), x$rows, x$columns, x)
  result <- do.call(reshaped, c(list(x), shape))
  of_columns <- matrix_labels(x, "columns")
  result$labels <- dropped_labels(result, x$rows, x$columns, row_labels(x), of_columns)
  result
})

builtin("matrix", role = "sized", function(data = constant_local(NA), nrow = NULL, ncol = NULL,
                                           byrow = NULL, dimnames = NULL) {
  data <- as_vector_local(data)
  fail_like(term(data$tag == 0), matrix(NULL))
  rows <- if (!is.null(nrow)) count_term(nrow, matrix(0, -1))
  columns <- if (!is.null(ncol)) count_term(ncol, matrix(0, 1, -1)) else if (is.null(rows)) 1
  enough <- function(other) {
    fail_like(term(other == 0 & data$length > 0), matrix(0, 0))
    held(term(if (data$length == 0) 0 else term_quotient(data$length - 1, max(other, 1)) + 1))
  }
  rows <- rows %||% enough(columns)
  columns <- columns %||% enough(rows)
  length <- product_term(rows, columns)
  by_row <- flag_term(byrow)
  data <- if (are_same_term(length, data$length)) data else reused(data)
  at <- function(k) {
    k <- term(if (by_row) term_remainder(k, rows) * columns + term_quotient(k, rows) else k)
    k <- recycled_position(k, data$length, length)
    term(if (data$length == 0) c_missing(data$type) else data$at(k))
  }
  cells <- new_local(data$type, length, at, data$tag, data$is_cheap && is_single(data))
  result <- reshaped(cells, rows, columns, TRUE)
  if (is.null(dimnames)) result else call_builtin("dimnames<-", result, dimnames)
})

transposed_local <- function(x) {
  is_line <- is_known_as(x$rows, 1) || is_known_as(x$columns, 1)
  at <- function(k) x$at(term(term_quotient(k, x$columns) + term_remainder(k, x$columns) * x$rows))
  result <- if (is_line) x else new_local(x$type, x$length, at, x$tag, x$is_cheap)
  # A product reads it by row and column, and so needs no division.
  result$cell <- function(i, j) cell_of(x)(j, i)
  columns <- row_labels(x)
  labels <- list(rows = matrix_labels(x, "columns"), columns = columns)
  c(reshaped(result, x$columns, x$rows, TRUE, labels), result["cell"])
}

# The function that gives the element in a row and a column.
cell_of <- function(x) {
  x$cell %||% function(i, j) x$at(term(i + j * x$rows))
}

builtin("t", function(x) transposed_local(as_vector_local(x)))

# Only a piece that is a matrix has a say in the rows, unless there is none.
bound_columns <- function(pieces, name) {
  pieces <- lapply(pieces, as_vector_local)
  pieces <- pieces[vapply(pieces, `[[`, "", "type") != "NULL"]
  if (length(pieces) == 0) {
    return(constant_local(NULL))
  }
  longest <- Reduce(term_operators$max, lapply(pieces, `[[`, "length"))
  first_rows <- function(x, rest) term(if (x$is_matrix) x$rows else rest)
  rows <- held(Reduce(first_rows, pieces, longest, right = TRUE))
  for (x in pieces) {
    if (name == "cbind") {
      fail_like(term(x$is_matrix & x$rows != rows), cbind(diag(2), diag(3)))
    } else {
      fail_like(term(x$is_matrix & x$rows != rows), rbind(diag(2), diag(3)))
    }
  }
  widths <- lapply(pieces, function(x) {
    is_there <- term(x$length > 0 | rows == 0 & x$tag != 0)
    held(term(if (x$is_matrix) x$columns else if (is_there) 1 else 0))
  })
  lengths <- unname(lapply(widths, product_term, rows))
  type <- widest_type(pieces)
  elements <- Map(function(x, n) recycled_operands(list(x), type, n)[[1]], pieces, lengths)
  columns <- held(Reduce(term_operators$`+`, widths))
  result <- joined_local(pieces, lengths, unname(elements))
  reshaped(result, rows, columns, TRUE, bound_labels(pieces, rows, widths))
}

bound_labels <- function(pieces, rows, widths) {
  tags <- tags_of(pieces)
  of_columns <- Map(function(x, tag, width) {
    tag <- if (nzchar(tag)) constant_local(tag)
    first_labels(width, list(list(x$is_matrix, x$labels$columns), list(term(!x$is_matrix), tag)))
  }, pieces, tags, widths)
  of_rows <- c(
    lapply(pieces, function(x) list(x$is_matrix, x$labels$rows)),
    lapply(pieces, function(x) list(term(!x$is_matrix & x$length == rows), x$labels$names))
  )
  list(
    rows = first_labels(rows, unname(of_rows)),
    columns = joined_labels(unname(of_columns), unname(widths))
  )
}

builtin("cbind", function(...) bound_columns(list(...), "cbind"))

builtin("rbind", function(...) {
  turned <- lapply(list(...), function(x) {
    x <- as_vector_local(x)
    branched(x$is_matrix, transposed_local(x), x)
  })
  bound <- bound_columns(turned, "rbind")
  if (bound$type == "NULL") bound else transposed_local(bound)
})

builtin_each(c("row", "col"), function(name) {
  function(x) {
    x <- as_vector_local(x)
    fail_like(term(!x$is_matrix), row(1))
    place <- if (name == "row") term_remainder else term_quotient
    at <- function(k) c_text(term(place(k, x$rows) + 1))
    reshaped(new_local("integer", x$length, at, is_cheap = TRUE), x$rows, x$columns, TRUE)
  }
})
