# Names and dimnames are locals of strings, in which 0 is no name. Most are constants, and cost
# nothing. The others are not stored with their vectors unless the function turns out to read them.

c_string <- function(text) {
  if (is.na(text)) {
    return("na_integer")
  }
  tr$strings <- union(tr$strings, text[nzchar(text)])
  c_integer(base::match(text, tr$strings, 0))
}

keeps_labels <- function() {
  "labels" %in% tr$relaxed
}

new_labels <- function(length, at, is_fixed = FALSE) {
  new_local("character", length, at, is_fixed = is_fixed)
}

forgotten_labels <- function(length) {
  new_labels(length, function(k) start_over("labels"), is_fixed = TRUE)
}

blank_labels <- function(length) {
  new_labels(length, function(k) "0", is_fixed = TRUE)
}

# The term that each kind of labels is as long as.
label_extents <- c(names = "length", rows = "rows", columns = "columns")

# The first of the `choices` whose test holds. Each is list(test, labels), and either may be NULL.
first_labels <- function(length, choices) {
  choices <- Filter(function(choice) !is.null(choice[[2]]) && !isFALSE(choice[[1]]), choices)
  if (length(choices) == 0) {
    return(NULL)
  }
  if (isTRUE(choices[[1]][[1]]) && (length(choices) == 1 || !is.null(choices[[1]][[2]]$known))) {
    return(choices[[1]][[2]])
  }
  new_labels(length, function(k) {
    own <- lapply(choices, function(choice) term(if (choice[[1]]) choice[[2]]$at(k) else "0"))
    Reduce(function(x, otherwise) term(if (x != 0) x else otherwise), own, right = TRUE)
  })
}

# Those of its "rows" or "columns", which a local has only while it is a matrix.
matrix_labels <- function(x, which) {
  first_labels(x[[which]], list(list(x$is_matrix, x$labels[[which]])))
}

# The names of a vector count as those of a column's rows.
row_labels <- function(x) {
  choices <- list(list(x$is_matrix, x$labels$rows), list(term(!x$is_matrix), x$labels$names))
  first_labels(x$rows, choices)
}

# `at` are positions, as R/translate-positions.R makes them.
labels_at_positions <- function(labels, at) {
  if (is.null(labels) || isTRUE(at$is_all)) {
    return(labels)
  }
  if (!is.null(labels$known) && !is.null(at$known)) {
    return(constant_local(names(stats::setNames(nm = labels$known[[1]])[at$known])))
  }
  new_labels(at$length, is_fixed = labels$is_fixed && at$is_fixed, function(k) {
    element_at(labels, at, k)
  })
}

has_known_names <- function(x) {
  is.null(x$labels$names) || !is.null(x$labels$names$known)
}

most_tags <- 128

# The names that c() gives a piece that has this tag.
tagged_labels <- function(x, tag) {
  own <- x$labels$names
  if (!nzchar(tag)) {
    return(own)
  }
  if (is_known_up_to(x$length, most_constants) && has_known_names(x)) {
    piece <- stats::setNames(logical(x$length), own$known[[1]])
    return(if (x$length > 0) constant_local(names(unlist(stats::setNames(list(piece), tag)))))
  }
  tr$tags <- union(tr$tags, tag)
  if (length(tr$tags) > most_tags) {
    refuse("Too many names are made as the function runs.", "Use unname() inside c().")
  }
  number <- base::match(tag, tr$tags) - 1
  new_labels(x$length, function(k) {
    position <- term(if (x$length == 1) 0 else k + 1)
    c_call("tagged_name", number, if (is.null(own)) 0 else own$at(k), position)
  })
}

