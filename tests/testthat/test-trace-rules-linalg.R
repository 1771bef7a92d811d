tall <- matrix(c(0.3, 0.9, 1.4, 0.6, 2.1, 1.2), 3)
square <- matrix(c(3, 0.4, 0.2, 0.9, 2, 0.7, 0.5, 0.3, 4), 3)

test_that("products have derivatives, with matrices and vectors on either side", {
  expect_rules(
    tall, p %*% t(p), square %*% p, t(p) %*% square, crossprod(p), tcrossprod(p), crossprod(p, p^2),
    tcrossprod(p, p^2), p %*% p[1, ], p[, 1] %*% p, p[, 1] %*% p[, 2], crossprod(p[, 1]),
    tcrossprod(p[, 1]), crossprod(p, p[, 1]), tcrossprod(p[, 1], p[1, ]), p[, 1] %*% t(p[1, ])
  )
})

test_that("names of operands count just where they do in R", {
  expect_rules(
    tall, crossprod(y = p, x = square), `%*%`(y = t(p), x = square), p[x = 2], p[[x = 2]],
    p[y = 2, x = 1, drop = FALSE], `[<-`(p, x = 2, value = p[1]^2),
    every = 1
  )
})

test_that("factors and systems have derivatives, by the triangle that R reads", {
  expect_rules(
    square, chol(p), chol(p[1, 1]), backsolve(p, p[, 1]), backsolve(p, tall, transpose = TRUE),
    backsolve(p, p, k = 2), backsolve(p, p^2, upper.tri = FALSE), forwardsolve(p, 1:3),
    forwardsolve(square, p, transpose = TRUE), chol2inv(p), solve(p), solve(p, p[1, ]),
    solve(square, p), det(p) / 20, determinant(p)$modulus, determinant(-p, FALSE)$modulus / 20,
    mahalanobis(t(tall), p[, 1], crossprod(p)), cov2cor(crossprod(p)), norm(p, "F"), norm(p, "2"),
    norm(p),
    every = 5
  )
})

test_that("a Cholesky factor by halves has the adjoint of the whole", {
  r <- chol(withr::with_seed(1, definite_matrix(7)))
  g <- matrix(sin(1:49), 7)
  for (place in c(identity, cuda_array)) {
    by_halves <- cholesky_adjoint(place(r), place(g), widest = 3)
    expect_equal(cuda_collect(by_halves), cholesky_adjoint(r, g))
  }
})

test_that("symmetric eigenvalues and their vectors have derivatives", {
  expect_rules(
    square, eigen(p, symmetric = TRUE)$values, eigen(crossprod(p) / 4, only.values = TRUE)$values,
    eigen(p, TRUE)$vectors^2,
    every = 2
  )
  expect_equal(cuda_grad(function(p) sum(log(eigen(p)$values)))(diag(2, 2)), diag(0.5, 2))
  by_vectors <- function(p) sum(crossprod(eigen(diag(3) * p[1] + p[2])$vectors, 1:3)^4)
  expect_true(anyNA(cuda_grad(by_vectors)(c(0.4, 0.7))))
  expect_no_derivative(function(p) eigen(p)$values[1], "Only a symmetric matrix", square)
})

test_that("distances have derivatives", {
  expect_rules(
    tall, dist(p), as.matrix(dist(p)), as.matrix(exp(-dist(p[, 1]))), dist(cbind(p, p^2, 1)),
    dist(p, "manhattan"), dist(p, "max"), dist(p, "canberra"), dist(p, "minkowski", p = 3),
    cuda_dist(p), cuda_dist(p, tall[1:2, ] + 1), cuda_dist(1:2, p[, 1]),
    every = 5
  )
})

test_that("columns that a pair lacks are left out of its distance", {
  gaps <- cbind(c(1, NA, 1), 1)
  expect_rules(
    tall, dist(p * gaps), dist(p * gaps, "manhattan"), dist(p * gaps, "maximum"),
    dist(cbind(p, c(0, 0, 1)), "canberra"), dist(cbind(p * gaps, p^2, 1))
  )
})

test_that("points that coincide add nothing", {
  points <- c(1, 1, 3)
  expect_derivatives(function(p) sum(exp(-as.matrix(dist(points / p)))), 1.5)
  expect_derivatives(function(p) sum(exp(-sqrt(outer(points, points, "-")^2 / p))), 1.5)
})
