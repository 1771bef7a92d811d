# match(), %in% and findInterval(), which search a sorted table.

# list(values, positions) of the elements that are not missing, in order.
sorted_present <- function(x) {
  found <- sorted(x, carried = TRUE, counts_missing = TRUE)
  present <- length(x) - found$missing
  lapply(found[c("values", "positions")], slice, 0, present)
}

# A class may have its own way to match.
matching_type <- function(x, table) {
  for (each in Filter(Negate(is_array), list(x, table))) {
    if (is.object(host_data(each))) no_kernel("There is no kernel to match %s.", describe(each))
  }
  common_type(x, table)
}

# The position of each element's first match, or -1. Without `says_where`, only the sign is right.
matching_positions <- function(x, table, says_where = TRUE) {
  x <- x %||% logical()
  table <- table %||% logical()
  type <- matching_type(x, table)
  table <- convert(flat(on_device(table, device_of(x, table))), type)
  known <- sorted_present(table)
  at <- searched("place", known$values, x, type)
  if (says_where && length(known$values) > 0) {
    at <- choose_by(at < 0L, -1L, gather(convert(known$positions, "integer"), pmax(at, 0L)))
  }
  if (length(known$values) == length(table)) {
    return(at)
  }
  # NA and NaN sort as one, and match as two.
  first <- function(is_such) if (any(is_such)) which.max(is_such) - 1L else -1L
  x <- flat(on_device(x, array_device(table)))
  of_missing <- choose_by(is.nan(x), first(is.nan(table)), first(is.na(table) & !is.nan(table)))
  choose_by(is.na(x), of_missing, at)
}

# One number that was asked about in R is answered there.
answer_for <- function(x, result) {
  if (length(x) == 1 && !is_array(x)) cuda_collect(result) else result
}

# match() of a factor's few values. Only the distinct elements of `table` need come to R.
first_places <- function(values, table, nomatch, incomparables = NULL) {
  if (!is_array(if (is.factor(table)) factor_codes(table) else table)) {
    return(base::match(values, table, nomatch, incomparables))
  }
  places <- which(!duplicated(if (is.factor(table)) as.integer(table) else flat(table)))
  found <- base::match(values, cuda_collect(table[places, drop = FALSE]), NA, incomparables)
  replace(cuda_collect(places)[found], is.na(found), base::match(0, 1, nomatch))
}

match_values <- function(x, table, nomatch = NA_integer_, incomparables = NULL) {
  # R's own can crash on these.
  if (!is.null(incomparables) && !is.atomic(incomparables) && !is.list(incomparables)) {
    stop_argument("`incomparables` must be a vector, not %s.", describe(incomparables))
  }
  if (is.factor(x)) {
    return(relabelled(x, function(values) first_places(values, table, nomatch, incomparables)))
  }
  at <- matching_positions(x, table)
  if (length(incomparables) > 0 && !isFALSE(incomparables)) {
    at <- choose_by(on_device(x %in% incomparables, array_device(at)), -1L, at)
  }
  answer_for(x, choose_by(at < 0L, with_argument_errors(match(0, 1, nomatch)), at + 1L))
}

array_mask("match", match_values, test = vector_test("x", "table"))

array_mask("%in%", test = vector_test("x", "table"), function(x, table) {
  if (is.factor(x)) {
    return(relabelled(x, function(values) first_places(values, table, 0L) > 0))
  }
  answer_for(x, matching_positions(x, table, says_where = FALSE) >= 0L)
})

# As integers, and NA for what is missing. With `is_closed`, the outer end of the breaks belongs to
# the interval inside it.
interval_numbers <- function(x, breaks, is_left_open, is_closed) {
  count <- length(breaks)
  numbers <- searched(if (is_left_open) "below" else "not_above", breaks, x)
  if (!is_closed || count == 0) {
    return(numbers)
  }
  x <- flat(on_device(x, array_device(numbers)))
  is_at_end <- x == flat(breaks)[if (is_left_open) 1 else count]
  choose_by(is_at_end, if (is_left_open) 1L else count - 1L, numbers)
}

is_in_order <- function(x) {
  if (!is_array(x)) {
    return(!anyNA(x) && !is.unsorted(x))
  }
  x <- flat(x)
  !anyNA(x) && (length(x) < 2 || all(slice(x, 1, length(x) - 1) >= slice(x, 0, length(x) - 1)))
}

array_mask("findInterval", arrays = c("vec", "x"), function(x, vec, rightmost.closed = FALSE,
                                                            all.inside = FALSE, left.open = FALSE) {
  common_type(x, vec)
  count <- check_extent(length(vec), "length(vec)")
  if (!is_in_order(vec)) {
    stop_argument("'vec' must be sorted non-decreasingly and not contain NAs")
  }
  check_flag(all.inside)
  is_closed <- check_flag(rightmost.closed) && !all.inside
  numbers <- interval_numbers(x, vec, check_flag(left.open), is_closed)
  if (all.inside && count > 0) {
    numbers <- choose_by(numbers == 0L, 1L, pmin(numbers, as.integer(count - 1)))
  }
  answer_for(x, numbers)
})
