# Reductions, running totals, sorts and selections.

# The variable that holds a reducer of inst/kernels, once it has seen these elements.
reduction <- function(reducer, length, at, skips_missing = FALSE) {
  name <- declare_variable(paste("struct", reducer), reducer)
  emit("%s = %s;", name, reduction_code("reduce", reducer, length, skips_missing, c_lambda(at)))
  name
}

reduction_code <- function(method, reducer, length, skips_missing, lambda) {
  if (!is.character(length) && length <= most_few) {
    c_call(sprintf("self.reduce_few<struct %s, %.0f>", reducer, length), skips_missing, lambda)
  } else {
    c_call(sprintf("self.%s<struct %s>", method, reducer), length, skips_missing, lambda)
  }
}

# A term for whether a test holds at any position.
holds_for_any <- function(length, test) {
  sprintf("(%s.answer(0) == 1)", reduction("truths", length, function(k) paste0("(int)", c_text(test(k)))))
}

answer_of <- function(reducer, x, skips_missing, which = 0, as = "double") {
  seen <- reduction(reducer, x$length, elements_as(x, as), skips_missing)
  copied(sprintf("%s.answer(%d)", seen, which), c_type(as))
}

all_together <- function(...) {
  pieces <- lapply(unname(list(...)), function(x) reshaped(as_numbers(x)))
  if (length(pieces) == 1) pieces[[1]] else do.call(builtins$c$translate, pieces)
}

# An integer sum that overflows is a double.
builtin("sum", role = "costly", function(..., na.rm = NULL) {
  x <- all_together(...)
  total <- answer_of(if (x$type == "double") "sum" else "plain_sum", x, flag_term(na.rm))
  if (x$type %in% c("NULL", "logical")) {
    return(scalar_local("integer", c_call("to_integer", total)))
  }
  is_double <- term(x$tag == 3 | sprintf("(fabs(%s) > 2147483647.0)", total))
  if (x$type == "integer" && assumes(term(!is_double), "fits")) {
    return(scalar_local("integer", c_call("to_integer", total)))
  }
  scalar_local("double", total, held(term(if (is_double) 3 else 2)))
})

builtin("prod", role = "costly", function(..., na.rm = NULL) {
  scalar_local("double", answer_of("product", all_together(...), flag_term(na.rm)))
})

builtin("mean", role = "costly", function(x, trim = NULL, na.rm = NULL) {
  if (!is.null(trim)) {
    fail_like(term(trim$tag < 2), mean(1, TRUE))
    return(call_builtin(".trimmed_mean", x, trim, term_local(flag_term(na.rm), "logical")))
  }
  scalar_local("double", answer_of("total", as_numbers(x), flag_term(na.rm), 1))
})

builtin(".variance", function(x, na.rm = NULL) {
  scalar_local("double", answer_of("variance", as_numbers(x), flag_term(na.rm)))
})

builtin("sd", role = "costly", function(x, na.rm = NULL) {
  call_builtin("sqrt", builtins$.variance$translate(x, na.rm))
})

builtin("var", role = "costly", function(x, y = NULL, na.rm = NULL) {
  x <- as_numbers(x)
  use <- function() constant_local(if (isTRUE(fixed_value(na.rm %||% constant_local(FALSE), "`na.rm`"))) "na.or.complete" else "everything")
  if (!is.null(y) && y$type != "NULL") {
    return(call_builtin("cov", x, y, use()))
  }
  branched(x$is_matrix, call_builtin("cov", x, use = use()), builtins$.variance$translate(x, na.rm))
})

builtin_each(c("any", "all"), role = "costly", function(name) {
  function(..., na.rm = NULL) {
    x <- all_together(...)
    if (is_single(x) && is.null(na.rm)) {
      return(scalar_local("logical", elements_as(x, "logical")(0)))
    }
    scalar_local("logical", answer_of("truths", x, flag_term(na.rm), name == "all", "logical"))
  }
})

# With no elements, these are infinite doubles.
extremes_local <- function(x, skips_missing, answers) {
  seen <- reduction("extremes", x$length, elements_as(x, "double"), skips_missing)
  at <- function(k) sprintf("%s.answer(%s)", seen, c_bare(if (length(answers) == 1) answers else k))
  has_none <- if (isFALSE(skips_missing) && !is.character(x$length)) x$length == 0 else c_call("isinf", at(0))
  if (x$type != "double" && assumes(term(!has_none), "some")) {
    return(new_local("integer", length(answers), function(k) c_call("to_integer", at(k))))
  }
  new_local("double", length(answers), at, held(term(if (has_none) 3 else max(x$tag, 2))))
}

builtin_each(c("min", "max"), role = "costly", function(name) {
  function(..., na.rm = NULL) {
    pieces <- lapply(unname(list(...)), function(x) reshaped(as_numbers(x)))
    if (length(pieces) > 0 && all(vapply(pieces, is_single, NA)) && is.null(na.rm)) {
      return(do.call(builtins[[paste0("p", name)]]$translate, pieces))
    }
    extremes_local(all_together(...), flag_term(na.rm), as.double(name == "max"))
  }
})

