v <- c(3, 1, 4, 1, 5, 9, 2, 6)
w <- c(2L, NA, 7L, -1L, 7L)
named <- c(a = 1, b = 5, c = 2)
m <- matrix(sin((1:30)^2), 10, dimnames = list(NULL, c("p", "q", "r")))
y <- cos(1:10)
square <- crossprod(m)

test_that("summaries have R's values and types", {
  expect_translated(
    sum(v * i), sum(w * i), sum(w * i, na.rm = TRUE), sum(v > i), prod(v, i),
    mean(w + i, na.rm = TRUE), mean(v * i, trim = 0.2), var(v * i), sd(w * i, na.rm = TRUE),
    min(w, i), max(w, i, na.rm = TRUE), max(i, 2L), max(i, 2.5), range(v * i), any(w > i),
    all(w > -i), any(w > 10 * i), anyNA(w[1:i]), weighted.mean(v, v^i), cumsum(w * i),
    cumsum(named * i), cumprod(v / i), cummax(v - i), cummin(w + i), diff(v * i), diff(w, i),
    diff(v, differences = i), rowSums(m * i), colMeans(m * i),
    together = 15
  )
  expect_translated(sum(.Machine$integer.max, i - 2L), max(w[w > 5 * i], na.rm = TRUE))
})

test_that("sorts, ranks and searches have R's values and names", {
  expect_translated(
    median(w * i), median(w * i, na.rm = TRUE), median(1:i), median(v[v > 4 * i]), quantile(v * i),
    quantile(v, i / 4, names = FALSE), quantile(w * i), IQR(v^i), mad(v^i), sort(w * i),
    sort(named * i, decreasing = TRUE), order(w * i), order(v %% i, -v),
    order(v %% i, decreasing = TRUE), rank(v %% i), rank(v * i, ties.method = "min"),
    which(named > i), which.min(w * i),
    which.max(named * (i - 2)), match(i, v), v %in% 1:i, unique(v %% i), duplicated(v %% i),
    tabulate(v, i), findInterval(v, c(i, 5)),
    together = 12
  )
})

test_that("small matrices have R's products, factors and errors", {
  expect_translated(
    m %*% (1:3 * i), (y * i) %*% m, (v * i) %*% v, (1:3 * i) %*% t(1:2), m %*% (1:i),
    crossprod(m * i), tcrossprod(1:i), crossprod(m, y * i), solve(square * i),
    solve(square * i, 1:3), solve(square * (i - 1)), solve(matrix(c(1, 1, 1, 1 + 2e-16 * i), 2)),
    chol(square * i), chol(square - i * 2), det(square * i), chol2inv(chol(square * i)),
    backsolve(chol(square * i), 1:3), forwardsolve(t(chol(square * i)), diag(3)), var(m * i),
    cov(v, v^i), cor(v, v^i), cor(m^i), cor(m, y^i), cor(v, v^i, method = "spearman"),
    cor(w, (1:5)^i, use = "complete.obs")
  )
})

test_that("a whole regression fits in one element, with a design of any size", {
  fit <- function(j, x, responses) {
    design <- cbind(1, x)
    inverse <- chol2inv(chol(crossprod(design)))
    b <- inverse %*% crossprod(design, responses[, j])
    variance <- sum((responses[, j] - design %*% b)^2) / (nrow(design) - ncol(design))
    c(b / sqrt(diag(inverse) * variance))
  }
  for (size in list(c(30, 9), c(50, 12))) {
    x <- seeded(matrix(rnorm(prod(size)), size[1]))
    responses <- seeded(matrix(rnorm(size[1] * 4), size[1]), 2)
    expected <- apply(responses, 2, function(y) unname(coef(summary(lm(y ~ x)))[, 3]))
    expect_equal(cuda_sapply(1:4, fit, x, cuda_array(responses))[], expected, tolerance = 1e-10)
  }
})

test_that("long vectors give R's results, with the same bits on a thread and on a warp", {
  long <- seeded(c(round(rnorm(3000), 1), rexp(1500)))
  summaries <- function(n) {
    x <- long[seq_len(n)] / 3
    c(
      sum(x), mean(x), var(x), median(x), quantile(x, c(0, 0.3, 1), names = FALSE), sum(x[x > 0]),
      sort(x)[n %/% 3], order(x)[n %/% 2], which.max(x), cumsum(x)[n], crossprod(cbind(x, 1))
    )
  }
  sizes <- c(3L, 33L, 1023L, 1024L, 1025L, 2999L, 4500L)
  results <- lapply(c(1, 32), function(lanes) {
    local_lanes(lanes)
    cuda_sapply(sizes, summaries)[]
  })
  expect_equal(results[[1]], sapply(sizes, summaries), tolerance = 1e-12)
  expect_identical(results[[2]], results[[1]])
})

test_that("a selection finds every rank, among ties and infinities", {
  values <- seeded(c(sample(5, 60, replace = TRUE), rnorm(40), -Inf, -Inf, Inf))
  expect_like_sapply(0:204 / 204, function(p) quantile(values, p, names = FALSE))
})
