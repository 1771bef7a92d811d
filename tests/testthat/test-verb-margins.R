test_that("row and column totals are base R's for every shape", {
  withr::local_seed(1)
  shapes <- list(
    c(1, 1), c(0, 3), c(3, 0), c(3, 700), c(700, 3), c(70, 300), c(17000, 2), c(2, 9000)
  )
  for (extents in c(shapes, if (on_gpu()) list(c(3001, 2999), c(5, 2e6), c(2e6, 5)))) {
    x <- matrix(as.double(sample(100, prod(extents), TRUE)), extents[1], extents[2])
    expect_like_base(list(x = x), rowSums(x), colSums(x), t(x))
    expect_like_base(list(x = x), rowMeans(x), colMeans(x), tolerance = 1e-15)
  }
})

test_that("a column of any length gives each element once, at its own position", {
  withr::local_seed(1)
  for (rows in c(2, 8, 9, 16, 100, 128, 129, 130)) {
    x <- matrix(as.double(sample(rows * 230)), rows)
    x[rows, 2] <- NA
    expect_like_base(list(x = x), colSums(x), colSums(x, na.rm = TRUE), apply(x, 2, which.max))
  }
})

test_that("totals keep names, and can skip missing values", {
  a <- array(1:24, 2:4, list(c("a", "b"), NULL, LETTERS[1:4]))
  expect_like_base(
    list(m = replace(labelled_matrix(2, 3), 3, NA), a = a), rowSums(m), colMeans(m, na.rm = TRUE),
    colSums(m > 3, na.rm = TRUE), rowSums(a), rowSums(a, dims = 2), colMeans(a),
    colSums(a, dims = 2)
  )
  expect_identical(cuda_type(colSums(cuda_array(a, "float"))), "float")
  expect_refused(rowSums(cuda_array(1:3)), "two dimensions")
})

test_that("max.col() finds the first, the last or any of the greatest", {
  m <- rbind(c(1, 5, 5), c(9, 2, 3), c(1, NA, 2), c(-Inf, -Inf, -Inf))
  expect_like_base(list(m = m), max.col(m, "first"), max.col(m, "last"), max.col(m[2:3, ]))
  withr::local_seed(1)
  chosen <- max.col(cuda_array(matrix(c(5, 1, 5 + 1e-9), 2000, 3, byrow = TRUE)))[]
  expect_setequal(chosen, c(1, 3))
  expect_gt(binom.test(sum(chosen == 1), 2000)$p.value, 1e-3)
})

test_that("rowsum() takes groups from the host or the device", {
  data <- list(m = replace(labelled_matrix(5, 2), 2, NA), i = 1:5, g = c(30, 10, 30, 20, 10))
  labels <- c("z", "b", "z", "a", "b")
  expect_like_base(
    data, rowsum(m, g), rowsum(m, labels, na.rm = TRUE),
    rowsum(i, factor(labels, c("z", "q", "a", "b"))), rowsum(m, g, reorder = FALSE),
    rowsum(i, labels, reorder = FALSE)
  )
  withr::local_seed(1)
  expect_like_base(list(x = as.double(1:20000), g = sample(2, 20000, TRUE, c(9, 1))), rowsum(x, g))
  expect_warning(rowsum(cuda_array(1:2), c(1, NA)), class = "cuda_group_warning")
  expect_refused(rowsum(cuda_array(1:2), 1), "each of the 2 rows")
})

test_that("tabulate() counts the bins that are in range", {
  data <- list(i = c(2L, 5L, NA, 2L, -1L, 0L), x = c(1.5, 9000, 9000), none = integer())
  expect_like_base(data, tabulate(i), tabulate(i, 3), tabulate(x), tabulate(none), tabulate(i, 0))
  expect_like_base(list(i = rep(1:7, 6000)), tabulate(i))
})
