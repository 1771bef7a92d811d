test_that("duplicated() and unique() are base R's", {
  withr::local_seed(1)
  vectors <- list(
    c(a = NaN, b = 0, c = NA, d = -0, e = NaN, f = Inf, g = NA), c(TRUE, NA, TRUE), 5, numeric(),
    sample(c(1:500, NA), 3000, replace = TRUE)
  )
  for (x in vectors) {
    expect_like_base(
      list(x = x), duplicated(x), duplicated(x, fromLast = TRUE), unique(x),
      unique(x, fromLast = TRUE)
    )
  }
})

test_that("an array of labels can be counted and split by", {
  data <- list(g = c(3L, 1L, NA, 3L))
  expect_like_base(data, table(g), factor(g), split(1:4, g), on_host = TRUE)
})
