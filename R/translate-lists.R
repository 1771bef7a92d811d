# Lists and data frames. One that an element makes has fixed `parts`, each a local, and `is_frame`
# if they are a data frame's columns. One of the caller's can give each element a different part.

list_local <- function(parts, is_frame = FALSE) {
  list(kind = "list", parts = parts, is_frame = is_frame)
}

builtin("list", function(...) {
  list_local(lapply(list(...), function(x) if (x$kind == "empty") refuse_kind(x) else x))
})

builtin("unlist", function(x, use.names = constant_local(TRUE)) {
  x <- opened(x)
  if (x$kind == "list") {
    x <- apply_builtin(builtins$c, lapply(x$parts, function(part) call_builtin("unlist", part)))
  }
  if (fixed_flag(use.names, "use.names")) x else call_builtin("unname", x)
})

is_list_local <- function(x) {
  x$kind == "list" || x$kind == "host" && is.list(source_value(x$host))
}

is_frame_local <- function(x) {
  isTRUE(x$is_frame) || x$kind == "host" && is.data.frame(source_value(x$host))
}

# A short list of the caller's, as one whose parts can be changed.
opened <- function(x) {
  value <- if (x$kind == "host") source_value(x$host)
  if (is.factor(value)) {
    return(as_items(x))
  }
  is_record <- is.list(value) && (!is.object(value) || is.data.frame(value))
  if (!is_record || length(value) > most_fixed_names) {
    return(x)
  }
  part <- function(k, hint) input_local(add_source(call("[[", x$host, k)), hint)
  parts <- Map(part, seq_along(value), names(value) %||% rep(x$hint, length(value)))
  result <- list_local(stats::setNames(parts, names(value)), is.data.frame(value))
  result$is_set <- x$is_set
  result
}

builtin("$", role = "syntax", function(code, is_wanted) {
  x <- translate(code[[2]])
  name <- as.character(code[[3]])
  if (x$kind == "host") {
    return(input_local(add_source(call("$", x$host, name)), name))
  }
  if (x$kind != "list") {
    fail_like(term((x$tag %||% 1) != 0), (1:2)$name)
  }
  found <- pmatch(name, names(x$parts))
  if (is.na(found)) constant_local(NULL) else checked_part(x$parts[[found]], name)
})

checked_part <- function(x, name) {
  if (x$kind == "clash") refuse_kind(x, name) else x
}

part_name <- function(index) {
  if (is.null(as_vector_local(index)$known) && is.null(index$host)) {
    refuse("A loop cannot go over the parts of a list that an element has made.", "Use a matrix.")
  }
  which <- fixed_value(index, "The part")
  if (!is_string(which) && !(is.numeric(which) && length(which) == 1 && isTRUE(which >= 1))) {
    refuse("This is no part of the list.", "Give one name or one number.")
  }
  which
}

list_part <- function(x, index) {
  if (x$kind == "list") {
    which <- part_name(index)
    fail_like(is.numeric(which) && which > length(x$parts), list()[[1]])
    return(checked_part(x$parts[[which]] %||% constant_local(NULL), as.character(which)))
  }
  count <- add_parameter("int", "parts", call("length", x$host))
  stand_in <- new_local("integer", count, identity)
  if (identical(index$type, "character")) {
    stand_in$labels$names <- input_local(add_source(call("names", x$host)), "names")
  }
  position <- held(one_position(stand_in, list(index))$at(0))
  fail_like(sprintf("!%s", c_call("is_inside", position, count)), list()[[1]])
  list_piece(x, position)
}

with_part <- function(x, index, value) {
  which <- part_name(index)
  if (is.numeric(which) && which > length(x$parts) + 1) {
    refuse("This would leave a gap in the list.", "Use a matrix, with a column for each part.")
  }
  is_removal <- identical(value$type, "NULL")
  if (x$is_frame && !is_removal) {
    value <- as_column(as_items(call_builtin("unname", value)), frame_rows(x))
  }
  x$parts[[which]] <- if (!is_removal) value
  x
}

