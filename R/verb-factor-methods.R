# What a factor on a device can do there. Base R's methods do the rest, on a download.

factor_method <- function(generic, verb) {
  add_factor_method(generic, formals(verb), body(verb))
}

factor_method("[", function(x, ..., drop = FALSE) {
  picked <- with_codes(x, factor_codes(x)[...])
  if (check_flag(drop)) droplevels(picked) else picked
})

factor_method("[[", function(x, ...) with_codes(x, factor_codes(x)[[...]]))
factor_method("rep", function(x, ...) with_codes(x, rep(factor_codes(x), ...)))

factor_method("sort", function(x, decreasing = FALSE, ...) {
  with_codes(x, sort(factor_codes(x), decreasing, ...))
})

factor_method("unique", function(x, ...) with_codes(x, unique(factor_codes(x), ...)))
factor_method("duplicated", function(x, ...) duplicated(factor_codes(x), ...))
factor_method("as.integer", function(x, ...) flat(factor_codes(x)))
factor_method("as.double", function(x, ...) flat(factor_codes(x)) + 0)
factor_method("is.na", function(x) is.na(factor_codes(x)))
factor_method("anyNA", function(x, recursive = FALSE) anyNA(factor_codes(x)))

factor_method("droplevels", function(x, exclude = if (anyNA(levels(x))) NULL else NA, ...) {
  factor(if (is_array(factor_codes(x))) x else host_value(x), exclude = exclude)
})

factor_method("levels<-", function(x, value) {
  relabelled(x, function(values) `levels<-`(values, value), shape_of(x))
})

factor_method("relevel", function(x, ref, ...) {
  relabelled(x, function(values) stats::relevel(values, ref), shape_of(x))
})

factor_method("summary", function(object, maxsum = 100L, ...) {
  counts <- cuda_collect(tabulate(object, nlevels(object)))
  counts <- c(counts, if (sum(counts) < length(object)) length(object) - sum(counts))
  if (length(counts) > check_number(maxsum)) {
    no_kernel("There are more levels than `maxsum`.")
  }
  stats::setNames(counts, names(summary(level_values(object)[seq_along(counts)], maxsum = Inf)))
})

factor_method("print", function(x, ...) {
  codes <- factor_codes(x)
  if (is_array(codes)) {
    cat(sub("integer", "factor", array_header(codes), fixed = TRUE), "\n", sep = "")
  }
  shown <- with_codes(x, if (is_array(codes)) first_elements(codes, 20) else codes)
  print(shown, ...)
  if (length(shown) < length(x)) {
    cat(sprintf("... and %.0f more\n", length(x) - length(shown)))
  }
  invisible(x)
})

setMethod("show", "cuda_factor", function(object) print(object))

factor_method("str", function(object, ...) utils::str(cuda_collect(utils::head(object, 100)), ...))

# Base R's would take the class off, or leave ours on their result.
lapply(c("[<-", "[[<-"), add_factor_method, alist(x = , ... = , value = ), quote(on_host()))
add_factor_method("c", alist(... = ), quote(on_host()))
lapply(c(
  "all.equal", "as.data.frame", "is.na<-", "length<-", "reorder", "xtfrm"
), function(generic) {
  add_factor_method(generic, formals(args(r_function(generic))), quote(on_host()))
})

# `compare` is `==` or `!=`.
compared_factors <- function(compare, e1, e2) {
  if (!inherits(e1, "cuda_factor")) {
    return(compared_factors(compare, e2, e1))
  }
  if (!is.factor(e2) && length(e2) == 1 && !is_array(e2)) {
    return(relabelled(e1, function(values) compare(values, e2)))
  }
  if (!is.factor(e2) || !setequal(levels(e1), levels(e2))) {
    return(with_argument_errors(compare(host_value(e1), host_value(e2))))
  }
  compare(as.integer(e1), relabelled(e2, function(values) match(levels(e2)[values], levels(e1))))
}

# Setting S4 methods is slow, so it waits for the first such factor.
add_factor_operators <- function() {
  the$factor_operators <- new.env(parent = topenv())
  others <- c("cuda_factor", "cuda_array", "ANY")
  signatures <- unique(c(lapply(others, c, "cuda_factor"), Map(c, "cuda_factor", others)))
  for (name in c("==", "!=")) {
    method <- eval(bquote(function(e1, e2) compared_factors(.(as.name(name)), e1, e2)), topenv())
    if (can_choose_operator()) {
      registerS3method(name, "cuda_factor", method, baseenv())
      registerS3method("chooseOpsMethod", "cuda_factor", function(...) TRUE, baseenv())
    } else {
      lapply(signatures, setMethod, f = name, definition = method, where = the$factor_operators)
    }
  }
}
