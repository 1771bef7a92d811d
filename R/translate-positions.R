# A subscript as positions from 0, with the fields `length` and `at(k)`. `is_inside` says that all
# are in the vector; otherwise some may be beyond it or missing. `known` has them from 1, if it can.

new_positions <- function(length, at, is_inside = FALSE, is_cheap = FALSE, is_fixed = FALSE) {
  list(length = length, at = at, is_inside = is_inside, is_cheap = is_cheap, is_fixed = is_fixed)
}

all_positions <- function(extent) {
  c(new_positions(extent, identity, TRUE, TRUE, TRUE), list(is_all = TRUE))
}

positions_of <- function(index, extent, labels = NULL) {
  if (index$kind == "empty") {
    return(all_positions(extent))
  }
  index <- as_codes(index)
  if (index$type == "character") {
    names <- if (is.null(labels)) constant_local(character()) else readable_labels(labels)
    return(from_subscripts(call_builtin("match", index, names)))
  }
  if (!is.null(index$known) && is_known_up_to(extent, most_constants)) {
    picked <- quietly(seq_len(extent)[as.vector(index$known[[1]])])
    if (!is.null(picked) && !anyNA(picked)) {
      return(replace(from_subscripts(constant_local(picked)), "is_inside", TRUE))
    }
  }
  if (index$type == "logical") {
    return(marked_positions(index, extent))
  }
  usual_positions(index, extent) %||%
    from_subscripts(call_builtin(".subscripts", index, term_local(extent)))
}

# Of integers from 1, or NA.
from_subscripts <- function(index) {
  known <- index$known[[1]]
  if (length(known) == 1 && !is.na(known)) {
    return(single_position(known[[1]], FALSE))
  }
  index <- reused(index)
  at <- function(k) c_call("arith::minus", index$at(k), 1)
  c(new_positions(index$length, at, FALSE, TRUE, !is.null(known)), list(known = known))
}

marked_positions <- function(index, extent) {
  length <- held(term(if (index$length == 0) 0 else max(index$length, extent)))
  found <- which_positions(length, recycled_operands(list(index), "logical", length)[[1]], TRUE)
  c(found, list(reach = index$length))
}

which_positions <- function(length, test, keeps_na) {
  name <- declare_variable("vector<int>", "which")
  emit_checked("which", name, length, keeps_na, c_lambda(test))
  at <- function(k) sprintf("%s[%s]", name, c_bare(k))
  new_positions(paste0(name, ".length"), at, !keeps_na, is_cheap = TRUE)
}

# Positive numbers, or one with a minus sign. NULL for any other, or if an element has had another.
usual_positions <- function(index, extent) {
  known <- index$known[[1]]
  left_out <- index$negated %||% if (isTRUE(known_number(index) <= -1)) constant_local(-known)
  if (!is.null(left_out)) {
    return(if (is_single(left_out)) all_but_one(left_out, extent))
  }
  is_number <- term(index$tag >= 2)
  if (is_single(index)) {
    return(usual_position(whole_term(index), is_number, extent))
  }
  if (is_relaxed("inside") || length(known) > 0 && !isTRUE(all(known >= 1))) {
    return(NULL)
  }
  span <- index$span %||% if (length(known) > 0) as.list(trunc(range(known)))
  index <- if (is.null(span)) reused(index) else index
  whole <- elements_as(index, "integer")
  is_inside <- if (is.null(span)) {
    is_outside <- function(k) term(whole(k) < 1 | whole(k) > extent)
    term(!holds_for_any(index$length, is_outside))
  } else {
    term(index$length == 0 | span[[1]] >= 1 & span[[2]] <= extent)
  }
  if (assumes(term(is_number & is_inside), "inside")) {
    position <- function(k) term(whole(k) - 1)
    at <- new_positions(index$length, position, TRUE, index$is_cheap, index$is_fixed)
    c(at, list(known = known))
  }
}

usual_position <- function(number, is_number, extent) {
  is_inside <- assumes(term(is_number & number >= 1 & number <= extent), "inside")
  if (is_inside || assumes(term(is_number & number >= 1), "positive")) {
    single_position(number, is_inside)
  }
}

# Of a term that is at least 1.
single_position <- function(number, is_inside) {
  position <- copied(term(number - 1))
  at <- new_positions(1, function(k) position, is_inside, TRUE, TRUE)
  c(at, list(is_present = TRUE, known = if (!is.character(number)) number))
}

# Of one number. It is negative if that is missing or huge.
whole_term <- function(x) {
  known <- known_number(x)
  is_known <- !is.null(known) && abs(known) <= most_length
  if (is_known) trunc(known) else held(elements_as(x, "integer")(0))
}