as_column <- function(x, rows) {
  if (are_same_term(x$length, rows)) {
    return(x)
  }
  is_unfit <- term(x$length != rows & (x$length == 0 | term_remainder(rows, max(x$length, 1)) != 0))
  fail_at_limit(is_unfit, "The values do not fit the rows of the data frame.")
  repeated_local(x, 1, rows)
}

frame_rows <- function(x) {
  if (x$kind == "host") {
    return(add_parameter("int", "rows", call("nrow", x$host)))
  }
  column <- Find(function(part) opened(part)$kind == "vector", x$parts)
  opened(column %||% refuse("The data frame has no column of numbers."))$rows
}

# x[i, j] of a data frame.
frame_part <- function(x, i, j, drops) {
  if (j$kind != "empty" && is.null(j$known) && is.null(j$host)) {
    return(call_builtin("[", list_part(x, j), i))
  }
  columns <- opened(x)$parts %||% refuse_kind(x)
  if (j$kind != "empty") {
    columns <- columns[fixed_value(j, "The columns")]
    fail_like(anyNA(names(columns)), data.frame()[, 1])
  }
  if (identical(i$type, "character")) {
    refuse("A data frame's rows have no names here.", "Find them by match() outside the function.")
  }
  at <- reused_positions(positions_of(i, frame_rows(x)))
  rows <- lapply(lapply(columns, opened), function(column) {
    is_plain <- column$kind == "vector" && isFALSE(column$is_matrix)
    if (is_plain) gathered_local(column, at) else list(kind = "clash")
  })
  if (length(rows) == 1 && drops) checked_part(rows[[1]], names(rows)) else list_local(rows, TRUE)
}

# The vectors of a list, one after another, or NULL if it holds anything else.
packed_list <- function(x) {
  x <- unname(cuda_collect(as.list(x)))
  is_plain <- function(piece) (is.numeric(piece) || is.logical(piece)) && is.null(dim(piece))
  if (all(vapply(x, is_plain, NA)) && sum(as.double(lengths(x))) <= most_length) {
    tags <- as.integer(type_tag(vapply(x, typeof, "")))
    list(
      values = unlist(x) %||% logical(), starts = c(0L, cumsum(lengths(x))), tags = tags,
      are_alike = length(unique(tags)) == 1, are_single = all(lengths(x) == 1)
    )
  }
}

# The vector at a position, from 0, of a list of the caller's.
list_piece <- function(x, position) {
  packed <- add_source(call("packed_list", x$host))
  if (is.null(source_value(packed))) {
    refuse(
      "An element can take its own part of a list only if all the parts are numeric vectors.",
      "Leave out the others, or put the data in a matrix and give each element a column."
    )
  }
  field <- function(name) add_source(call("$", packed, name))
  vector <- function(name) input_elements(field(name), source_value(field(name)), name, FALSE)
  values <- vector("values")
  start <- copied(vector("starts")$at(position))
  end <- vector("starts")$at(term(position + 1))
  length <- if (source_value(field("are_single"))) 1 else copied(term(end - start))
  tag <- if (source_value(field("are_alike"))) values$tag else copied(vector("tags")$at(position))
  at <- function(k) values$at(term(start + k))
  piece <- fixed_local(values$type, length, at, tag)
  names <- names(source_value(field("values")))
  if (!is.null(names)) {
    names <- input_elements(call("names", field("values")), names, "names", FALSE)
    piece$labels$names <- new_labels(length, function(k) names$at(term(start + k)), is_fixed = TRUE)
  }
  piece
}

# The parts are the first variables of a frame of its own.
builtin("with", role = "syntax", function(code, is_wanted) {
  given <- code_arguments(code, alist(data = , expr = ))
  data <- opened(translate(given$data))
  parts <- data$parts %||% refuse("with() needs a short list or data frame.", "Use `$` instead.")
  parts <- parts[intersect(names(parts), all.names(given$expr))]
  formals <- stats::setNames(rep(alist(part = ), length(parts)), names(parts))
  apply_closure(inner_function(formals, given$expr), parts, is_wanted)
})
