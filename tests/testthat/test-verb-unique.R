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

test_that("rows and columns are compared whole", {
  m <- cbind(u = c(1, NA, 1, NaN, NA, 2), v = c(3, 4, 3, 4, 4, 3), w = c(1, NA, 1, NaN, NA, 2))
  rownames(m) <- letters[1:6]
  expect_like_base(
    list(m = m, x = c(3, 1, 3, 1, 2)),
    duplicated(m), duplicated(unname(m)), duplicated(m, MARGIN = 2), duplicated(m, fromLast = TRUE),
    duplicated(m[, 2, drop = FALSE]), unique(m), unique(m, MARGIN = 2), anyDuplicated(m),
    anyDuplicated(x), anyDuplicated(x, fromLast = TRUE), anyDuplicated(x[1:2]), anyDuplicated(x[0])
  )
})

test_that("complete.cases() takes vectors, matrices, factors and lists of them", {
  expect_like_base(
    list(m = cbind(c(1, NA, 3, 4), 1:4), x = c(a = 1, b = 2, c = NaN, d = 4)),
    complete.cases(m), complete.cases(m, x), complete.cases(x, c("a", "b", "c", NA)),
    complete.cases(list(x, m), NULL), complete.cases(cut(x, c(1, 9))), complete.cases(x[0])
  )
  expect_refused(complete.cases(cuda_array(1:3), 1:2), "same length")
})
