# Running reductions: cumsum() and its kin, and which().

# The same as in inst/kernels/consumers/scan.h.
scan_tile <- 8 * 256

scan_into <- function(out, x, reducer, writer, answer) {
  if (length(out) == 0) {
    return(out)
  }
  n <- length(x)
  chunk <- max(ceiling(n / scan_tile / 2048), 1) * scan_tile
  blocks <- ceiling(n / chunk)
  consumer <- sprintf("scan<%s, %s>", reducer, writer)
  totals <- NULL
  if (blocks > 1) {
    totals <- new_array(blocks * reducer_words, "double", array_device(x))
    on.exit(cuda_free(totals))
    consume(consumer, list(x), list(NULL, totals, n, chunk, answer), blocks)
  }
  consume(consumer, list(x), list(out, totals, n, chunk, answer), blocks)
  out
}

# In double. `answer` picks one of the reducer's, from 0.
running <- function(x, reducer, answer = 0) {
  scan_into(new_array(length(x), "double", array_device(x)), x, reducer, "running", answer)
}

cumulate <- function(x, generic) {
  type <- if (generic == "cumprod") real_type(x) else arithmetic_type(x)
  result <- switch(generic,
    cumsum = running(x, "total"),
    cumprod = running(x, "product"),
    cummin = running(x, "extremes"),
    cummax = running(x, "extremes", 1)
  )
  if (generic == "cumsum" && type == "integer") {
    # Once it has overflowed, it stays NA.
    result <- choose_by(running(abs(result), "extremes", 1) <= .Machine$integer.max, result, NA)
  }
  with_shape(convert(result, type), new_shape(names = names(x)))
}

# The positions of the TRUE elements.
where <- function(x) {
  ones <- cuda_compute(fused("logic::is_true", "raw", x, as = "logical"))
  on.exit(cuda_free(ones))
  scan_into(new_array(total(ones)[1], "int64", array_device(x)), ones, "total", "ones", 0)
}

# R's type for indices and counts in something of this length.
index_type <- function(length) {
  if (length > .Machine$integer.max) "double" else "integer"
}

# R's indices for positions in something of this length.
as_indices <- function(at, length) {
  bounded(convert(position_by("to_subscript", at), index_type(length)), length)
}

array_mask("which", function(x, arr.ind = FALSE, useNames = TRUE) { # nolint: object_name_linter.
  if (cuda_type(x) != "logical") {
    stop_argument("The argument to which() must be logical, not %s.", describe(x))
  }
  at <- where(x)
  if (!check_flag(arr.ind) || is.null(dim(x))) {
    return(with_shape(as_indices(at, length(x)), new_shape(names = labels_at(names(x), at))))
  }
  extents <- dim(x)
  places <- Map(position_by, "along", list(at), strides_of(extents), extents)
  columns <- colnames(arrayInd(1, pmax(extents, 1), dimnames(x), useNames = TRUE))
  labels <- if (check_flag(useNames)) list(labels_at(rownames(x), places[[1]]), columns)
  indices <- do.call(c, unname(Map(as_indices, places, extents)))
  with_shape(indices, new_shape(c(length(at), length(extents)), labels))
})
