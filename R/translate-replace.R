# Assignment to variables, and to their parts. Elements change in place, in the variable's own slot.

builtin(c("<-", "="), role = "syntax", function(code, is_wanted) {
  value <- translate(code[[3]])
  if (!is.call(code[[2]])) {
    if (value$kind == "function" && identical(value$name, "function")) {
      value$name <- as.character(code[[2]])
    }
    return(set_variable(as.character(code[[2]]), value))
  }
  value <- if ((is_wanted || may_assign(code[[2]])) && !is_lasting(value)) stored(value) else value
  assign_into(code[[2]], value)
  value
})

assign_into <- function(target, value) {
  if (!is.call(target)) {
    return(set_variable(as.character(target), value))
  }
  if (!is.name(target[[1]]) || length(target) < 2) {
    refuse("This cannot be assigned to.", "Assign to a name, or to a part of one.")
  }
  name <- paste0(as.character(target[[1]]), "<-")
  f <- find_function(name)
  given <- if (name == "$<-") list(as.character(target[[3]])) else as.list(target)[-(1:2)]
  others <- translate_arguments(given)
  x <- translate(target[[2]])
  changed <- if (identical(f$role, "in place")) {
    f$translate(x, others, value, target_key(target[[2]]))
  } else {
    apply_function(f, c(list(x), others, list(value = value)))
  }
  assign_into(target[[2]], changed)
}

# The key of the slot that a target stands for, or else a new one.
target_key <- function(target) {
  if (is.name(target)) {
    return(variable_key(as.character(target)))
  }
  is_field <- identical(target[[1]], quote(`$`)) ||
    identical(target[[1]], quote(`[[`)) && is.character(target[[3]])
  if (is_field) c(target_key(target[[2]]), as.character(target[[3]])) else new_key()
}

builtin("[<-", role = "in place", function(x, subscripts, value, key) {
  if (is_list_local(x)) {
    refuse("`[` cannot change a list or a data frame here.", "Change one part, as in d$x[i] <- v.")
  }
  x <- as_items(x)
  value <- as_replacement(value, x)
  if (length(check_subscripts(subscripts, 0)) == 2) {
    at <- block_positions(x, subscripts[[1]], subscripts[[2]], TRUE)$cells
    if (!is_single(value)) {
      fail_like(term(at$length > 0 & value$tag == 0), `[<-`(diag(2), 1, 1, NULL))
    }
    check_values(at, value)
    if (!is_single(value)) {
      is_uneven <- term(at$length > 0 & term_remainder(at$length, max(value$length, 1)) != 0)
      fail_like(is_uneven, `[<-`(diag(2), 1, 1:2, 1:3))
    }
    return(replaced(x, at, value, key))
  }
  index <- c(subscripts, list(empty_local))[[1]]
  x <- with_new_names(x, index)
  if (is_known_as(x$length, 0)) {
    relax(assumption_key("inside"))
  }
  at <- vector_positions(x, index)
  check_values(at, value)
  if (identical(index$type, "character")) {
    fail_at_limit(has_missing_position(at), "A name that is new to a vector must be a constant.")
  }
  replaced(x, at, value, key, may_grow = TRUE)
})

check_values <- function(at, value) {
  fail_like(term(at$length > 0 & value$length == 0), `[<-`(1:2, 1, integer()))
  if (!is_single(value)) {
    fail_like(term(value$length > 1 & has_missing_position(at)), `[<-`(1:2, c(1, NA), 1:2))
  }
}

# A constant name that a short vector lacks makes it longer.
with_new_names <- function(x, index) {
  wanted <- index$known[[1]]
  has_fixed_names <- !is.character(x$length) && has_known_names(x)
  fresh <- if (is.character(wanted) && has_fixed_names) setdiff(wanted, x$labels$names$known[[1]])
  if (length(fresh) == 0) {
    return(x)
  }
  call_builtin("c", x, constant_local(stats::setNames(rep(NA, length(fresh)), fresh)))
}

