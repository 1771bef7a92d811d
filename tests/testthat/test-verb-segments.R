# Compares the table's entry for a call such as `sum(na.rm = TRUE)` with R's function of each group.
expect_by_segment <- function(x, groups, segments, ..., tolerance = 1e-14) {
  for (code in eval(substitute(alist(...)))) {
    name <- as.character(code[[1]])
    arguments <- lapply(as.list(code)[-1], eval)
    f <- segment_functions[[name]]
    each <- function(part) suppressWarnings(do.call(name, c(list(part), arguments)))
    expected <- unlist(lapply(split(x, groups), each), use.names = FALSE)
    expected <- if (attr(f, "gives") == "each") expected[order(order(groups))] else expected
    actual <- without_download(do.call(f, c(list(cuda_array(x), segments), arguments)))
    expect_same(cuda_collect(actual), expected, deparse1(code), tolerance)
  }
}

expect_by_runs <- function(parts, ...) {
  groups <- factor(rep(seq_along(parts), lengths(parts)), seq_along(parts))
  starts <- cuda_array(cumsum(c(0, lengths(parts))), "int64")
  expect_by_segment(unlist(parts), groups, starts, ...)
}

awkward_runs <- list(
  numeric(), c(3, 1, 3, 2), numeric(), numeric(), 3, c(5, NA, 3, 5, NA), c(NaN, 1), NA_real_,
  c(Inf, 1, Inf), c(-Inf, Inf), c(0, 0, 7, -2, 0.5, 9), numeric()
)

test_that("runs of any lengths are reduced as R reduces each", {
  expect_by_runs(
    awkward_runs, length(), sum(), sum(na.rm = TRUE), prod(), min(), max(na.rm = TRUE), any(),
    all(), all(na.rm = TRUE), anyNA(), mean(), mean(na.rm = TRUE), mean(0.25), mean(0.25, TRUE),
    var(), var(na.rm = TRUE), sd(), range(), range(finite = TRUE)
  )
})

test_that("runs of any lengths have R's medians and quantiles", {
  expect_by_runs(
    awkward_runs, median(), median(TRUE), mad(), mad(na.rm = TRUE), mad(1, 2, TRUE),
    quantile(na.rm = TRUE), quantile(c(0.3, NA), TRUE, type = 6), IQR(TRUE)
  )
  expect_by_runs(list(c(1, 4, 9, 20), c(2, 3, 7)), mad(low = TRUE), mad(high = TRUE))
})

test_that("runs of any lengths are scanned, sorted and ranked", {
  expect_by_runs(
    awkward_runs, cumsum(), cumprod(), cummin(), cummax(), rev(), sort(na.last = TRUE),
    order(decreasing = TRUE), rank(), rank("keep", "max"), rank(FALSE, "last"), rank(TRUE, "first")
  )
})

test_that("whole numbers keep their type where R's results all do", {
  most <- .Machine$integer.max
  for (parts in list(list(1:3, c(2L, NA)), list(c(most, 1L, -5L), integer(), 2:1))) {
    expect_by_runs(parts, sum(), min(), median(), cumsum(), quantile(0.5, TRUE, type = 1))
  }
  expect_by_runs(list(c(TRUE, FALSE, TRUE), c(NA, TRUE)), sum(), max(), median())
})

test_that("lines that are apart give their values in the right places", {
  x <- as.double((1:24 * 7) %% 5)
  extents <- c(2, 4, 3)
  groups <- interaction(slice.index(array(x, extents), 1), slice.index(array(x, extents), 3))
  expect_by_segment(
    x, groups, segments_along(extents, 2), var(), mad(), range(), diff(), cumsum(), rev(), sort(),
    order(), rank(), which.min()
  )
})

test_that("a variance keeps its digits far from 0, and after an outlier", {
  withr::local_seed(1)
  noise <- rnorm(5000)
  parts <- list(1e9 + noise, c(1e6, noise), c(1, numeric(5000)), rep(0.1, 300), c(-1e308, 1e308))
  expect_by_runs(parts, var(), tolerance = 1e-13)
})
