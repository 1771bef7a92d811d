# duplicated() and its kin, and complete.cases().

# nolint start: object_name_linter. These are base R's names.

# Whether each place has the same value in every key as an earlier one. The sort is stable, so each
# run of equal places begins with the one that came first.
repeats_among <- function(keys) {
  at <- sorting_positions(keys)
  is_first <- Reduce(`|`, lapply(keys, function(key) starts_run(gather(key, at))))
  scatter(new_array(length(at), "logical", array_device(at)), at, !is_first)
}

# The elements of a vector, or the rows or the columns of a matrix.
repeats_of <- function(x, incomparables, fromLast, MARGIN) {
  is_plain <- length(dim(x)) < 2 || is.matrix(x) && length(x) > 0 &&
    is.numeric(MARGIN) && !is.object(MARGIN) && isTRUE(MARGIN %in% 1:2)
  if (!is_plain || !isFALSE(incomparables)) {
    no_kernel("There is a kernel only for elements, rows or columns, with no `incomparables`.")
  }
  x <- if (is.matrix(x) && MARGIN == 2) t(x) else x
  keys <- if (is.matrix(x)) lapply(seq_len(ncol(x)), column_of, x = x) else list(flat(x))
  # NA and NaN sort as one, and count as two.
  keys <- c(keys, if (any(is.nan(x))) lapply(keys, is.nan))
  if (check_flag(fromLast)) rev(repeats_among(lapply(keys, rev))) else repeats_among(keys)
}

array_method("duplicated", function(x, incomparables = FALSE, fromLast = FALSE, MARGIN = 1, ...) {
  is_repeat <- repeats_of(x, incomparables, fromLast, MARGIN)
  if (!is.matrix(x)) {
    return(is_repeat)
  }
  shape <- list(dim = dim(x)[MARGIN], dimnames = dimnames(x)[MARGIN])
  with_shape(is_repeat, if (dim(x)[3 - MARGIN] == 1) shape_of(x) else shape)
})

array_method("unique", function(x, incomparables = FALSE, fromLast = FALSE, MARGIN = 1, ...) {
  is_kept <- !repeats_of(x, incomparables, fromLast, MARGIN)
  if (!is.matrix(x)) {
    return(flat(x)[is_kept, drop = FALSE])
  }
  if (MARGIN == 1) x[is_kept, , drop = FALSE] else x[, is_kept, drop = FALSE]
})

array_method("anyDuplicated", function(x, incomparables = FALSE, fromLast = FALSE, MARGIN = 1,
                                       ...) {
  is_repeat <- repeats_of(x, incomparables, fromLast, MARGIN)
  if (!any(is_repeat)) {
    return(0L)
  }
  if (fromLast) length(is_repeat) - which.max(rev(is_repeat)) + 1L else which.max(is_repeat)
})

# nolint end

complete_rows <- function(x, device) {
  x <- if (is.factor(x)) factor_codes(x) else x
  if (!is_array(x)) {
    return(on_device(with_argument_errors(complete.cases(x)), device))
  }
  if (length(dim(x)) > 2) {
    no_kernel("There is no kernel for the cases of %s.", describe_extents(x))
  }
  flat(if (is.matrix(x)) rowSums(is.na(x)) == 0 else !is.na(x))
}

array_mask("complete.cases", test = device_test("..."), function(...) {
  parts <- do.call(c, lapply(list(...), function(x) if (is.list(x)) unclass(x) else list(x)))
  parts <- Filter(Negate(is.null), parts)
  complete <- lapply(parts, complete_rows, device_among(parts))
  if (length(unique(lengths(complete))) > 1) {
    stop_argument("not all arguments have the same length")
  }
  Reduce(`&`, complete)
})
