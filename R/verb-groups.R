# Sums and counts by group, and weighted means.

array_method("rowsum", function(x, group, reorder = TRUE, na.rm = FALSE, ...) {
  type <- arithmetic_type(x)
  device <- array_device(x)
  rows <- NROW(x)
  if (length(group) != rows || length(dim(x)) > 2) {
    stop_argument("`group` must have one element for each of the %.0f rows of a matrix.", rows)
  }
  groups <- coded(group, device)
  if (anyNA(groups$values)) {
    warn("missing values for 'group'", "cuda_group_warning")
  }
  count <- length(groups$values)
  labels <- as.character(groups$values)
  shape <- new_shape(c(count, NCOL(x)), list(labels, if (is.matrix(x)) colnames(x)))
  sums <- with_shape(convert(.Call(C_group_sums, x, groups$codes, count, na.rm), type), shape)
  if (check_flag(reorder)) {
    return(sums)
  }
  from_end <- .Call(C_last_mentions, rev(groups$codes), count)
  sums[order(convert(from_end, "double"), decreasing = TRUE), , drop = FALSE]
})

count_bins <- function(bin, nbins = max(1L, bin, na.rm = TRUE)) {
  if (is.factor(bin)) {
    bin <- factor_codes(bin)
  }
  common_type(bin)
  bins <- if (missing(nbins)) max(1, extremes(bin, na.rm = TRUE)[2]) else nbins
  convert(tallied(bin, check_extent(bins, "nbins")), index_type(length(bin)))
}

array_mask("tabulate", count_bins, test = vector_test("bin"))

# An element with no weight counts for nothing, even if it is missing or infinite.
array_method("weighted.mean", function(x, w, ..., na.rm = FALSE) {
  if (missing(w)) {
    return(mean(x, na.rm = na.rm))
  }
  common_type(x, w)
  if (length(w) != length(x)) {
    stop_argument("'x' and 'w' must have the same length")
  }
  w <- convert(flat(on_device(w, array_device(x))), "double")
  x <- convert(flat(x), "double")
  if (check_flag(na.rm)) {
    w <- choose_by(is.na(x), 0, w)
  }
  sum(choose_by(w != 0, x * w, 0)) / sum(w)
})
