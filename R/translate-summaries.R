# Reductions and running totals.

# The variable that holds a reducer of inst/kernels, once it has seen these elements.
reduction <- function(reducer, length, at, skips_missing = FALSE) {
  name <- declare_variable(paste("struct", reducer), reducer)
  emit("%s = %s;", name, reduction_code("reduce", reducer, length, skips_missing, c_lambda(at)))
  name
}

reduction_code <- function(method, reducer, length, skips_missing, lambda) {
  if (is_known_up_to(length, most_few)) {
    c_call(sprintf("self.reduce_few<struct %s, %.0f>", reducer, length), skips_missing, lambda)
  } else {
    c_call(sprintf("self.%s<struct %s>", method, reducer), length, skips_missing, lambda)
  }
}

# A term for whether a test holds at any position.
holds_for_any <- function(length, test) {
  seen <- reduction("truths", length, function(k) c_cast("int", c_text(test(k))))
  sprintf("(%s.answer(0) == 1)", seen)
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
  use <- function() {
    skips <- !is.null(na.rm) && fixed_flag(na.rm, "na.rm")
    constant_local(if (skips) "na.or.complete" else "everything")
  }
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
  is_plain <- isFALSE(skips_missing) && !is.character(x$length)
  has_none <- if (is_plain) x$length == 0 else c_call("isinf", at(0))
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
  cumsum = list("sum", 0), cumprod = list("product", 0),
  cummin = list("extremes", 0), cummax = list("extremes", 1)
)

builtin_each(names(running_reducers), role = "costly", function(name) {
  function(x) {
    x <- as_numbers(x)
    tag <- if (name == "cumprod") 3 else held(term(if (x$tag == 0) 3 else max(x$tag, 2)))
    work <- working_copy_of(x)
    reducer <- running_reducers[[name]]
    cumulate <- sprintf("ordering::cumulate<struct %s>", reducer[[1]])
    emit_call(cumulate, "self", work, reducer[[2]], tag)
    type <- if (is_known_as(tag, 2)) "integer" else "double"
    at <- elements_as(working_local(work, x$length), type)
    result <- new_local(type, x$length, at, tag, is_cheap = TRUE)
    reshaped(result, labels = x$labels["names"][!is.null(x$labels$names)])
  }
})