builtin("$<-", role = "in place", function(x, subscripts, value, key) {
  x <- if (identical(x$type, "NULL")) list_local(list()) else opened(x)
  if (x$kind != "list") {
    refuse("`$` can change only a short list.", "Start from list(), or use `[`.")
  }
  with_part(x, subscripts[[1]], value)
})

builtin("[[<-", role = "in place", function(x, subscripts, value, key) {
  x <- opened(x)
  check_subscripts(subscripts, 1)
  if (x$kind == "list") {
    return(with_part(x, subscripts[[1]], value))
  }
  if (identical(x$type, "NULL")) {
    refuse("`[[` would turn NULL into a list.", "Use `[`.")
  }
  x <- with_new_names(as_items(x), subscripts[[1]])
  value <- as_replacement(value, x)
  fail_like(term(value$length == 0), `[[<-`(1:2, 1, integer()))
  fail_like(term(value$length > 1), `[[<-`(1:2, 1, 1:2))
  replaced(x, one_position(x, subscripts, TRUE), value, key, may_grow = length(subscripts) == 1)
})

replaced <- function(x, at, value, key, may_grow = FALSE) {
  needed <- if (may_grow && !at$is_inside) held(needed_length(at)) else 0
  grows <- !is_known_as(needed, 0) && !assumes(term(needed <= x$length), "inside")
  type <- widest_type(list(x, value))
  widened <- new_local(type, x$length, elements_as(x, type), widest_tag(list(x, value)))
  widened$variable <- if (c_type(type) == c_type(x$type)) x$variable
  widened$levels <- x$levels
  widened <- shaped_like(widened, x)
  form <- form_of(widened)
  if (grows) {
    form[c("length", "rows")] <- NA
    form[c("columns", "is_matrix")] <- if (isFALSE(x$is_matrix)) list(1, 0) else NA
    form$labels[] <- NA
  }
  slot <- slot_local(key, form)
  reads_slot <- function(at) mentions(at("k"), slot$variable)
  value <- if (is_single(value)) reused(value) else value
  if (reads_slot(value$at) || mentions(value$length, slot$variable)) {
    value <- stored(reshaped(value))
  }
  if (reads_slot(at$at) || mentions(at$length, slot$variable)) {
    at <- stored_positions(at)
  }
  write_slot(slot, widened)
  if (grows) {
    grow_slot(slot, needed)
  }
  write_at(slot, at, recycled_operands(list(value), type, at$length)[[1]])
  slot
}

grow_slot <- function(slot, needed) {
  if (is.character(slot$is_matrix)) {
    emit("if (%s > %s) {", c_text(needed), slot$length)
    Map(emit, "%s = %s;", slot[shape_fields], c(c_bare(needed), "1", "false"))
    emit("}")
  }
  emit_checked("extend", slot$variable, needed, c_missing(slot$type))
  if (!is.null(slot$labels$names$variable)) {
    emit_checked("extend", slot$labels$names$variable, needed, 0)
  }
}

write_at <- function(slot, at, value) {
  name <- slot$variable
  if (is_known_as(at$length, 0) || is_known_as(slot$length, 0)) {
    return(invisible())
  }
  is_one <- is_known_as(at$length, 1) && (at$is_inside || isTRUE(at$is_present))
  if (slot$class == "one") {
    target <- declare_variable(sprintf("few<%s, 1>", c_type(slot$type)))
    emit("%s[0] = %s;", target, name)
    emit_call("self.scatter", target, at$length, c_lambda(at$at), c_lambda(value))
    emit("%s = %s[0];", name, target)
  } else if (!is_one) {
    emit_call("self.scatter", name, at$length, c_lambda(at$at), c_lambda(value))
  } else if (slot$class == "few") {
    emit("%s = %s;", slot$at(at$at(0)), c_bare(value(0)))
  } else {
    emit_call("self.set", name, at$at(0), value(0))
  }
}
