# split(), tapply() and ave(). A sort by group makes each group a segment.

# list(values, positions, starts, cells): the elements that have a group, one group after another;
# where they came from; the segments; and each segment's cell. No segment is empty.
grouped <- function(x, cells) {
  found <- sorted_present(cells)
  is_start <- cuda_compute(starts_run(found$values))
  list(
    values = gather(x, found$positions), positions = found$positions,
    starts = convert(c(convert(where(is_start), "double"), length(is_start)), "int64"),
    cells = filtered(found$values, marks_of(is_start))
  )
}

# An array for each segment, with the names of `x`.
pieces_of <- function(groups, x) {
  values <- with_shape(groups$values, new_shape(names = labels_at(names(x), groups$positions)))
  starts <- download(groups$starts, integer64 = FALSE)
  Map(slice, list(cuda_compute(values)), starts[-length(starts)], diff(starts))
}

# One factor for each variable, which together name these cells.
cell_factors <- function(cells, levels) {
  places <- arrayInd(cells, lengths(levels))
  factors <- lapply(seq_along(levels), function(k) {
    structure(places[, k], levels = levels[[k]], class = "factor")
  })
  stats::setNames(factors, names(levels))
}

array_method("split", function(x, f, drop = FALSE, sep = ".", lex.order = FALSE, ...) {
  check_dots_empty(...)
  if (!is.atomic(f) && !is.list(f) || is.null(f)) {
    no_kernel("There is no kernel to split by %s.", describe(f))
  }
  grouping <- grouping_of(f, array_device(x))
  count <- length(grouping$cells)
  if (count == 0 && length(x) > 0) {
    stop_argument("group length is 0 but data length > 0")
  }
  if (count > 0 && length(x) %% count != 0) {
    warn_recycling("data length is not a multiple of split variable")
  }
  groups <- grouped(x, recycled(grouping$cells, length(x)))
  pieces <- pieces_of(groups, x)
  none <- slice(with_shape(x, new_shape(names = names(x))), 0, 0)
  # Base R names and orders the groups, and says which piece each has.
  factors <- cell_factors(cuda_collect(groups$cells), grouping$levels)
  numbers <- with_argument_errors(split(
    seq_along(pieces), if (is.list(f)) factors else factors[[1]], drop, sep, lex.order
  ))
  if (any(lengths(numbers) > 1)) {
    no_kernel("There is no kernel for groups that have the same name.")
  }
  lapply(numbers, function(k) if (length(k) == 0) none else pieces[[k]])
})

# A call costs as much as downloading thousands of elements, so many small groups are quicker in R.
most_called_groups <- 1000

# nolint start: object_name_linter. These are base R's names.

# What a function with no entry by segment gives for each group.
called_on_pieces <- function(groups, x, FUN, ...) {
  if (length(groups$cells) > max(most_called_groups, length(x) / 1e4)) {
    no_kernel("There is no kernel for this `FUN`, and too many groups to call it on each.")
  }
  lapply(pieces_of(groups, x), FUN, ...)
}

# The entry of `segment_functions` for FUN, if it gives one of these.
segment_entry <- function(FUN, x, gives) {
  entry <- segment_functions[[segment_function_name(FUN, "")]]
  if (!is.null(entry) && attr(entry, "gives") %in% gives && cuda_type(x) %in% number_types) entry
}

# NULL unless FUN has an entry that gives one value for each group, as one quantile does too.
one_for_each <- function(groups, FUN, ...) {
  entry <- segment_entry(FUN, groups$values, c("one", "several"))
  if (is.null(entry) || attr(entry, "gives") != "one" && length(attr(entry, "labels")(...)) != 1) {
    return(NULL)
  }
  entry(groups$values, groups$starts, ...)
}

# The data, on the device of whichever argument is on one.
grouped_data <- function(x, index) {
  if (!is_array(x) && is.object(host_data(x))) {
    no_kernel("There is no kernel for groups of %s.", describe(x))
  }
  on_device(x, device_among(c(list(x), if (is.list(index)) index else list(index))))
}

tabulated <- function(X, INDEX, FUN = NULL, ..., default = NA, simplify = TRUE) {
  X <- grouped_data(X, INDEX)
  grouping <- grouping_of(INDEX, array_device(X))
  if (length(grouping$cells) != length(X)) {
    stop_argument("arguments must have same length")
  }
  if (is.null(FUN)) {
    return(grouping$cells)
  }
  FUN <- with_argument_errors(match.fun(FUN))
  groups <- grouped(X, grouping$cells)
  is_numeric <- isTRUE(simplify) && length(default) == 1 && type_of(default) %in% number_types
  values <- if (is_numeric && length(groups$cells) > 0) one_for_each(groups, FUN, ...)
  if (is.null(values)) {
    results <- called_on_pieces(groups, X, FUN, ...)
    return(table_of_results(results, groups, grouping$levels, default, simplify))
  }
  shape <- list(dim = unname(lengths(grouping$levels)), dimnames = grouping$levels)
  type <- common_type(values, default)
  cells <- recycled(default, prod(shape$dim), type, shape, array_device(X))
  scatter(cells, position_by("from_subscript", groups$cells, length(cells)), convert(values, type))
}

# Base R arranges them.
table_of_results <- function(results, groups, levels, default, simplify) {
  results <- lapply(results, function(x) if (length(x) == 1) cuda_collect(x) else x)
  factors <- cell_factors(cuda_collect(groups$cells), levels)
  result_of <- function(k) results[[k]]
  with_argument_errors(
    tapply(seq_along(results), factors, result_of, default = default, simplify = simplify)
  )
}

finding_any_fun <- bquote(if (!is.null(FUN)) .(finding_fun))
array_mask("tapply", tabulated, test = device_test("INDEX", "X"), first = finding_any_fun)

array_mask("ave", test = device_test("...", "x"), function(x, ..., FUN = mean) {
  index <- if (...length() == 1) ..1 else list(...)
  x <- grouped_data(x, index)
  FUN <- with_argument_errors(match.fun(FUN))
  if (...length() == 0) {
    return(`[<-`(x, , value = FUN(x)))
  }
  cells <- grouping_of(index, array_device(x))$cells
  if (length(cells) != length(x)) {
    no_kernel("On the device, the groups must be as long as `x`.")
  }
  groups <- grouped(x, cells)
  if (length(groups$values) == 0) {
    return(with_shape(x, x))
  }
  entry <- segment_entry(FUN, x, c("one", "each"))
  values <- if (is.null(entry)) {
    sizes <- diff(download(groups$starts, integer64 = FALSE))
    results <- called_on_pieces(groups, x, FUN)
    if (any(lengths(results) == 0)) {
      stop_argument("replacement has length zero")
    }
    do.call(c, unname(c(list(slice(flat(x), 0, 0)), Map(rep, results, length.out = sizes))))
  } else {
    entry(groups$values, groups$starts)
  }
  if (identical(attr(entry, "gives"), "one")) {
    values <- for_elements(values, groups$values, groups$starts)
  }
  replace_at(x, groups$positions, values)
})

# nolint end