builtin("range", role = "costly", function(..., na.rm = NULL) {
  extremes_local(all_together(...), flag_term(na.rm), 0:1)
})

# Positions from 0 as R's subscripts, with the names of what they point to.
subscripts_local <- function(at, x) {
  result <- new_local("integer", at$length, function(k) c_text(term(at$at(k) + 1)), is_cheap = TRUE)
  result$labels$names <- labels_at_positions(x$labels$names, at)
  c(result, list(span = list(1, x$length)))
}

builtin_each(c("which.max", "which.min"), role = "costly", function(name) {
  function(x) {
    x <- as_numbers(x)
    at <- function(k) paste0(if (name == "which.min") "-", elements_as(x, "double")(k))
    seen <- reduction("first_greatest", x$length, at)
    is_found <- sprintf("(~%s.position != 0)", seen)
    length <- if (assumes(is_found, "some")) 1 else copied(is_found)
    position <- copied(sprintf("(int)%s.position", seen))
    subscripts_local(new_positions(length, function(k) position, TRUE, TRUE), x)
  }
})

builtin("which", role = "costly", function(x) {
  x <- as_numbers(x)
  fail_like(term(x$tag != 1), which(1))
  subscripts_local(which_positions(x$length, elements_as(x, "logical"), FALSE), x)
})

running_reducers <- list(
  cumsum = list("sum", 0), cumprod = list("product", 0), cummin = list("extremes", 0), cummax = list("extremes", 1)
)

builtin_each(names(running_reducers), role = "costly", function(name) {
  function(x) {
    x <- as_numbers(x)
    tag <- if (name == "cumprod") 3 else held(term(if (x$tag == 0) 3 else max(x$tag, 2)))
    work <- working_vector(x$length, elements_as(x, "double"))
    reducer <- running_reducers[[name]]
    emit("%s;", c_call(sprintf("ordering::cumulate<struct %s>", reducer[[1]]), "self", work, reducer[[2]], tag))
    type <- if (is_known_as(tag, 2)) "integer" else "double"
    result <- new_local(type, x$length, elements_as(working_local(work, x$length), type), tag, is_cheap = TRUE)
    reshaped(result, labels = x$labels["names"][!is.null(x$labels$names)])
  }
})

# list(keys, at): the keys in order with missing ones last, and the positions that they came from.
ordered_keys <- function(x, is_decreasing) {
  signed <- function(code) term(if (is_decreasing) sprintf("(-%s)", code) else code)
  keys <- working_vector(x$length, function(k) signed(elements_as(x, "double")(k)))
  others <- lapply(c("int", "double", "int"), function(type) working_vector(x$length, type = type))
  emit("%s;", do.call(c_call, c("ordering::sort", "self", keys, others)))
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
    present <- reduction("plain_sum", x$length, function(k) sprintf("(double)!is_missing(%s)", found$keys(k)))
    present <- copied(sprintf("(int)%s.all", present))
    found$at$length <- if (!is.character(x$length) && assumes(term(present == x$length), "present")) x$length else present
  }
  at <- function(k) converted_code(found$keys(k), "double", x$type)
  result <- new_local(x$type, found$at$length, at, x$tag, is_cheap = TRUE)
  result$labels$names <- labels_at_positions(x$labels$names, found$at)
  result
})

# The values of this rank, from 1, and of the next. Both are NA if any is, or if there are none.
builtin(".ranked", function(x, rank) {
  work <- working_vector(x$length, elements_as(x, "double"))
  pair <- declare_variable("ordering::neighbours", "ranked")
  emit("%s = %s;", pair, c_call("ordering::select", "self", work, term(whole_term(rank) - 1)))
  new_local("double", 2, function(k) term(if (k == 0) paste0(pair, ".value") else paste0(pair, ".next")), is_cheap = TRUE)
})

# The middle of an even number of integers is a double.
builtin("median", role = "costly", function(x, na.rm = NULL) {
  x <- reshaped(as_numbers(x))
  x <- branched(flag_term(na.rm), call_builtin(".present", x), x)
  length <- copied(x$length)
  pair <- builtins$.ranked$translate(x, term_local(term(length - length %/% 2)))
  is_even <- term(length %% 2 == 0)
  value <- copied(term(if (is_even) c_call("ordering::middle", pair$at(0), pair$at(1)) else pair$at(0)), "double")
  tag <- term(if (x$tag != 3 & is_even & sprintf("!is_missing(%s)", pair$at(0))) 3 else x$tag)
  type <- if (is.character(tag)) "double" else local_types[tag + 1]
  if (type == "NULL") constant_local(NULL) else scalar_local(type, converted_code(value, "double", type), held(tag))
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
