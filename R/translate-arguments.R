# What a function asks of its arguments.

# These two refuse any other kind of local.
as_vector_local <- function(x) {
  if (!is.null(as_items(x)$levels)) {
    refuse("This cannot take a factor.", "Use as.integer() for its codes.")
  }
  x
}

as_numbers <- function(x) {
  if (as_vector_local(x)$type == "character") {
    refuse("Strings can only be compared, and used as names.", "Give numbers here.")
  }
  x
}

# Code for an argument that must be one number.
one_number <- function(x) {
  x <- as_numbers(x)
  fail_at_limit(term(x$length != 1), "An argument that must be one number has another length.")
  elements_as(x, "double")(0)
}

known_number <- function(x) {
  value <- x$known[[1]]
  if (length(value) == 1 && (is.numeric(value) || is.logical(value)) && !is.na(value)) value[[1]]
}

# A term for an argument such as `na.rm`, which is `default` if it was not given.
flag_term <- function(x, default = FALSE) {
  if (is.null(x)) default else condition_term(x)
}

most_length <- 2^31 - 1

stop_if_too_long <- function(condition) {
  fail_at_limit(condition, "A vector inside an element can have at most 2^31 - 1 elements.")
}

# A term for a length that the user gave. R cuts off its fraction, and refuses as in `example`.
count_term <- function(x, example) {
  x <- as_numbers(x)
  site <- list(example = substitute(example))
  fail_if(term(x$length != 1), site)
  count <- known_number(x)
  if (!is.null(count) || x$type != "double") {
    count <- count %||% held(x$at(0))
    fail_if(term(count < 0), site)
    stop_if_too_long(!is.character(count) && count > most_length)
    return(if (is.character(count)) count else trunc(count + 0))
  }
  count <- held(x$at(0), "double")
  fail_if(term(!(count >= 0)), site)
  stop_if_too_long(term(count > most_length))
  copied(paste0("(int)", count))
}

product_term <- function(x, y) {
  if (!is_known_as(x, 1) && !is_known_as(y, 1)) {
    stop_if_too_long(term(c_cast("double", x) * c_cast("double", y) > most_length))
  }
  held(term(x * y))
}

recycled_position <- function(k, length, result_length) {
  if (are_same_term(length, result_length)) {
    return(k)
  }
  if (!is.character(length) && (!is.character(k) || length <= 1)) {
    return(term_remainder(k, length))
  }
  if (is_known_as(k, 0)) 0 else c_call("recycled", k, length)
}
