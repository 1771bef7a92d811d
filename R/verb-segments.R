# R's functions of a vector, for every segment of an array at once. apply(), tapply() and
# matrixStats' verbs read this table.
#
# An entry is `function(x, segments, ...)`, where `...` are the arguments of R's function. It gives
# a flat array, of the type that unlist() would make of R's results. Its attribute `gives` is:
# - "one": a value for each segment.
# - "several": as many values for each segment, one segment after another. The attribute `labels` is
#   a function of `...` that gives their names.
# - "each": a value in the place of each element.
# Where R's results would differ in length, an entry calls no_kernel().

giving <- function(gives, f, labels = function(...) NULL) {
  structure(f, gives = gives, labels = labels)
}

stop_ragged <- function() {
  no_kernel("The results would differ in length.")
}

# For the functions of R's Summary group, whose other arguments are more data.
summarizing <- function(f) {
  giving("one", function(x, segments, ..., na.rm = FALSE) {
    check_dots_empty(...)
    f(x, segments, check_flag(na.rm))
  })
}

# For the functions that take nothing else.
plainly <- function(gives, f) {
  giving(gives, function(x, segments, ...) {
    check_dots_empty(...)
    f(x, segments)
  })
}

cumulating <- function(generic) {
  plainly("each", function(x, segments) cumulated(x, generic, segments))
}

real_reduced <- function(x, segments, reducer, answer = 0, na.rm = FALSE) {
  convert(reduced(x, segments, reducer, answer, check_flag(na.rm)), real_type(x))
}

# Integers if `x` is whole and the results all fit. If that `is_sure`, nothing waits to see.
whole_if_possible <- function(result, x, is_sure) {
  is_whole <- is_whole_type(common_type(x)) &&
    (is_sure || !any(abs(result) > .Machine$integer.max, na.rm = TRUE))
  convert(result, if (is_whole) "integer" else real_type(x))
}

segment_sums <- function(x, segments, na.rm) {
  is_sure <- common_type(x) == "logical" && length(x) <= .Machine$integer.max
  whole_if_possible(reduced(x, segments, "total", 0, na.rm), x, is_sure)
}

# `answers` are 0 for the least and 1 for the greatest. Those of no elements are infinite.
segment_extremes <- function(x, segments, answers, na.rm) {
  found <- lapply(answers, function(answer) reduced(x, segments, "extremes", answer, na.rm))
  is_sure <- !na.rm && !is_array(segments) && length(x) > 0
  whole_if_possible(if (length(found) > 1) do.call(interleaved, found) else found[[1]], x, is_sure)
}

segment_any <- function(x, segments, na.rm) {
  common_type(x)
  # As 0, 1 and 2 for FALSE, NA and TRUE.
  ranks <- choose_by(x, 2L, 0L, if (na.rm) 0L else 1L)
  greatest <- reduced(ranks, segments, "extremes", 1)
  choose_by(greatest == 1, NA, greatest == 2)
}

# R's type for places in a segment.
place_type <- function(x, segments) {
  index_type(if (is.null(segments) || is_array(segments)) length(x) else segment_sizes(segments))
}

segment_first_greatest <- function(x, segments) {
  found <- reduced(x, segments, "first_greatest")
  if (anyNA(found)) stop_ragged() else convert(found, place_type(x, segments))
}

segment_variances <- function(x, segments, na.rm) {
  common_type(x)
  reduced(x, segments, "variance", 0, check_flag(na.rm))
}

# The values as sorted() gives them, with whatever is `carried`. One `method` serves for all.
segment_sort <- function(x, segments, decreasing = FALSE, na.last = NA, ..., method,
                         carried = FALSE) {
  check_dots_empty(...)
  found <- sorted(x, decreasing, !isFALSE(check_na_last(na.last)), carried, segments = segments)
  if (is.na(na.last) && ends_in_missing(found$values, segments)) stop_ragged() else found
}

# For sorted values. Only the last of each line need be read.
ends_in_missing <- function(values, segments) {
  if (is_array(segments) || !are_neighbours(segments) || length(values) == 0) {
    return(anyNA(values))
  }
  anyNA(every_nth(values, segments[["length"]], segments[["length"]]))
}

segment_order <- function(x, segments, decreasing, na.last) {
  at <- segment_sort(x, segments, decreasing, na.last, carried = TRUE)$positions
  convert(convert(at, "double") - own_starts(x, segments) + 1, place_type(x, segments))
}

segment_reverse <- function(x, segments) {
  last <- own_starts(x, segments) + for_elements(segment_sizes(segments), x, segments) - 1
  gather(x, convert(last - own_places(x, segments), "int64"))
}

# Shorter lines, in the same arrangement.
segment_differences <- function(x, segments, lag, differences) {
  lag <- check_whole(lag, least = 1)
  size <- segments[["length"]]
  if (lag * check_whole(differences, least = 1) >= size || length(x) == 0) {
    return(slice(flat(x), 0, 0))
  }
  # A step along a line is `apart` steps down a column of slabs.
  apart <- segments[["apart"]]
  extents <- c(apart * size, length(x) / (apart * size))
  if (any(extents > .Machine$integer.max)) {
    no_kernel("The lines are too long or too many for a matrix.")
  }
  flat(diff(filled(x, extents), lag * apart, differences))
}

