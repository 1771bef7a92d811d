# Functions that make vectors and matrices, and that tell their shapes. All are lazy.

builtin("c", function(...) {
  pieces <- lapply(list(...), function(x) {
    x <- as_vector_local(x)
    if (is_single(x)) reused(x) else x
  })
  tags <- names(pieces) %||% character(length(pieces))
  lengths <- unname(lapply(pieces, `[[`, "length"))
  result <- joined_local(pieces, lengths, lapply(pieces, elements_as, widest_type(pieces)))
  result$labels$names <- joined_labels(unname(Map(tagged_labels, pieces, tags)), lengths)
  result
})

# `elements` give those of each piece in the widest type.
joined_local <- function(pieces, lengths, elements) {
  is_used <- !vapply(lengths, is_known_as, NA, 0)
  total <- Reduce(term_operators$`+`, lapply(lengths, function(n) if (is.character(n)) paste0("(double)", n) else n), 0)
  if (sum(is_used) > 1) {
    stop_if_too_long(term(total > most_length))
  }
  ends <- c(0, running_terms(function(x, y) held(term(x + y)), lengths[is_used], 0))
  type <- widest_type(pieces)
  at <- if (any(is_used)) in_pieces(elements[is_used], ends[-1]) else function(k) c_missing(type)
  is_cheap <- all(vapply(pieces, `[[`, NA, "is_cheap")) && length(pieces) <= 2
  new_local(type, ends[[length(ends)]], at, widest_tag(pieces), is_cheap)
}

# From `first`, by `step` of 1 or -1. Both are terms that no variable changes.
range_local <- function(first, step, length, span) {
  force(step)
  x <- new_local("integer", length, function(k) c_text(term(first + step * k)), is_cheap = TRUE, is_fixed = TRUE)
  c(x, list(span = span))
}

counting_local <- function(length) {
  length <- copied(length)
  range_local(1, 1, length, list(1, length))
}

builtin("seq_len", role = "sized", function(length.out) {
  counting_local(count_term(length.out, seq_len(-1)))
})

builtin("seq_along", function(along.with) counting_local(length_term(along.with)))

builtin(":", role = "sized", function(from, to) {
  ends <- lapply(list(from, to), function(x) {
    x <- as_numbers(x)
    fail_like(term(x$length == 0), 1:integer())
    number <- known_number(x) %||% held(elements_as(x, "double")(0), "double")
    if (is.character(number)) fail_like(c_call("is_missing", number), 1:NA)
    number
  })
  whole_range(ends[[1]], ends[[2]], from$type != "double", to$type != "double") %||%
    call_builtin(".real_range", from, to)
})

# `from` and `to` are doubles. NULL unless they are whole numbers that an integer holds.
whole_range <- function(from, to, is_whole_from, is_whole_to) {
  whole <- function(x) if (is.character(x)) copied(c_call("to_integer", x)) else if (abs(x) <= most_length) trunc(x) else 0
  first <- whole(from)
  last <- whole(to)
  is_exact <- function(whole, x, is) if (is) TRUE else if (is.character(x)) c_infix(c_call("to_double", whole), "==", x) else whole == x
  if (!assumes(term(is_exact(first, from, is_whole_from) & is_exact(last, to, is_whole_to)), "whole")) {
    return(NULL)
  }
  low <- held(term(min(first, last)))
  high <- held(term(max(first, last)))
  stop_if_too_long(term((if (is.character(high)) paste0("(double)", high) else high) - low >= most_length))
  range_local(first, copied(term(if (first <= last) 1 else 0 - 1)), copied(term(high - low + 1)), list(low, high))
}

zeros_local <- function(type, length) {
  count <- count_term(length, numeric(-1))
  new_local(type, count, function(k) converted_code("0", "logical", type), is_cheap = TRUE)
}

vector_makers <- c(numeric = "double", double = "double", integer = "integer", logical = "logical")

builtin_each(names(vector_makers), role = "sized", function(name) {
  function(length = constant_local(0)) zeros_local(vector_makers[[name]], length)
})

builtin("vector", role = "sized", function(mode = constant_local("logical"), length = constant_local(0)) {
  mode <- fixed_value(mode, "`mode`")
  if (!isTRUE(mode %in% names(vector_makers))) {
    refuse("An element can make only vectors of numbers.", "Use a matrix, with a column for each part.")
  }
  zeros_local(vector_makers[[mode]], length)
})