all_but_one <- function(left_out, extent) {
  number <- whole_term(left_out)
  if (assumes(term(number >= 1 & number <= extent), "left out")) {
    skipped <- copied(term(number - 1))
    at <- function(k) term(if (k < skipped) k else k + 1)
    new_positions(copied(term(extent - 1)), at, TRUE, TRUE, TRUE)
  }
}

# A term for the length that a vector needs, to have all the positions.
needed_length <- function(at) {
  if (isTRUE(at$is_present)) {
    return(term(at$at(0) + 1))
  }
  if (!is.null(at$reach)) {
    return(at$reach)
  }
  last <- reduction("extremes", at$length, function(k) sprintf("(double)%s", at$at(k)))
  copied(sprintf("(int)fmax(%s.greatest + 1, 0.0)", last))
}

has_missing_position <- function(at) {
  if (at$is_inside || isTRUE(at$is_present)) {
    return(FALSE)
  }
  holds_for_any(at$length, function(k) c_call("is_na", at$at(k)))
}

# For one dimension of a matrix, where no subscript may be too large.
dimension_positions <- function(index, extent, labels) {
  at <- positions_of(index, extent, labels)
  if (!at$is_inside) {
    fail_like(term((at$reach %||% 0) > extent), diag(1)[c(TRUE, TRUE), 1])
    is_unnamed <- if (identical(index$type, "character")) has_missing_position(at) else FALSE
    fail_like(term(needed_length(at) > extent | is_unnamed), diag(1)[2, 1])
    at$is_inside <- isTRUE(at$is_present) || identical(index$type, "character")
  }
  at
}

# list(rows, columns, cells) for x[i, j].
block_positions <- function(x, i, j, is_assignment = FALSE) {
  if (is_assignment) {
    fail_like(term(!x$is_matrix), `[<-`(1:2, 1, 1, 0))
  } else {
    fail_like(term(!x$is_matrix), (1:2)[1, 1])
  }
  rows <- dimension_positions(i, x$rows, x$labels$rows)
  columns <- dimension_positions(j, x$columns, x$labels$columns)
  is_inside <- rows$is_inside && columns$is_inside
  at <- function(k) {
    is_line <- is_known_as(columns$length, 1)
    row <- rows$at(if (is_line) k else term_remainder(k, rows$length))
    column <- columns$at(if (is_line) 0 else term_quotient(k, rows$length))
    term(if (is_inside | row >= 0 & column >= 0) row + column * x$rows else "na_integer")
  }
  cells <- new_positions(
    product_term(rows$length, columns$length), at, is_inside,
    rows$is_cheap && columns$is_cheap, rows$is_fixed && columns$is_fixed
  )
  list(rows = rows, columns = columns, cells = cells)
}

# For x[i], where `i` may be a matrix with a row and a column in each of its rows.
vector_positions <- function(x, index) {
  is_pairs <- if (index$kind == "vector" && index$type %in% c("integer", "double")) {
    term(x$is_matrix & index$is_matrix & index$columns == 2)
  }
  if (!isFALSE(is_pairs %||% FALSE)) {
    cells <- function() call_builtin(".cells", index, term_local(x$rows), term_local(x$columns))
    index <- branched(is_pairs, cells(), index)
  }
  positions_of(index, x$length, x$labels$names)
}

element_at <- function(x, at, k) {
  position <- at$at(k)
  if (at$is_inside) {
    return(x$at(position))
  }
  has_number <- isTRUE(at$is_present)
  is_inside <- term((has_number | position >= 0) & position < x$length)
  term(if (is_inside) x$at(position) else c_missing(x$type))
}

gathered_local <- function(x, at) {
  # One element is worth a variable, where a longer view of an input is not.
  is_view <- x$is_cheap && at$is_cheap && !is_known_as(at$length, 1)
  is_fixed <- is_view && x$is_fixed && at$is_fixed
  result <- new_local(x$type, at$length, function(k) element_at(x, at, k), x$tag, is_view, is_fixed)
  result$levels <- x$levels
  result
}

# The same, with the names of the elements.
picked_local <- function(x, at) {
  result <- gathered_local(x, at)
  result$labels$names <- labels_at_positions(x$labels$names, at)
  result
}

stored_positions <- function(at) {
  at$length <- copied(at$length)
  at$at <- working_local(working_vector(at$length, at$at, "int"), at$length, "integer")$at
  replace(at, c("is_cheap", "is_fixed"), list(TRUE, FALSE))
}

reused_positions <- function(at) {
  if (at$is_cheap) at else stored_positions(at)
}
