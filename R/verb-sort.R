# sort(), order() and rank().

check_na_last <- function(na.last) {
  if (!is.logical(na.last) || length(na.last) != 1) {
    stop_argument("`na.last` must be TRUE, FALSE or NA, not %s.", describe(na.last))
  }
  na.last
}

array_method("sort", function(x, decreasing = FALSE, na.last = NA, ...) {
  if ("index.return" %in% ...names()) {
    no_kernel("sort() has no kernel for `index.return`.")
  }
  labels <- names(x)
  drops_missing <- is.na(check_na_last(na.last))
  found <- sorted(x, decreasing, drops_missing || na.last, !is.null(labels), drops_missing)
  values <- found$values
  if (!is.null(labels) || length(dim(x)) == 1) {
    values <- with_shape(values, picked_shape(x, length(x), labels_at(labels, found$positions)))
  }
  if (drops_missing && found$missing > 0) slice(values, 0, length(x) - found$missing) else values
})

# A stable sort by each key, from the last to the first, is a sort by all.
sorting_positions <- function(keys, decreasing = FALSE, missing_last = TRUE, segments = NULL) {
  decreasing <- with_argument_errors(rep_len(decreasing, length(keys)))
  at <- NULL
  for (k in rev(seq_along(keys))) {
    key <- if (is.null(at)) keys[[k]] else gather(keys[[k]], at)
    found <- sorted(key, decreasing[k], missing_last, carried = at %||% TRUE, segments = segments)
    cuda_free(found$values)
    at <- found$positions
  }
  at
}

array_mask("order", test = device_test("..."), function(..., na.last = TRUE, decreasing = FALSE) {
  device <- device_among(list(...))
  keys <- lapply(list(...), function(key) {
    key <- if (is.factor(key)) factor_codes(key) else key
    flat(if (is_array(key)) key else on_device(with_argument_errors(xtfrm(key)), device))
  })
  if (length(unique(lengths(keys))) > 1) {
    stop_argument("argument lengths differ")
  }
  at <- sorting_positions(keys, decreasing, !isFALSE(check_na_last(na.last)))
  if (is.na(na.last)) {
    at <- filtered(at, marks_of(gather(!Reduce(`|`, lapply(keys, is.na)), at)))
  }
  as_indices(at, length(..1))
})

# Whether each of the sorted elements differs from the one before.
starts_run <- function(x) {
  before <- position_line(length(x), array_device(x), -1)
  previous <- gather(x, position_by("or_first", before))
  differs <- fused("logic::is_distinct", "logical", x, previous, as = NA)
  fused("index::or_else", "logical", before, differs, TRUE, as = NA)
}

tie_methods <- c("average", "first", "last", "random", "max", "min")

# As base R does, it draws a number from R's generator for each element that is not missing.
lots_for <- function(x) {
  is_present <- !is.na(x)
  lots <- zeros_on(array_device(x), length(x), "double")
  scatter(lots, where(is_present), on_device(stats::runif(sum(is_present)), array_device(x)))
}

# The ranks of sorted values. Missing ones tie with nothing.
tied_ranks <- function(values, ties, segments) {
  own <- own_places(values, segments) + 1
  if (ties == "first") {
    return(own)
  }
  n <- length(values)
  is_start <- cuda_compute(starts_run(values) | is.na(values) | own == 1)
  lowest <- function() running(own * is_start, "extremes", 1, segments)
  highest <- function() {
    is_end <- c(slice(is_start, min(n, 1), max(n - 1, 0)), TRUE[n > 0])
    ends <- choose_by(is_end, own_places(values, NULL) + 1, n)
    rev(running(rev(ends), "extremes")) - own_starts(values, segments)
  }
  switch(ties,
    min = lowest(),
    max = highest(),
    average = (lowest() + highest()) / 2,
    last = lowest() + highest() - own,
    dense = running(is_start, "sum", 0, segments)
  )
}

# `na.last` is TRUE, FALSE or "keep". The elements of each segment are neighbours.
ranks_of <- function(x, segments, na.last, ties) {
  missing_last <- !isFALSE(na.last)
  if (ties == "random") {
    at <- sorting_positions(list(x, lots_for(x)), FALSE, missing_last, segments)
    found <- list(values = gather(x, at), positions = at)
  } else {
    found <- sorted(x, FALSE, missing_last, carried = TRUE, segments = segments)
  }
  ranks <- tied_ranks(found$values, if (ties == "random") "first" else ties, segments)
  ranks <- if (is.character(na.last)) choose_by(is.na(found$values), NA, ranks) else ranks
  type <- if (ties == "average") "double" else place_type(x, segments)
  scatter(new_array(length(x), type, array_device(x)), found$positions, ranks)
}

# Whether rank() is to leave out the missing elements.
drops_unranked <- function(na.last) {
  !identical(na.last, "keep") && is.na(check_na_last(na.last))
}

array_mask("rank", function(x, na.last = TRUE, ties.method = tie_methods) {
  ties <- with_argument_errors(match.arg(ties.method, tie_methods))
  x <- if (drops_unranked(na.last) && anyNA(x)) x[!is.na(flat(x))] else x
  with_shape(ranks_of(flat(x), NULL, na.last, ties), new_shape(names = names(x)))
})
