withr::local_seed(20)

# With ties, with columns that lack the same rows, and with pairs that share one row or none.
gappy <- function(rows, columns) {
  x <- round(normal_matrix(rows, columns) * 3)
  x[, -(1:3)][runif(rows * (columns - 3)) < 0.2] <- NA
  x[is.na(x[, 4]), 3] <- NA
  cbind(x, c(1, 2, rep(NA, rows - 2)), c(NA, 1:3, rep(NA, rows - 4)), NA)
}

test_that("pairwise correlations agree with stats, for any pattern of gaps", {
  data <- list(x = gappy(30, 8), y = gappy(30, 5))
  for (method in c("pearson", "spearman")) {
    expect_fits(
      data,
      cuda_collect(cor(x, use = "pairwise", method = method)),
      cuda_collect(cor(x, y, "pairwise", method)), cor(x[, 4], y[, 5], "pairwise", method),
      cuda_collect(cor(cbind(x[, 1:4], 1), use = "pairwise", method = method))
    )
  }
  expect_as_base(cov(cuda_array(data$x), data$y, "pairwise"), cov(data$x, data$y, "pairwise"))
})

test_that("a pair whose rows are far from a column's mean keeps its digits", {
  x <- normal_matrix(40, 3)
  x[1:20, 1] <- x[1:20, 1] + 2^40
  x[1:20, 2] <- NA
  expect_close(cov(cuda_array(x), use = "pairwise")[2, ][], cov(x[21:40, ])[2, ], 1e-13)
})

test_that("Spearman's ranks are the same in any batches, and take no launch for each column", {
  x <- gappy(30, 8)
  expected <- suppressWarnings(cor(x, use = "pairwise", method = "spearman"))
  expect_as_base(suppressWarnings(pairwise_spearman(list(cuda_array(x)), TRUE, 100)), expected)
  launches <- function(columns, use) {
    x <- cuda_array(replace(normal_matrix(20, columns), 1:columns * 19, NA))
    length(queued(cuda_compute(cor(x, use = use, method = "spearman"))))
  }
  for (use in c("everything", "pairwise")) {
    expect_lt(launches(40, use), launches(5, use) + 10)
  }
})
