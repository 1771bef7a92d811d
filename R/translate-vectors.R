# Functions that make vectors. All are lazy.

builtin("c", function(...) {
  pieces <- lapply(list(...), function(x) {
    x <- as_items(x)
    if (is_single(x)) reused(x) else x
  })
  levels <- unique(lapply(pieces, `[[`, "levels"))
  if (length(levels) > 1) {
    refuse("A factor can be joined only to one with the same levels.", "Use as.integer().")
  }
  tags <- tags_of(pieces)
  lengths <- unname(lapply(pieces, `[[`, "length"))
  result <- joined_local(pieces, lengths, lapply(pieces, elements_as, widest_type(pieces)))
  result$labels$names <- joined_labels(unname(Map(tagged_labels, pieces, tags)), lengths)
  result$levels <- if (length(levels) > 0) levels[[1]]
  result
})

# `elements` give those of each piece in the widest type.
joined_local <- function(pieces, lengths, elements) {
  is_used <- !vapply(lengths, is_known_as, NA, 0)
  total <- Reduce(term_operators$`+`, lapply(lengths, c_cast, type = "double"), 0)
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
  x <- fixed_local("integer", length, function(k) c_text(term(first + step * k)))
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
  ends <- lapply(list(from, to), range_end)
  first <- ends[[1]]$number
  last <- ends[[2]]$number
  if (!assumes(term(ends[[1]]$is_whole & ends[[2]]$is_whole), "whole")) {
    return(call_builtin(".real_range", from, to))
  }
  low <- held(term(min(first, last)))
  high <- held(term(max(first, last)))
  stop_if_too_long(term(c_cast("double", high) - low >= most_length))
  step <- copied(term(if (first <= last) 1 else 0 - 1))
  range_local(first, step, copied(term(high - low + 1)), list(low, high))
})

# Terms for it as an integer, and for whether that is exact.
range_end <- function(x) {
  x <- as_numbers(x)
  fail_like(term(x$length == 0), 1:integer())
  known <- known_number(x)
  if (!is.null(known)) {
    return(list(number = trunc(known), is_whole = abs(known) <= most_length && known %% 1 == 0))
  }
  given <- copied(x$at(0), c_type(x$type))
  fail_like(c_call("is_missing", given), 1:NA)
  if (x$type != "double") {
    return(list(number = given, is_whole = TRUE))
  }
  number <- copied(c_call("to_integer", given))
  list(number = number, is_whole = term(c_call("to_double", number) == given))
}

zeros_local <- function(type, length) {
  count <- count_term(length, numeric(-1))
  new_local(type, count, function(k) converted_code("0", "logical", type), is_cheap = TRUE)
}

vector_makers <- c(numeric = "double", double = "double", integer = "integer", logical = "logical")

builtin_each(names(vector_makers), role = "sized", function(name) {
  function(length = constant_local(0)) zeros_local(vector_makers[[name]], length)
})

builtin("vector", role = "sized", function(mode = constant_local("logical"),
                                           length = constant_local(0)) {
  mode <- fixed_value(mode, "`mode`")
  if (!isTRUE(mode %in% names(vector_makers))) {
    refuse("An element has only vectors of numbers.", "Use a matrix, with a column for each part.")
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
  if (is_known_up_to(length, most_constants) && !is.character(period) && period > 0) {
    at$known <- vapply(seq_len(length) - 1, position, 0) + 1
  }
  if (!is_known_as(x$length, 0)) {
    names <- labels_at_positions(x$labels$names, at)
    result$labels$names <- first_labels(length, list(list(term(x$length > 0), names)))
  }
  result$levels <- x$levels
  result
}

builtin(c("rep", "rep.int"), role = "sized", function(x, times = NULL, length.out = NULL,
                                                      each = NULL) {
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
  repeated_local(reshaped(as_items(x)), 1, count_term(length.out, rep_len(1, -1)))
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
