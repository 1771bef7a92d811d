# Sorts and selections.

# list(keys, at): the keys in order with missing ones last, and the positions that they came from.
ordered_keys <- function(x, is_decreasing) {
  signed <- function(code) term(if (is_decreasing) sprintf("(-%s)", code) else code)
  keys <- working_vector(x$length, function(k) signed(elements_as(x, "double")(k)))
  others <- lapply(c("int", "double", "int"), function(type) working_vector(x$length, type = type))
  emit_call("ordering::sort", "self", keys, others[[1]], others[[2]], others[[3]])
  list(
    keys = function(k) signed(sprintf("%s[%s]", keys, c_bare(k))),
    at = new_positions(x$length, working_local(others[[1]], x$length, "integer")$at, TRUE, TRUE)
  )
}

builtin("order", role = "costly", function(..., decreasing = NULL) {
  keys <- lapply(unname(list(...)), function(x) reshaped(as_numbers(x)))
  if (length(keys) == 0 || any(nzchar(...names()))) {
    refuse_arguments("order", formals())
  }
  is_decreasing <- flag_term(decreasing)
  at <- all_positions(keys[[1]]$length)
  for (x in rev(keys)) {
    fail_like(term(x$length != at$length), order(1, 1:2))
    at <- composed_positions(at, ordered_keys(gathered_local(x, at), is_decreasing)$at)
  }
  subscripts_local(at, keys[[1]])
})

composed_positions <- function(outer, inner) {
  force(outer)
  new_positions(inner$length, function(k) outer$at(inner$at(k)), TRUE, TRUE)
}

builtin("sort", role = "costly", function(x, decreasing = NULL, na.last = NULL) {
  x <- as_numbers(x)
  keeps_missing <- if (!is.null(na.last)) fixed_value(na.last, "`na.last`") else NA
  if (isFALSE(keeps_missing)) {
    refuse("sort() can put missing values only last.", "Use `na.last = TRUE`.")
  }
  found <- ordered_keys(x, flag_term(decreasing))
  if (is.na(keeps_missing)) {
    is_present <- function(k) sprintf("(double)!is_missing(%s)", found$keys(k))
    present <- copied(sprintf("(int)%s.all", reduction("plain_sum", x$length, is_present)))
    is_whole <- !is.character(x$length) && assumes(term(present == x$length), "present")
    found$at$length <- if (is_whole) x$length else present
  }
  at <- function(k) converted_code(found$keys(k), "double", x$type)
  result <- new_local(x$type, found$at$length, at, x$tag, is_cheap = TRUE)
  result$labels$names <- labels_at_positions(x$labels$names, found$at)
  result
})

# The values of this rank, from 1, and of the next. Both are NA if any is, or if there are none.
builtin(".ranked", function(x, rank) {
  work <- working_copy_of(x)
  pair <- declare_variable("ordering::neighbours", "ranked")
  emit("%s = %s;", pair, c_call("ordering::select", "self", work, term(whole_term(rank) - 1)))
  at <- function(k) term(if (k == 0) paste0(pair, ".value") else paste0(pair, ".next"))
  new_local("double", 2, at, is_cheap = TRUE)
})

# The middle of an even number of integers is a double.
builtin("median", role = "costly", function(x, na.rm = NULL) {
  x <- reshaped(as_numbers(x))
  x <- branched(flag_term(na.rm), call_builtin(".present", x), x)
  length <- copied(x$length)
  pair <- builtins$.ranked$translate(x, term_local(term(length - length %/% 2)))
  is_even <- term(length %% 2 == 0)
  middle <- c_call("ordering::middle", pair$at(0), pair$at(1))
  value <- copied(term(if (is_even) middle else pair$at(0)), "double")
  tag <- term(if (x$tag != 3 & is_even & sprintf("!is_missing(%s)", pair$at(0))) 3 else x$tag)
  type <- if (is.character(tag)) "double" else local_types[tag + 1]
  if (type == "NULL") {
    return(constant_local(NULL))
  }
  scalar_local(type, converted_code(value, "double", type), held(tag))
})

# The names that quantile() gives.
builtin(".percentages", function(probs) {
  label <- function(code) call("names", call("quantile", 0, call("cuda_collect", code)))
  code <- host_code(probs)
  if (!is.null(probs$known)) {
    constant_local(quietly(eval(label(code), topenv())))
  } else {
    (if (!is.null(code)) shared_result(label(code))) %||% new_labels(probs$length, function(k) {
      refuse("These quantiles would have other names in each element.", "Give `names = FALSE`.")
    })
  }
})
