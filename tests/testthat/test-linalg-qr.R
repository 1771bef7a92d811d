withr::local_seed(5)

test_that("Q is orthonormal and Q R rebuilds the matrix", {
  for (type in real_types) {
    for (extents in c(matrix_extents, list(c(150, 135)))) {
      x <- with_labels(normal_matrix(extents))
      found <- qr(cuda_array(x, type))
      expect_identical(found$rank, as.integer(min(extents)))
      for (complete in c(FALSE, TRUE)) {
        q <- qr.Q(found, complete)[]
        r <- qr.R(found, complete)[]
        expect_orthonormal(q, type)
        expect_small_residual(q %*% r - x, x, type)
        expect_as_base(abs(r), abs(qr.R(qr(x), complete)), type)
      }
    }
  }
})

test_that("least squares agree with base R, names included", {
  for (type in real_types) {
    for (extents in list(c(1, 1), c(9, 4), c(300, 135))) {
      x <- with_labels(normal_matrix(extents))
      sides <- with_labels(normal_matrix(extents[1], 2))
      found <- qr(cuda_array(x, type))
      for (y in list(sides, sides[, 1])) {
        expect_as_base(qr.coef(found, y), qr.coef(qr(x), y), type)
        expect_as_base(qr.fitted(found, y), qr.fitted(qr(x), y), type)
        expect_as_base(qr.resid(found, cuda_array(y, type)), qr.resid(qr(x), y), type)
        expect_as_base(qr.solve(x, cuda_array(y, type)), qr.solve(x, y), type)
      }
    }
  }
})

test_that("the other arguments are base R's", {
  x <- with_labels(normal_matrix(4, 4))
  found <- qr(cuda_array(x))
  expect_as_base(qr.solve(cuda_array(x)), qr.solve(x))
  expect_as_base(solve(found), solve(qr(x)))
  expect_as_base(solve(found, cuda_array(x)), solve(qr(x), x))
  expect_as_base(qr.solve(found, 1:4), qr.solve(x, 1:4))
  expect_as_base(qr.Q(found, Dvec = 1:4), qr.Q(found)[] %*% diag(1:4))
  expect_as_base(qr.fitted(found, 1:4, k = 2), qr.fitted(qr(x[, 1:2]), 1:4 + 0))
  expect_as_base(qr.coef(cuda_collect(found), 1:4), qr.coef(qr(x), 1:4))
  wide <- x[1:2, ]
  expect_as_base(qr.coef(qr(cuda_array(wide)), 1:2), qr.coef(qr(wide), 1:2))
  expect_as_base(qr.solve(cuda_array(wide), 1:2), qr.solve(wide, 1:2))
})

test_that("R keeps the names of the dimnames", {
  x <- matrix(c(2, 0, 0, 1, 3, 0), 3, dimnames = list(case = 1:3, variable = c("a", "b")))
  expect_identical(dimnames(qr.R(qr(cuda_array(x)))), dimnames(qr.R(qr(x))))
  expect_null(dimnames(qr.R(qr(cuda_array(unname(x))))))
})

test_that("triangular, ill-conditioned, huge, tiny and empty matrices factor", {
  x <- normal_matrix(40, 6)
  for (each in list(diag(3), matrix(0, 3, 2), hilbert_matrix(30), x * 1e200, x * 1e-200)) {
    found <- qr(cuda_array(each))
    expect_orthonormal(qr.Q(found)[])
    expect_small_residual(qr.Q(found)[] %*% qr.R(found)[] - each[, found$pivot], each)
  }
  empty <- qr(cuda_zeros(c(3, 0)))
  expect_identical(empty$rank, 0L)
  expect_identical(qr.coef(empty, 1:3)[], numeric())
  expect_identical(qr.resid(empty, 1:3)[], c(1, 2, 3))
})

test_that("a rank-deficient problem has base R's rank, and solving it is an error", {
  x <- normal_matrix(20, 3)
  dependent <- cbind(x[, 1:2], x[, 1] - x[, 2], x[, 3] * 1e-12)
  for (type in real_types) {
    found <- qr(cuda_array(dependent, type))
    expect_identical(found$rank, 3L)
    for (solver in list(qr.solve, solve)) {
      expect_linalg_error(solver(found, 1:20), 3, "rank-deficient")
    }
  }
  for (each in list(cbind(0, c(1, 0)), matrix(0, 2, 2), cbind(1, 1, 1:2))) {
    expect_identical(qr(cuda_array(each))$rank, qr(each)$rank)
  }
  near <- cuda_array(cbind(x[, 1], x[, 1] + 1e-9 * x[, 2]))
  expect_linalg_error(qr.solve(near, x[, 1]), 2)
  expect_equal(qr.solve(near, x[, 1], tol = 1e-12)[], c(1, 0), tolerance = 1e-5)
})

test_that("dependent columns move to the end, and have no coefficient", {
  withr::local_seed(1)
  low_rank <- function(rows, rank, columns) {
    normal_matrix(rows, rank) %*% matrix(sample(-1:1, rank * columns, TRUE), rank)
  }
  cases <- c(
    list(cbind(1, 1:4, 2:5, c(1, 0, 0, 1)), cbind(0, 1:3, 0), matrix(0, 3, 2), cbind(1, 1, 1:2, 1)),
    replicate(8, low_rank(9, 4, 7), simplify = FALSE),
    replicate(8, low_rank(3, 3, 8), simplify = FALSE)
  )
  for (x in lapply(cases, with_labels)) {
    ours <- qr(cuda_array(x))
    base <- qr(x)
    y <- normal_matrix(nrow(x), 2)
    expect_identical(ours[c("rank", "pivot")], base[c("rank", "pivot")])
    expect_as_base(qr.coef(ours, y), qr.coef(base, y))
    expect_as_base(qr.coef(ours, y[, 1]), qr.coef(base, y[, 1]))
    expect_as_base(qr.resid(ours, y), qr.resid(base, y))
    expect_as_base(qr.fitted(ours, y) + qr.resid(ours, y), y)
    expect_equal((qr.Q(ours) %*% qr.R(ours))[], x[, base$pivot], ignore_attr = TRUE)
    expect_identical(colnames(qr.R(ours)), colnames(qr.R(base)))
    expect_as_base(qr.X(ours, ncol = ncol(x)), x)
  }
})

test_that("qr.qy() and qr.qty() multiply by the whole of Q", {
  found <- qr(cuda_array(normal_matrix(6, 3)))
  q <- qr.Q(found, complete = TRUE)[]
  y <- normal_matrix(6, 2)
  expect_as_base(qr.qy(found, y), q %*% y)
  expect_as_base(qr.qty(found, y[, 1]), c(crossprod(q, y[, 1])))
})

test_that("bad input is refused", {
  expect_refused(qr(cuda_array(matrix(c(1, NA), 2))), "missing")
  found <- qr(cuda_array(diag(2)))
  expect_refused(qr.coef(found, 1:3), "2 rows")
  expect_refused(qr.fitted(found, 1:2, k = 3))
  found$qraux <- 1
  expect_refused(qr.Q(found), "damaged")
})