repeated_local <- function(x, each, length) {
  x <- reused(x)
  period <- product_term(x$length, each)
  fail_like(term(each == 0 & x$length > 0 & length > 0), rep(1, each = 0, length.out = 1))
  position <- function(k) term_quotient(recycled_position(k, period, length), each)
  at <- new_positions(length, position, is_inside = TRUE, is_cheap = is_single(x))
  result <- new_local(x$type, length, function(k) {
    term(if (x$length == 0) c_missing(x$type) else x$at(if (is_single(x)) 0 else position(k)))
  }, x$tag, at$is_cheap)
  if (!is.character(length) && length <= most_constants && !is.character(period) && period > 0) {
    at$known <- vapply(seq_len(length) - 1, position, 0) + 1
  }
  if (!is_known_as(x$length, 0)) {
    result$labels$names <- first_labels(length, list(list(term(x$length > 0), labels_at_positions(x$labels$names, at))))
  }
  result$levels <- x$levels
  result
}

builtin(c("rep", "rep.int"), role = "sized", function(x, times = NULL, length.out = NULL, each = NULL) {
  x <- as_items(x)
  each <- if (is.null(each)) 1 else count_term(each, rep(1, each = -1))
  if (!is.null(length.out)) {
    return(repeated_local(x, each, count_term(length.out, rep(1, length.out = -1))))
  }
  period <- product_term(x$length, each)
  if (!is.null(times) && !assumes(term(as_numbers(times)$length == 1), "once")) {
    return(call_builtin(".repeated", repeated_local(x, each, period), times))
  }
  count <- if (is.null(times)) 1 else count_term(times, rep(1, -1))
  repeated_local(x, each, product_term(period, count))
})

builtin("rep_len", role = "sized", function(x, length.out) {
  repeated_local(reshaped(as_vector_local(x)), 1, count_term(length.out, rep_len(1, -1)))
})

builtin("rev", function(x) {
  x <- as_items(x)
  at <- new_positions(x$length, function(k) term(x$length - 1 - k), TRUE, TRUE)
  at$known <- if (!is.null(x$labels$names$known)) rev(seq_along(x$labels$names$known[[1]]))
  picked_local(x, at)
})

length_term <- function(x) {
  if (x$kind == "list") length(x$parts) else as_items(x)$length
}

builtin("length", function(x) term_local(length_term(x)))

builtin_each(c("nrow", "ncol", "NROW", "NCOL"), function(name) {
  function(x) {
    if (isTRUE(x$is_frame)) {
      return(term_local(if (tolower(name) == "nrow") frame_rows(x) else length(x$parts)))
    }
    x <- as_items(x)
    extent <- term_local(if (tolower(name) == "nrow") x$rows else x$columns)
    if (name == toupper(name) || assumes(x$is_matrix, "matrix")) extent else branched(x$is_matrix, extent, constant_local(NULL))
  }
})

builtin("is.matrix", function(x) term_local(x$is_matrix %||% FALSE, "logical"))

builtin(".is_frame", function(x) constant_local(is_frame_local(x)))

builtin("as.vector", function(x) reshaped(as_vector_local(x)))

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
  is_matrix <- held(term(x$is_matrix & x$rows != 1 & x$columns != 1), "bool")
  result <- reshaped(x, held(term(if (is_matrix) x$rows else x$length)), held(term(if (is_matrix) x$columns else 1)), is_matrix)
  result$labels <- dropped_labels(result, x$rows, x$columns, row_labels(x), matrix_labels(x, "columns"))
  result
})

builtin("matrix", role = "sized", function(data = constant_local(NA), nrow = NULL, ncol = NULL, byrow = NULL, dimnames = NULL) {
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
    term(if (data$length == 0) c_missing(data$type) else data$at(recycled_position(k, data$length, length)))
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
  c(reshaped(result, x$columns, x$rows, TRUE, list(rows = matrix_labels(x, "columns"), columns = columns)), result["cell"])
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
  rows <- held(Reduce(function(x, rest) term(if (x$is_matrix) x$rows else rest), pieces, longest, right = TRUE))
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
  elements <- Map(function(x, length) recycled_operands(list(x), widest_type(pieces), length)[[1]], pieces, lengths)
  columns <- held(Reduce(term_operators$`+`, widths))
  result <- joined_local(pieces, lengths, unname(elements))
  reshaped(result, rows, columns, TRUE, bound_labels(pieces, rows, widths))
}

bound_labels <- function(pieces, rows, widths) {
  tags <- names(pieces) %||% character(length(pieces))
  of_columns <- Map(function(x, tag, width) {
    tag <- if (nzchar(tag)) constant_local(tag)
    first_labels(width, list(list(x$is_matrix, x$labels$columns), list(term(!x$is_matrix), tag)))
  }, pieces, tags, widths)
  of_rows <- c(
    lapply(pieces, function(x) list(x$is_matrix, x$labels$rows)),
    lapply(pieces, function(x) list(term(!x$is_matrix & x$length == rows), x$labels$names))
  )
  list(rows = first_labels(rows, unname(of_rows)), columns = joined_labels(unname(of_columns), unname(widths)))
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
