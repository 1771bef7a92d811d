test_that("apply() has base R's answers for its functions", {
  m <- labelled_matrix(3, 4)
  for (x in list(m, replace(m, c(2, 6), c(NA, Inf)), matrix(c(4L, 1L, 7L, 7L, 2L, 0L), 3))) {
    for (margin in 1:2) {
      for (f in c("sum", "mean", "var", "sd", "min", "max", "median")) {
        expect_like_base(
          list(x = x), apply(x, margin, f), apply(x, margin, get(f), na.rm = TRUE),
          tolerance = 1e-15
        )
      }
      expect_like_base(list(x = x), apply(x, margin, which.max), apply(x, margin, base::which.min))
    }
  }
  expect_like_base(list(m = m), apply(m, "across", stats::sd), tolerance = 1e-15)
  expect_refused(apply(cuda_array(m), 3, sum), "MARGIN")
})

test_that("the medians of the least and the greatest numbers are those numbers", {
  for (rows in 2:3) {
    data <- list(least = matrix(5e-324, rows, 2), most = matrix(.Machine$double.xmax, rows, 2))
    expect_like_base(data, apply(least, 2, median), apply(least, 1, median))
    expect_identical(apply(cuda_array(data$most), 2, median)[], data$most[1, ])
  }
})

test_that("every function has base R's shape and names, over any margins", {
  cube <- array((1:24 * 7) %% 5, 2:4, list(p = c("a", "b"), q = NULL, r = LETTERS[1:4]))
  m <- labelled_matrix(3, 4)
  for (f in setdiff(names(segment_functions), c("logSumExp", "any", "all"))) {
    expect_like_base(
      list(m = m, row = m[1, , drop = FALSE], cube = cube), apply(m, 1, f), apply(m, 2, f),
      apply(row, 1, f), apply(row, 2, f), apply(cube, c("r", "p"), f), apply(cube, 1:2, f),
      tolerance = 1e-15
    )
  }
  expect_like_base(
    list(m = m, cube = cube), apply(cube, 2, sum), apply(cube, 3, diff), apply(cube, 1, cumsum),
    apply(m, 2:1, range), apply(cube > 2, c(1, 3), any), apply(m > 2, 1, all)
  )
})

test_that("a function's own arguments go by name or by position", {
  m <- labelled_matrix(5, 4)
  expect_like_base(
    list(m = m, gaps = replace(m, 2, NA)), apply(m, 2, quantile, 0.3), apply(m, 2, mean, 0.2),
    apply(gaps, 2, quantile, c(0.1, 0.9), TRUE, FALSE, 6), apply(gaps, 2, median, TRUE),
    apply(m, 2, sort, TRUE), apply(gaps, 2, sort, na.last = FALSE), apply(m, 2, diff, 2),
    apply(m, 2, diff, differences = 9), apply(gaps, 2, rank, "keep", "min"),
    apply(m, 2, order, decreasing = TRUE, method = "radix"), apply(m, 2, mad, constant = 1),
    withr::with_seed(1, apply(gaps %/% 4, 1, rank, ties.method = "random")),
    tolerance = 1e-15
  )
  expect_refused(apply(cuda_array(replace(m, 2, NA)), 2, quantile), "missing values")
})

test_that("sorted slices keep their names only if all agree", {
  m <- matrix(c(3, 1, 2, 9, 5, 7), 3, dimnames = list(k = c("a", "b", "c"), NULL))
  expect_like_base(list(m = m, other = replace(m, 4, 0)), apply(m, 2, sort), apply(other, 2, sort))
})

test_that("a median of logicals is logical, unless it is the mean of two", {
  expect_like_base(list(m = matrix(1:6 > 2, 3)), apply(m, 2, median), apply(m, 1, median))
})

test_that("a float array gives floats", {
  m <- labelled_matrix(3, 4)
  for (f in c("sum", "sd", "median", "quantile", "cumsum")) {
    found <- apply(cuda_array(m, "float"), 2, f)
    expect_identical(cuda_type(found), "float")
    expect_same(found[], apply(m, 2, f), f, 1e-7)
  }
})

test_that("an array with no elements has base R's results", {
  none <- labelled_matrix(3, 4)[, 0]
  for (f in c("sum", "median", "quantile", "cumsum", "which.max")) {
    expect_like_base(list(none = none), apply(none, 1, f), apply(none, 2, f))
  }
})

test_that("ragged results and other arguments come from R", {
  expect_like_base(
    list(m = cbind(c(2, NA, 1), NA, 1:3), cube = array(c(1:7, 10), c(2, 2, 2))), apply(m, 2, sort),
    apply(m, 2, which.max), apply(m, 2, rank, NA), apply(m, 2, order, na.last = NA),
    apply(m, 1, sum, 10), apply(cube, 3, var), apply(m, 2, toString),
    apply(m, 2, range, simplify = FALSE),
    on_host = TRUE
  )
})

test_that("a running sum or a variance of each column is one launch", {
  m <- cuda_array(labelled_matrix(5, 4))
  launches <- function(f) sum(queued(cuda_compute(apply(unname(m), 2, f))) == "cuLaunchKernel")
  expect_identical(c(launches(cumsum), launches(var)), c(1L, 1L))
})

test_that("mad() and IQR() of a whole array download nothing", {
  data <- list(x = c(4, 1, 9, 2.5, 7, 30), gaps = c(4L, NA, 1L, 8L))
  expect_like_base(
    data, mad(x), mad(x, low = TRUE), mad(gaps, na.rm = TRUE), IQR(x), IQR(gaps, TRUE, 1)
  )
})

test_that("a negative margin runs in R, which has shapes of its own for it", {
  data <- list(a = array(1:24, 2:4))
  expect_like_base(data, apply(a, -1, sum), apply(a, -(2:3), max), on_host = TRUE)
})
