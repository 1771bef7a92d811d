# The table of elementwise operations, and the other functions that recycle their arguments.

# The length of a result whose operands are recycled.
common_length <- function(operands) {
  lengths <- lapply(operands, `[[`, "length")
  lengths <- lengths[!duplicated(vapply(lengths, c_text, ""))]
  lengths <- Filter(function(n) !is_known_as(n, 1), lengths)
  longer <- function(x, y) {
    if (is.character(x) || is.character(y)) c_call("longer", x, y) else max(x, y) * (x * y > 0)
  }
  if (any(vapply(lengths, is_known_as, NA, 0))) 0 else held(Reduce(longer, lengths) %||% 1)
}

# The functions that give each operand's elements in a type, at the positions of the result.
recycled_operands <- function(operands, type, length) {
  lapply(operands, function(x) {
    is_repeated <- is_single(x) && !is_known_as(length, 1)
    at <- elements_as(if (is_repeated) reused(x) else x, type)
    function(k) at(recycled_position(k, x$length, length))
  })
}

# `write` takes the code of each operand, as `as`. The result has the attributes that R would give.
mapped_local <- function(operands, as, type, write, tag = type_tag(type), is_operator = FALSE) {
  length <- common_length(operands)
  elements <- recycled_operands(operands, as, length)
  at <- function(k) do.call(write, lapply(unname(elements), function(element) element(k)))
  with_attributes_of(new_local(type, length, at, tag), operands, is_operator)
}

with_attributes_of <- function(x, operands, is_operator) {
  if (length(operands) == 1) {
    return(shaped_like(x, operands[[1]]))
  }
  is_whole <- lapply(operands, function(y) term(y$length == x$length))
  if (is_operator) {
    check_conformable(operands[[1]], operands[[2]], x$length)
  } else {
    # Only the first of the longest counts.
    is_taken <- c(FALSE, running_terms(term_operators$`|`, is_whole, FALSE))
    is_whole <- Map(function(own, k) term(own & !is_taken[[k]]), is_whole, seq_along(is_whole))
  }
  gives_dim <- Map(function(y, whole) term(y$is_matrix & whole), operands, is_whole)
  is_matrix <- held(any_term(gives_dim), "bool")
  extent <- function(field, otherwise) {
    choose <- function(k, rest) term(if (gives_dim[[k]]) operands[[k]][[field]] else rest)
    held(Reduce(choose, seq_along(operands), otherwise, right = TRUE))
  }
  x <- reshaped(x, extent("rows", x$length), extent("columns", 1), is_matrix)
  gives_names <- lapply(is_whole, function(whole) term(whole & !is_matrix))
  tests <- list(names = gives_names, rows = gives_dim, columns = gives_dim)
  x$labels <- Filter(length, Map(function(which, tests) {
    choices <- Map(function(test, y) list(test, y$labels[[which]]), tests, operands)
    first_labels(x[[label_extents[which]]], choices)
  }, names(tests), tests))
  x
}

check_conformable <- function(x, y, length) {
  differ <- term(x$is_matrix & y$is_matrix & (x$rows != y$rows | x$columns != y$columns))
  fail_like(differ, diag(2) + diag(3))
  for (operand in list(x, y)) {
    is_short <- term(operand$is_matrix & operand$length != 1 & operand$length < length)
    fail_like(is_short, matrix(0, .details[1]) + seq_len(.details[2]), operand$length, length)
  }
}

# On doubles these device functions are C++'s own operators, which read better.
infix_operations <- c(
  "arith::plus" = "+", "arith::minus" = "-", "arith::times" = "*", "arith::divide" = "/"
)

operation_writer <- function(device, type) {
  if (type == "double" && device %in% names(infix_operations)) {
    function(x, y) c_infix(x, infix_operations[[device]], y)
  } else {
    function(...) c_call(device, ...)
  }
}

# R takes NULL for an empty vector only beside a binary operator.
fail_if_null <- function(x, example) {
  fail_if(if (is_single(x)) FALSE else term(x$tag == 0), list(example = example))
}