segment_functions <- list(
  length = plainly("one", function(x, segments) {
    sizes <- segment_sizes(segments)
    recycled(sizes, segment_count(segments), place_type(x, segments), device = array_device(x))
  }),
  sum = summarizing(segment_sums),
  prod = summarizing(function(x, segments, na.rm) real_reduced(x, segments, "product", 0, na.rm)),
  min = summarizing(function(x, segments, na.rm) segment_extremes(x, segments, 0, na.rm)),
  max = summarizing(function(x, segments, na.rm) segment_extremes(x, segments, 1, na.rm)),
  any = summarizing(segment_any),
  all = summarizing(function(x, segments, na.rm) !segment_any(!x, segments, na.rm)),
  anyNA = plainly("one", function(x, segments) reduced(is.na(x), segments, "extremes", 1) > 0),
  which.max = plainly("one", function(x, segments) segment_first_greatest(+x, segments)),
  which.min = plainly("one", function(x, segments) segment_first_greatest(-x, segments)),

  mean = giving("one", function(x, segments, trim = 0, na.rm = FALSE, ...) {
    if (check_number(trim) <= 0) {
      return(real_reduced(x, segments, "total", 1, na.rm))
    }
    if (trim >= 0.5) {
      no_kernel("A `trim` of a half or more has no kernel. It gives the median.")
    }
    convert(trimmed_means(x, segments, trim, na.rm), real_type(x))
  }),
  var = giving("one", function(x, segments, y = NULL, na.rm = FALSE, ...) {
    if (!is.null(y) || ...length() > 0) {
      no_kernel("var() of each part has no kernel for `y` or `use`.")
    }
    convert(segment_variances(x, segments, na.rm), real_type(x))
  }),
  sd = giving("one", function(x, segments, na.rm = FALSE, ...) {
    check_dots_empty(...)
    convert(sqrt(segment_variances(x, segments, na.rm)), real_type(x))
  }),
  logSumExp = giving("one", function(x, segments, idxs = NULL, na.rm = FALSE, ...) {
    if (!is.null(idxs)) {
      no_kernel("logSumExp() of each part has no kernel for `idxs`.")
    }
    real_reduced(x, segments, "log_sum_exp", 0, na.rm)
  }),
  median = giving("one", function(x, segments, na.rm = FALSE, ...) {
    segment_medians(x, segments, na.rm)
  }),
  mad = giving("one", function(x, segments, center, constant = 1.4826, na.rm = FALSE, low = FALSE,
                               high = FALSE, ...) {
    check_dots_empty(...)
    if (check_flag(low) & check_flag(high) || !missing(center) && length(center) != 1) {
      no_kernel("mad() of each part takes one `center`, and one of `low` and `high`.")
    }
    center <- if (!missing(center)) check_number(cuda_collect(center), "center")
    segment_mads(x, segments, center, constant, na.rm, high - low)
  }),
  IQR = giving("one", function(x, segments, na.rm = FALSE, type = 7, ...) {
    check_dots_empty(...)
    quartiles <- segment_quantiles(convert(x, "double"), segments, c(0.25, 0.75), na.rm, type)
    convert(quartile_gaps(quartiles), real_type(x))
  }),

  range = giving("several", function(x, segments, ..., na.rm = FALSE, finite = FALSE) {
    check_dots_empty(...)
    x <- if (check_flag(finite)) choose_by(is.finite(x), x, NA) else x
    segment_extremes(x, segments, 0:1, check_flag(na.rm) || finite)
  }),
  quantile = giving(
    "several",
    function(x, segments, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7, ...) {
      no_quantiles(probs, names = FALSE)
      segment_quantiles(x, segments, probs, na.rm, type)
    },
    labels = function(probs = seq(0, 1, 0.25), na.rm, names = TRUE, type, digits = 7, ...) {
      names(no_quantiles(probs, names, digits))
    }
  ),
  diff = giving("several", function(x, segments, lag = 1L, differences = 1L, ...) {
    if (is_array(segments)) {
      stop_ragged()
    }
    segment_differences(together(x, segments), as_neighbours(segments), lag, differences)
  }),

  cumsum = cumulating("cumsum"),
  cumprod = cumulating("cumprod"),
  cummin = cumulating("cummin"),
  cummax = cumulating("cummax"),
  rev = plainly("each", function(x, segments) as_together(segment_reverse, x, segments)),
  sort = giving("each", function(x, segments, ...) segment_sort(x, segments, ...)$values),
  order = giving("each", function(x, segments, ..., na.last = TRUE, decreasing = FALSE, method) {
    check_dots_empty(...)
    as_together(segment_order, x, segments, decreasing, na.last)
  }),
  rank = giving("each", function(x, segments, na.last = TRUE, ties.method = tie_methods, ...) {
    check_dots_empty(...)
    ties <- with_argument_errors(match.arg(ties.method, tie_methods))
    if (drops_unranked(na.last) && anyNA(x)) {
      stop_ragged()
    }
    as_together(ranks_of, x, segments, na.last, ties)
  })
)

# The entry for `f`, which may be R's function, our mask of it, or another package's generic.
segment_function_name <- function(f, otherwise = no_kernel("There is no kernel for this `FUN`.")) {
  name <- stands_in_for(f) %||% original_name(f)
  if (isTRUE(name %in% names(segment_functions))) name else otherwise
}

original_name <- function(f) {
  the$segment_originals <- the$segment_originals %||%
    sapply(setdiff(names(segment_functions), dispatched$matrix_stats), r_function)
  for (name in names(the$segment_originals)) {
    if (identical(f, the$segment_originals[[name]])) {
      return(name)
    }
  }
  if (isNamespaceLoaded("matrixStats") && identical(f, matrixStats::logSumExp)) "logSumExp"
}