# Of pieces that follow each other. `parts` has NULL for a piece without labels.
joined_labels <- function(parts, lengths) {
  if (all(vapply(parts, is.null, NA))) {
    return(NULL)
  }
  blank <- function(n) {
    if (is.character(n) || n > most_constants) blank_labels(n) else constant_local(character(n))
  }
  parts <- Map(function(part, n) part %||% blank(n), parts, lengths)
  known <- lapply(parts, `[[`, "known")
  if (all(lengths(known) > 0) && !any(vapply(lengths, is.character, NA))) {
    return(constant_local(as.character(unlist(known))))
  }
  ends <- running_terms(term_operators$`+`, lengths, 0)
  new_labels(ends[[length(ends)]], in_pieces(lapply(parts, `[[`, "at"), ends))
}

# The function of a position that takes each of `pieces` up to its end.
in_pieces <- function(pieces, ends) {
  from <- function(k, piece) {
    start <- if (piece > 1) ends[[piece - 1]] else 0
    own <- function() pieces[[piece]](term(k - start))
    is_last <- piece == length(pieces)
    if (is_last) own() else term(if (k < ends[[piece]]) own() else from(k, piece + 1))
  }
  function(k) from(k, 1)
}

with_labels <- function(x, which, value) {
  x <- as_items(x)
  value <- as_labels(value)
  if (!value$type %in% c("character", "NULL")) {
    refuse("Names must be strings.", "Write them as strings, or set them on the result.")
  }
  labels <- x$labels
  labels[[which]] <- if (value$type != "NULL") reshaped(value)
  if (value$type != "NULL") {
    fail_like(if (which == "names") FALSE else term(!x$is_matrix), `rownames<-`(1, "a"))
    fail_at_limit(term(value$length != x[[label_extents[which]]]), "Give one name to each place.")
    labels[[which]]$known <- if (!is.null(value$known)) list(as.vector(value$known[[1]]))
  }
  result <- reshaped(x, x$rows, x$columns, x$is_matrix, labels)
  result$is_fixed <- x$is_fixed
  result
}

label_functions <- c(names = "names", rownames = "rows", colnames = "columns")

builtin_each(names(label_functions), function(name) {
  function(x) {
    if (x$kind == "list") {
      if (x$is_frame && name == "rownames") refuse("A data frame's rows have no names here.")
      return(constant_local(if (name == "names" || x$is_frame) names(x$parts)))
    }
    x <- as_items(x)
    labels <- if (name == "names") x$labels$names else matrix_labels(x, label_functions[[name]])
    labels <- labels %||% constant_local(NULL)
    if (tr$frame$is_library || !is.null(labels$known)) labels else null_if_blank(labels)
  }
})

null_if_blank <- function(labels) {
  labels <- readable_labels(labels)
  is_there <- held(holds_for_any(labels$length, function(k) term(labels$at(k) != 0)), "bool")
  length <- held(term(if (is_there) labels$length else 0))
  new_local("character", length, labels$at, held(term(if (is_there) 4 else 0)))
}

# The names that tagged_labels() makes as the function runs are strings only in R.
readable_labels <- function(labels) {
  if (is.null(labels$known) && length(tr$tags) > 0) {
    is_made <- function(k) term(labels$at(k) < 0 & labels$at(k) != "na_integer")
    message <- "An element cannot read a name that c() has made from a tag and a vector."
    fail_at_limit(holds_for_any(labels$length, is_made), message)
  }
  labels
}

builtin("dimnames<-", function(x, value) {
  parts <- if (identical(value$type, "NULL")) list(value, value) else opened(value)$parts
  if (length(parts) != 2) {
    refuse("Dimnames must be a list of two.", "Write list(rows, columns), with NULL for none.")
  }
  with_labels(with_labels(x, "rows", parts[[1]]), "columns", parts[[2]])
})

builtin_each(paste0(names(label_functions), "<-"), function(name) {
  function(x, value) with_labels(x, label_functions[[sub("<-", "", name)]], value)
})

builtin("setNames", function(object, nm) with_labels(object, "names", nm))

builtin("unname", function(obj) {
  x <- as_items(obj)
  reshaped(x, x$rows, x$columns, x$is_matrix)
})