operator_local <- function(row, operands) {
  if (length(operands) == 1) {
    fail_if_null(operands[[1]], call(row$name, NULL))
  }
  type <- switch(row$rule,
    quotient = "double",
    logic = "logical",
    comparison = widest_type(operands, "logical"),
    widest_type(operands, "integer")
  )
  if (type == "character" && !row$name %in% c("==", "!=")) {
    refuse("Strings can only be tested for equality.", "Compare numbers instead.")
  }
  write <- operation_writer(row$device, type)
  if (row$rule != "arithmetic") {
    result <- if (row$rule == "quotient") "double" else "logical"
    return(mapped_local(operands, type, result, write, is_operator = TRUE))
  }
  tag <- widest_tag(operands, "integer")
  typed <- if (is.character(tag)) function(...) c_call("in_type", write(...), tag) else write
  result <- mapped_local(operands, type, type, typed, tag, is_operator = TRUE)
  if (row$device == "arith::negate") {
    result$negated <- operands[[1]]
  }
  result
}

# Which functions keep an integer depends on the version of R.
math_local <- function(row, device, operands) {
  lapply(operands, fail_if_null, quote(abs(NULL)))
  x <- operands[[1]]
  gives <- function(value) type_tag(typeof(suppressWarnings(r_function(row$name)(value))))
  tag <- if (row$rule %in% c("real", "precise")) {
    term(if (x$tag == 1) gives(TRUE) else if (x$tag == 2) gives(1L) else 3)
  }
  type <- if (is_known_as(tag %||% 3, 2)) "integer" else "double"
  write <- function(...) converted_code(c_call(device, ...), "double", type)
  typed <- if (is.character(tag)) function(...) c_call("in_type", write(...), tag) else write
  mapped_local(operands, "double", type, typed, tag %||% 3)
}

operation_local <- function(rows, name, arguments) {
  is_operator <- rows[[1]]$rule %in% operator_rules
  if (!is_operator) {
    formals <- formals(args(r_function(name)))
    arguments <- matched_arguments(formals, arguments, name)
    arguments <- Filter(function(x) x$kind != "empty", arguments)
  }
  suits <- function(row) {
    needed <- needed_formals(row$arguments)
    if (is_operator) {
      return(length(needed) == length(arguments))
    }
    all(names(arguments) %in% names(row$arguments)) && all(needed %in% names(arguments))
  }
  row <- Find(suits, rows) %||% refuse_arguments(name, rows[[1]]$arguments, names(arguments))
  if (is_operator) {
    if (row$rule != "comparison") {
      return(operator_local(row, lapply(arguments, as_numbers)))
    }
    operands <- Map(compared_with_factor, arguments, rev(arguments))
    return(operator_local(row, lapply(operands, as_labels)))
  }
  given <- function(name) arguments[[name]] %||% constant_local(row$arguments[[name]])
  if (row$rule == "test") {
    x <- if (name == "is.na") as_codes(given("x")) else as_numbers(given("x"))
    write <- function(code) c_cast("int", c_call(row$device, code))
    return(mapped_local(list(x), x$type, "logical", write))
  }
  flags <- vapply(row$flags, function(flag) c_text(fixed_flag(given(flag), flag)), "")
  device <- if (length(flags) > 0) sprintf("%s<%s>", row$device, toString(flags)) else row$device
  math_local(row, device, lapply(row$operands, function(name) as_numbers(given(name))))
}

local({
  names <- vapply(operations, `[[`, "", "name")
  for (name in unique(names)) {
    is_costly <- operations[[base::match(name, names)]]$rule %in% c("distribution", "special")
    rows <- bquote(operations[.(which(names == name))])
    translate <- eval(bquote(function(...) operation_local(.(rows), .(name), list(...))), topenv())
    builtin(name, translate, if (is_costly) "costly" else "plain")
  }
})

