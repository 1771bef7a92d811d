test_that("sort, order and rank are base R's, with ties and missing values", {
  samples <- list(
    c(b = 2, a = NA, c = -0, d = 0, e = 2, f = -Inf, g = Inf),
    c(3L, NA, .Machine$integer.max, 3L, NA), c(TRUE, FALSE, TRUE), 5, numeric()
  )
  for (x in samples) {
    for (na.last in c(TRUE, FALSE, NA)) {
      expect_like_base(
        list(x = x), sort(x, na.last = na.last), sort(x, TRUE, na.last),
        order(x, na.last = na.last), order(x, decreasing = TRUE, na.last = na.last),
        rank(x, na.last), rank(x, na.last, "min")
      )
    }
    for (ties in c("average", "first", "last", "max", "random")) {
      expect_like_base(list(x = x), withr::with_seed(1, rank(x, "keep", ties)))
    }
  }
})

test_that("long vectors of each type sort stably", {
  withr::local_seed(1)
  for (n in c(1025, 5000, if (on_gpu()) 2e7 + 3)) {
    x <- replace(round(rnorm(n), 2), c(7, 900), NA)
    expect_like_base(list(x = x, i = as.integer(x * 1e8)), order(x), sort(i, decreasing = TRUE))
    expect_identical(sort(cuda_array(x, "float"))[], sort(cuda_array(x, "float")[]))
  }
})

test_that("order() takes several keys, from the host too", {
  data <- list(x = c(2, 1, 2, 1, NA), y = c(5L, 9L, 4L, NA, 1L))
  expect_like_base(
    data, order(x, y), order(c("b", "a", "b", "a", "a"), -y), order(x, y, na.last = NA),
    order(x, y, decreasing = c(TRUE, FALSE), method = "radix"), x[order(y)]
  )
  expect_refused(order(cuda_array(1:2), 1:3), "lengths differ")
})

test_that("which() and diff() are base R's", {
  data <- list(x = c(a = 1, b = NA, c = 5, d = 7), m = labelled_matrix(4, 3), long = 1:9000)
  expect_like_base(
    data, which(x > 2), which(x > 9), which(x > 2, useNames = FALSE), which(m > 5),
    which(long %% 7L == 0L), which(m > 5, arr.ind = TRUE), which(unname(m) > 5, TRUE), diff(x),
    diff(x, 2), diff(m), diff(m, differences = 2), diff(x, 4), diff(long)
  )
  expect_refused(which(cuda_array(1)), "must be logical")
})
