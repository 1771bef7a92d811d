# Sums and counts by group.

# The rows are sorted by group, and then summed in runs. Unlike atomic additions, that gives the
# same bits every time.
array_method("rowsum", function(x, group, reorder = TRUE, na.rm = FALSE, ...) {
  type <- arithmetic_type(x)
  device <- array_device(x)
  rows <- NROW(x)
  if (length(group) != rows || length(dim(x)) > 2) {
    stop_argument("`group` must have one element for each of the %.0f rows of a matrix.", rows)
  }
  if (anyNA(group)) {
    warn("missing values for 'group'", "cuda_group_warning")
  }
  levels <- if (!is_array(group)) {
    with_argument_errors(sort(unique(group), na.last = TRUE, method = "quick"))
  }
  keys <- if (is_array(group)) flat(group) else on_device(match(group, levels), device)
  sorted <- radix_sort(keys, FALSE, TRUE, with_positions = TRUE)
  starts <- where(starts_run(sorted$values))
  at <- combined_positions(list(sorted$positions, positions(NCOL(x), device)), c(1, rows), device)
  sums <- reduce_margin(
    gather(x, at), rows, NCOL(x), FALSE, "total", 0, check_flag(na.rm), starts = c(starts, rows)
  )
  labels <- as.character(levels %||% cuda_collect(gather(sorted$values, starts)))
  shape <- new_shape(c(length(starts), NCOL(x)), list(labels, if (is.matrix(x)) colnames(x)))
  sums <- with_shape(convert(sums, type), shape)
  if (check_flag(reorder)) {
    return(sums)
  }
  sums[order(as_indices(gather(sorted$positions, starts), rows)), , drop = FALSE]
})

array_mask("tabulate", function(bin, nbins = max(1L, bin, na.rm = TRUE)) {
  common_type(bin)
  bins <- if (missing(nbins)) max(1, extremes(bin, na.rm = TRUE)[2]) else nbins
  bins <- check_extent(bins, "nbins")
  n <- length(bin)
  counts <- zeros_on(array_device(bin), bins, "int64")
  consume("tabulate", list(convert(bin, "integer")), list(counts, n, bins), min(n / 16384, 1024))
  convert(counts, index_type(n))
})