builtin_each(c("pmin", "pmax"), function(name) {
  device <- if (name == "pmin") "logic::lesser" else "logic::larger"
  function(..., na.rm = NULL) {
    operands <- lapply(list(...), as_numbers)
    skips <- flag_term(na.rm)
    type <- widest_type(operands, "integer")
    write <- function(...) Reduce(function(x, y) c_call(device, x, y, skips), list(...))
    tag <- widest_tag(operands, "integer")
    result <- mapped_local(lapply(operands, reshaped), type, type, write, tag)
    # Only the first lends its attributes.
    with_attributes_of(result, list(operands[[1]], result), FALSE)
  }
})

# With one test, only the branch that it picks is worked out, as in R.
builtin("ifelse", role = "syntax", function(code, is_wanted) {
  given <- code_arguments(code, alist(test = , yes = , no = ))
  test <- reused(as_numbers(translate(given$test)))
  if (!is_single(test)) {
    arguments <- translate_arguments(given[c("yes", "no")])
    return(chosen_local(test, as_vector_local(arguments$yes), as_vector_local(arguments$no)))
  }
  first <- function(code) {
    x <- as_vector_local(translate(code))
    fail_like(term(x$length == 0), ifelse(c(TRUE, TRUE), NULL, NULL))
    scalar_local(x$type, x$at(0), x$tag)
  }
  is <- copied(elements_as(test, "logical")(0))
  otherwise <- function() branched(c_call("is_na", is), missing_like(given), first(given$no))
  chosen <- branched(c_call("logic::is_true", is), first(given$yes), otherwise())
  shaped_like(as_vector_local(chosen), test)
})

# NA is logical, unless it stands beside strings.
missing_like <- function(given) {
  constant_local(if (is.character(given$yes) || is.character(given$no)) NA_character_ else NA)
}

chosen_local <- function(test, yes, no) {
  type <- widest_type(list(yes, no), "logical")
  is <- elements_as(test, "logical")
  seen <- reduction("truths", test$length, is)
  takes_yes <- sprintf("(%s.answer(0) == 1)", seen)
  takes_no <- sprintf("(%s.answer(1) == 0)", seen)
  is_lacking <- term(takes_yes & yes$length == 0 | takes_no & no$length == 0)
  fail_like(is_lacking, ifelse(c(TRUE, TRUE), NULL, NULL))
  tag <- held(term(max(if (takes_yes) yes$tag else 1, if (takes_no) no$tag else 1)))
  values <- recycled_operands(list(yes, no), type, test$length)
  at <- function(k) {
    chosen <- term(if (is(k) != 0) values[[1]](k) else values[[2]](k))
    term(if (c_call("is_na", is(k))) c_missing(type) else chosen)
  }
  shaped_like(new_local(type, test$length, at, if (type == "character") 4 else tag), test)
}

conversions <- c(
  as.double = "double", as.numeric = "double", as.integer = "integer", as.logical = "logical"
)

builtin_each(names(conversions), function(name) {
  type <- conversions[[name]]
  function(x) {
    x <- if (x$kind == "list") call_builtin("unlist", x) else x
    x <- as_numbers(if (type == "logical") x else as_codes(x))
    if (is_known_as(x$tag, type_tag(type))) {
      return(reshaped(x))
    }
    new_local(type, x$length, elements_as(x, type), is_cheap = x$is_cheap, is_fixed = x$is_fixed)
  }
})

type_tests <- list(
  is.null = 0, is.logical = 1, is.integer = 2, is.double = 3, is.numeric = 2:3, is.character = 4
)

builtin_each(names(type_tests), function(name) {
  function(x) {
    if (x$kind %in% c("list", "function") || !is.null(x$levels)) {
      return(constant_local(FALSE))
    }
    x <- as_vector_local(x)
    tests <- lapply(type_tests[[name]], function(tag) term(tag <= type_tag(x$type) & x$tag == tag))
    term_local(any_term(tests), "logical")
  }
})
