# Where segments are, and how values pass between them and their elements.

segment_count <- function(segments) {
  if (is_array(segments)) length(segments) - 1 else segments[["count"]]
}

# An array of doubles for runs, and one R number for lines.
segment_sizes <- function(segments) {
  if (!is_array(segments)) {
    return(segments[["length"]])
  }
  starts <- convert(segments, "double")
  count <- segment_count(segments)
  elements_from(starts, 1, count) - elements_from(starts, 0, count)
}

# The first position of each segment, once its elements are together.
segment_starts <- function(segments, device) {
  if (is_array(segments)) {
    return(elements_from(segments, 0, segment_count(segments)))
  }
  position_line(segments[["count"]], device, 0, segments[["length"]])
}

# For each of the `n` elements, the number of its segment from 0.
segment_numbers <- function(segments, n, device = array_device(segments)) {
  count <- segment_count(segments)
  if (is_array(segments)) {
    heads <- choose_by(segment_sizes(segments) > 0, segment_starts(segments), -1, type = "int64")
    numbers <- scatter(zeros_on(device, n, "double"), heads, positions(count, device))
    return(convert(running(numbers, "extremes", 1), "int64"))
  }
  apart <- max(segments[["apart"]], 1)
  extents <- c(apart, segments[["length"]], count / apart)
  place <- function(k) positions_along(extents, k, device)
  if (apart == 1) {
    return(place(3))
  }
  if (apart == count) place(1) else position_by("advance", place(1), place(3), apart)
}

# For each element of `x`, its segment's one of `values`. One R number serves all.
for_elements <- function(values, x, segments) {
  if (!is_array(values)) {
    return(values)
  }
  gather(values, segment_numbers(segments, length(x), array_device(x)))
}

# For each element of `x`, the first position of its segment, whose elements are neighbours.
own_starts <- function(x, segments) {
  if (is.null(segments)) {
    return(0)
  }
  convert(for_elements(segment_starts(segments, array_device(x)), x, segments), "double")
}

# Each element's place in its segment, from 0.
own_places <- function(x, segments) {
  convert(positions(length(x), array_device(x)), "double") - own_starts(x, segments)
}

# For an `f(x, segments, ...)` that gives a value for each element, and needs them together.
as_together <- function(f, x, segments, ...) {
  together(f(together(flat(x), segments), as_neighbours(segments), ...), segments, back = TRUE)
}

# The values of several arrays by turns: the first of each, then the second of each, and so on.
interleaved <- function(...) {
  flat(rbind(..., deparse.level = 0))
}

# The reverse of that: the `k`th, from 1, of every `period` values.
every_nth <- function(x, k, period) {
  gather(x, position_line(length(x) / period, array_device(x), k - 1, period))
}
