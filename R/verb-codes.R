# Groups as numbers on the device and labels on the host. R's own function then sees each distinct
# value once, and a gather spreads its answers.

# The device of the first of these that is an array or has its codes in one.
device_among <- function(variables) {
  variables <- lapply(variables, function(x) if (is.factor(x)) factor_codes(x) else x)
  array_device(Find(is_array, variables) %||% no_kernel("The values are not on a device."))
}

# list(values, codes): an R vector of the distinct values, in order and with missing ones last, and
# each element's position in it.
coded <- function(x, device) {
  if (is.factor(x)) {
    found <- coded(flat(on_device(factor_codes(x), device)), device)
    check_codes(found$values, x)
    return(list(values = unname(with_codes(x, found$values)), codes = found$codes))
  }
  if (!is_array(x)) {
    return(coded_on_host(host_data(x), device))
  }
  common_type(x)
  x <- flat(x)
  span <- settled(extremes(x, na.rm = TRUE))
  bins <- span[2] - span[1] + 2
  is_compact <- is.finite(bins) && bins <= min(length(x) + 4096, 2^30) && all(abs(span) < 2^24) &&
    (is_whole_type(cuda_type(x)) || !settled(any(x != trunc(x) | is.nan(x), na.rm = TRUE)))
  if (is_compact) coded_by_count(x, as.integer(span[1]), as.integer(bins)) else coded_by_sort(x)
}

check_codes <- function(codes, f) {
  span <- suppressWarnings(range(codes, na.rm = TRUE))
  if (span[1] < 1 || span[2] > nlevels(f)) {
    stop_argument("The factor is damaged: it has codes outside its %d levels.", nlevels(f))
  }
  codes
}

coded_on_host <- function(x, device) {
  dim(x) <- NULL
  values <- with_argument_errors(sort(unique(x), na.last = TRUE))
  codes <- with_argument_errors(match(x, values))
  # A class's own methods may disagree, and kernels trust the codes.
  if (anyNA(codes)) {
    no_kernel("There is no kernel for groups of %s.", describe(x))
  }
  list(values = values, codes = on_device(codes - 1L, device))
}

# For whole numbers from `least` on. The last of the bins is for NA.
coded_by_count <- function(x, least, bins) {
  bin <- choose_by(is.na(x), bins, convert(x, "integer") - (least - 1L))
  is_used <- settled(replayed(`>`, cuda_collect(convert(tallied(bin, bins), "double")), 0))
  values <- c(least + seq_len(bins - 1) - 1L, NA)[is_used]
  codes <- bin - 1L
  if (!all(is_used[-bins])) {
    codes <- gather(cumsum(is_used) - 1L, codes)
  }
  list(values = as.vector(values, typeof(x)), codes = codes)
}

coded_by_sort <- function(x) {
  values <- sort(unique(x), na.last = TRUE)
  found <- cuda_collect(values)
  found <- if (cuda_type(x) == "float") short_decimals(found) else found
  list(values = found, codes = matching_positions(x, values))
}

# So that the float of 0.1 is labelled "0.1", and is found among levels that have 0.1.
short_decimals <- function(floats) {
  rounded <- signif(floats, 7)
  back <- readBin(writeBin(rounded, raw(), size = 4), "double", length(floats), size = 4)
  ifelse(is.finite(floats), ifelse(back == floats, rounded, signif(floats, 9)), floats)
}

# One number for each combination of codes, of which the first changes fastest. All count from 1.
cell_numbers <- function(codes, extents) {
  if (prod(extents) > .Machine$integer.max) {
    stop_argument("The groups make %g combinations, and at most 2^31 - 1 fit.", prod(extents))
  }
  cells <- codes[[1]]
  for (k in seq_along(codes)[-1]) {
    cells <- cells + (codes[[k]] - 1L) * as.integer(prod(extents[seq_len(k - 1)]))
  }
  cells
}

# list(cells, levels) for a grouping variable or a list of them. A cell is NA if a variable is.
grouping_of <- function(index, device) {
  factors <- lapply(if (is.list(index)) index else list(index), function(x) {
    with_argument_errors(as.factor(x))
  })
  if (length(unique(lengths(factors))) != 1) {
    no_kernel("On the device, grouping variables must have one length.")
  }
  codes <- lapply(factors, function(f) check_codes(flat(on_device(factor_codes(f), device)), f))
  levels <- lapply(factors, levels)
  list(cells = cell_numbers(codes, lengths(levels)), levels = levels)
}
