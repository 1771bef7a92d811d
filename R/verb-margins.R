# Reductions by row and by column.

bits_for <- function(n) {
  ceiling(log2(max(n, 1)))
}

# log2 of how many threads of a block share one result, so that a warp reads whole lines.
lane_bits <- function(results, count, by_row) {
  if (by_row) {
    return(8 - min(bits_for(results), if (count < 64) 8 else 6))
  }
  min(max(bits_for(count / 16), bits_for(min(count / 8, 4))), 8)
}

# The same as in inst/kernels/consumers/short_columns.h.
column_tile <- 8 * 256

# Threads that shared a column this short would spend their time merging.
is_short_column <- function(rows) {
  rows > 8 && rows <= 128
}

reduce_short_columns <- function(x, rows, columns, reducer, answer, na.rm) {
  out <- new_array(columns, "double", array_device(x))
  per_block <- column_tile %/% rows
  fields <- list(out, rows, columns, per_block, na.rm, answer)
  consume(sprintf("short_columns<%s>", reducer), list(x), fields, ceiling(columns / per_block))
  out
}

# A double for each row or column of `x`, taken as `rows` by `columns`. `answer` picks one of the
# reducer's, from 0. With `starts`, one for each run of rows in each column.
reduce_margin <- function(x, rows, columns, by_row, reducer, answer = 0, na.rm = FALSE,
                          starts = NULL) {
  if (!by_row && is.null(starts) && is_short_column(rows)) {
    return(reduce_short_columns(x, rows, columns, reducer, answer, na.rm))
  }
  device <- array_device(x)
  runs <- if (is.null(starts)) 1 else length(starts) - 1
  results <- if (by_row) rows else columns * runs
  count <- if (by_row) columns else rows / max(runs, 1)
  bits <- lane_bits(results, count, by_row)
  groups <- ceiling(results * 2^bits / block_threads)
  # With few results, several blocks share each, to keep the device busy.
  splits <- max(min(4096 %/% max(groups, 4), count %/% 2^(bits + 5)), 1)
  out <- .Call(C_array_allocate, results, "double", list(), device, FALSE)
  scratch <- if (splits > 1) zeros_on(device, groups + results * splits * reducer_words, "double")
  fields <- list(out, results, rows, columns, by_row, bits, na.rm, answer, starts, runs, scratch)
  consume(paste0("margins<", reducer, ">"), list(x), fields, c(groups, splits))
  if (splits > 1) {
    .Call(C_array_free, scratch)
  }
  out
}

margin_totals <- function(x, by_row, answer, na.rm, dims) {
  extents <- dim(x)
  if (length(extents) < 2) {
    stop_argument("'x' must be an array of at least two dimensions")
  }
  front <- seq_len(check_whole(dims, 1, length(extents) - 1))
  type <- real_type(x)
  totals <- reduce_margin(
    x, prod(extents[front]), prod(extents[-front]), by_row, "total", answer, check_flag(na.rm)
  )
  kept <- if (by_row) front else -front
  labels <- dimnames(x)[kept]
  is_vector <- length(extents[kept]) == 1
  shape <- if (is_vector) new_shape(names = labels[[1]]) else new_shape(extents[kept], labels)
  with_shape(convert(totals, type), shape)
}

array_mask("rowSums", function(x, na.rm = FALSE, dims = 1) {
  margin_totals(x, by_row = TRUE, answer = 0, na.rm, dims)
})

array_mask("colSums", function(x, na.rm = FALSE, dims = 1) {
  margin_totals(x, by_row = FALSE, answer = 0, na.rm, dims)
})

array_mask("rowMeans", function(x, na.rm = FALSE, dims = 1) {
  margin_totals(x, by_row = TRUE, answer = 1, na.rm, dims)
})

array_mask("colMeans", function(x, na.rm = FALSE, dims = 1) {
  margin_totals(x, by_row = FALSE, answer = 1, na.rm, dims)
})

reduce_matrix <- function(x, margin, reducer, answer = 0, na.rm = FALSE) {
  reduce_margin(x, nrow(x), ncol(x), margin == 1, reducer, answer, na.rm)
}

# Base R takes values within this share of a row's largest finite size as tied.
tie_tolerance <- 1e-5

random_greatest <- function(m, greatest) {
  sizes <- reduce_matrix(choose_by(is.finite(m), abs(m), 0), 1, "extremes", 1)
  is_tied <- m >= greatest - tie_tolerance * sizes
  # As in base R, the generator moves on only if there is a tie.
  has_tie <- any(reduce_matrix(is_tied, 1, "total") > 1, na.rm = TRUE)
  seed <- if (has_tie) sample.int(.Machine$integer.max, 1) else 0
  at <- positions(length(m), array_device(m))
  lots <- fused("index::shuffled", "double", at, seed, as = "int64")
  reduce_matrix(choose_by(is_tied, lots, -1), 1, "first_greatest")
}

last_greatest <- function(m) {
  mirrored <- m[, rev(seq_len(ncol(m))), drop = FALSE]
  ncol(m) + 1 - reduce_matrix(mirrored, 1, "first_greatest")
}

# Without `...`, R CMD check would take it for a faulty method of max().
array_mask("max.col", more = alist(... = ), function(m, ties.method = c("random", "first", "last"),
                                                     ...) {
  check_dots_empty(...)
  common_type(m)
  m <- with_shape(m, new_shape(if (is.matrix(m)) dim(m) else c(length(m), 1)))
  greatest <- reduce_matrix(m, 1, "extremes", 1)
  found <- switch(with_argument_errors(match.arg(ties.method)),
    random = random_greatest(m, greatest),
    first = reduce_matrix(m, 1, "first_greatest"),
    last = last_greatest(m)
  )
  choose_by(is.na(greatest), NA, found, type = "integer")
})
