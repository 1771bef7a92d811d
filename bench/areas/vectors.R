# Sorting, selecting, scanning, searching, grouping and assigning, in large arrays.

n <- 2^27
side <- 1e4
lazily(
  x = noise(n),
  group = cuda_compute(cuda_array(floor(1000 * ramp(n, 0.6180339887)), "integer")),
  m = noise(side, side)
)

timed("sort, 2^27", sort(x), target = 1, check = weighted_magnitude)
timed("order, 2^27", order(x), target = 1, check = weighted_magnitude)

# PyTorch takes the lower of two middle values, where the others take their mean.
timed("median, 2^27", median(x), target = 4, tolerance = 1e-3)
timed("quantile, 2^27", quantile(x), target = 4, tolerance = 1e-6)
timed("Column medians, 1e4 x 1e4", apply(m, 2, median), target = 1, of_all = TRUE, tolerance = 1e-3)

timed(
  "Column sorts, 1e4 x 1e4", apply(m, 2, sort),
  target = 1, of_all = TRUE, check = weighted_magnitude
)
timed(
  "Column cumsum, 1e4 x 1e4", apply(m, 2, cumsum),
  target = 0.9, of_all = TRUE, check = weighted_magnitude
)

keys <- seq(0L, 999L, by = 3L)
breaks <- seq(-0.49, 0.49, length.out = 100)
timed("%in% 334 keys, 2^27", group %in% keys, target = 0.9, of_all = TRUE)
timed("findInterval in 100 breaks, 2^27", findInterval(x, breaks), target = 0.9, of_all = TRUE)

timed("cumsum, 2^27", cumsum(x), target = 0.9, check = weighted_magnitude)
timed("x[x > 0], 2^27", x[x > 0], target = 0.9, check = weighted_magnitude)
timed("rowsum in 1,000 groups, 2^27", rowsum(x, group), target = 0.5, check = weighted_magnitude)

calls <- 1000

set_element <- function(x) {
  for (i in seq_len(calls)) x[5] <- 1
  x
}
# One element would be lost in the sum of them all.
timed(
  "x[5] <- 1, 2^27", set_element(x),
  target = 0.4, calls = calls, check = function(x) weighted_magnitude(x[1:10])
)

# No column is both read and written, so the peers, who work in place, get one answer in every run.
set_columns <- function(m) {
  for (j in seq(1, by = 2, length.out = calls)) m[, j] <- m[, j + 1] + 1
  m
}
timed("M[, j] <- M[, j + 1] + 1, 1e4 x 1e4", set_columns(m), target = 0.5, calls = calls)
