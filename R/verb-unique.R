# duplicated() and unique(), on which factor(), table() and split() rest.

# nolint start: object_name_linter. These are base R's names.

# The sort is stable, so each run of equal elements begins with the one that came first.
array_method("duplicated", function(x, incomparables = FALSE, fromLast = FALSE, ...) {
  if (length(dim(x)) > 1 || !isFALSE(incomparables)) {
    no_kernel("There is no kernel for the rows of a matrix, or for `incomparables`.")
  }
  if (check_flag(fromLast)) {
    return(rev(duplicated(rev(x))))
  }
  # NA and NaN sort as one, and count as two.
  keys <- c(list(flat(x)), if (any(is.nan(x))) list(is.nan(flat(x))))
  at <- sorting_positions(keys)
  is_first <- Reduce(`|`, lapply(keys, function(key) starts_run(gather(key, at))))
  scatter(new_array(length(x), "logical", array_device(x)), at, !is_first)
})

array_method("unique", function(x, incomparables = FALSE, fromLast = FALSE, ...) {
  is_repeat <- duplicated(x, incomparables, fromLast)
  flat(x)[!is_repeat, drop = FALSE]
})

# nolint end
