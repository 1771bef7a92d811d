test_that("elementwise work, margins and products are replayed", {
  expect_replayed(function(x, p) exp(-x^p[1] * 0) + ifelse(x > p[1], x, p[2]))
  expect_replayed(function(x) x / rowSums(abs(x)) - colMeans(x)[2], c(20, 3))
  expect_replayed(function(x, p) crossprod(x, x %*% p) + tcrossprod(t(x))[, 1], c(20, 2))
  expect_replayed(function(x, p) sweep(outer(x, p, "-"), 2, p, "/"))
  expect_replayed(function(x, p) cuda_array(x, "float") * p[1], runs = NULL)
  expect_replayed(function(x) list(x[0], cumsum(x), rev(x), x, list(a = x > 0, b = "text")))
})

test_that("reductions come back as ordinary numbers", {
  expect_replayed(function(x, p) -sum(dnorm(x, p[1], exp(p[2]), log = TRUE)) + sum(p^2))
  expect_replayed(function(x) c(mean(x), sd(x), var(x), max(x), min(x, 0), range(x), prod(x)))
  expect_replayed(function(x) list(sum(x > 0), any(x > 2), all(x < 2), anyNA(x), x[3], x[[4]], x[]))
  expect_replayed(function(x) structure(sum(x), gradient = colSums(x)[], n = 1L), c(20, 3))
  expect_replayed(function(x) sum(x) + mean(x^2), 20000)
})

test_that("a number that goes back to the device by exact arithmetic needs no second graph", {
  counter <- expect_replayed(function(x, p) (x - mean(x)) / sd(x) * (p[1] / sum(exp(x - max(x)))))
  expect_identical(graph_count(counter), 1L)
  counter <- expect_replayed(function(x) x - log(sum(exp(x))))
  expect_identical(graph_count(counter), 2L)
})

test_that("subscripts, assignment and binding are replayed", {
  at <- cuda_array(c(3L, 1L, 7L, 7L))
  host_at <- c(5L, 2L, 9L)
  expect_replayed(function(x) x[at] + x[host_at][1] + x[2:5])
  expect_replayed(function(x) x[-c(2, 5)] + x[which.max(x)])
  m <- cuda_array(matrix(sin(1:20), 5))
  picking <- function(rows, j) {
    m[rows, j] <- m[[j]] + m[j]
    list(m[rows, ], m[, j], m[j, j])
  }
  expect_same_with_jit(picking, list(1:3, 1), list(c(5L, 2L, 2L), 4), list(3:5, 2))
  expect_replayed(function(x, p) {
    y <- x
    y[2] <- p[1]
    y[at] <- 0
    y[x < 0] <- p[2]
    list(x, y, c(y, p), cbind(x, y, 1), rbind(p, p * 2))
  })
  expect_replayed(dim = c(20000, 3), function(x) {
    before <- x
    for (j in 1:3) x[j, 2] <- j
    x[4, ] <- x[1, ]
    list(colSums(before), colSums(x))
  })
})

test_that("an assignment in place does not read what it has written", {
  expect_replayed(dim = 40000, function(x) {
    y <- cumsum(x)
    y[2:8] <- y[1:7]
    m <- matrix(y, 4)
    m[c(1, 2), ] <- m[c(2, 1), ]
    list(y, m)
  })
})

test_that("draws take fresh seeds, in the order of a plain call", {
  expect_replayed(function(x, p) x + cuda_rnorm(50) * cuda_runif(50, p[1], p[2]))
  expect_replayed(function(x, p) list(cuda_rpois(5, p[2]), cuda_rgamma(5, p[1], rate = p[2])))
  expect_replayed(function(x) {
    cuda_rexp(3)
    cuda_rnorm(mean = cuda_rnorm(50), n = 50, sd = cuda_runif(50)) + x[cuda_sample(50)]
  })
  expect_replayed(function(x) list(rnorm(50, x), rbinom(50, 1, plogis(x)), median(x), cuda_seed()))
})

test_that("verbs that look at their data are called from R between graphs", {
  expect_replayed(function(x, p) x - median(x * p[1]) + quantile(x, p[1], names = FALSE))
  expect_replayed(function(x) list(sort(x), order(x), which.max(x), rank(x)))
  expect_replayed(function(x) sort(x)[1])
  expect_replayed(function(x) scale(x) * 2, c(20, 3))
  expect_replayed(function(x) rowsum(x, max.col(x, "first")) + 1, c(60, 3))
  expect_replayed(dim = c(50, 40), function(x, p) {
    s <- crossprod(x) + diag(p[1], 40)
    root <- chol(s)
    list(backsolve(root, x[1, ]), solve(s, x[2, ]) * 2, determinant(s), eigen(s)$values)
  })
  outcomes <- rep(0:1, 30)
  expect_replayed(function(x) glm.fit(x, outcomes, family = binomial())$coefficients, c(60, 2))
  expect_replayed(function(x) qr.coef(qr(x), x[, 1] + 1), c(20, 3))
})

test_that("a small factorization is in the graph", {
  counter <- expect_replayed(function(x) solve(chol(crossprod(x)), colSums(x)) * 2, c(20, 3))
  expect_identical(graph_count(counter), 1L)
})

test_that("a failed factorization or a bad subscript raises as it does in a plain call", {
  for (n in c(3, 40)) {
    good <- list(cuda_diag(n) * 2)
    bad <- list(-cuda_diag(n))
    expect_same_with_jit(function(s) chol(s) + 1, good, bad, good, runs = 2)
    singular <- list(cuda_zeros(c(n, n)))
    expect_same_with_jit(function(s) solve(s + 1, s[, 1]), good, singular, good, runs = 2)
    handled <- function(s) tryCatch(sum(chol(s)), cuda_linalg_error = function(e) Inf)
    expect_same_with_jit(handled, bad, good, bad, good, runs = 3)
  }
  m <- cuda_array(matrix(1:6, 3))
  rows <- function(...) list(cuda_array(c(...)))
  expect_same_with_jit(function(i) m[i, ] * 2, rows(1, 2), rows(3, 1e9), rows(2, 3), runs = 2)
  expect_same_with_jit(function(i) m[i, ], list(1:2), list(3:4), list(c(3L, 1L)), runs = 2)
  expect_same_with_jit(function(i) m[i], rows(1, 2), rows(0, 7), rows(-1, -2), runs = 3)
})

test_that("a warning comes each time that a plain call gives one", {
  x <- cuda_array(1:3)
  expect_same_with_jit(function(p) x * log(p), list(1), list(-1), list(2), list(-2), runs = 3)
  expect_same_with_jit(function(p) cuda_rnorm(2, 0, p), list(1), list(-1), list(2), runs = 2)
  expect_same_with_jit(function(p) x + p, list(1:2), list(3:4), runs = 2)
})

test_that("kernels are replayed, with their numbers and their results", {
  saxpy <- cuda_kernel(saxpy_code)
  expect_replayed(function(x, p) saxpy(length(x), p[1], exp(x), x + 1, .n = length(x)) * 2)
  expect_replayed(function(p) saxpy(2, p[1], p, c(1, 1), .n = 2) + 1)
  f <- function(n) saxpy(n, 1, cuda_zeros(4) + 1, cuda_zeros(4), .n = 4)
  expect_same_with_jit(f, list(2), list(3), list(2.5), list(4), runs = 2)
  jitted <- cuda_jit(f)
  jitted(1)
  cuda_free(saxpy)
  expect_error(jitted(1), class = "cuda_handle_error")
})

test_that("a kernel writes to an argument in place, once for each call", {
  saxpy <- cuda_kernel(saxpy_code)
  step <- counted_jit(function(y, s) {
    old <- y * 1
    saxpy(3, 1, y * 0 + 1, y, .n = 3)
    list(old, chol(s))
  })
  y <- cuda_array(c(1, 2, 3))
  s <- cuda_compute(cuda_diag(2))
  for (k in 1:3) {
    snapshot <- y + 0
    expect_identical(step$call(y, s)[[1]][], k - 1 + 1:3)
    expect_identical(list(y[], snapshot[]), list(k + 1:3 + 0, k - 1 + 1:3))
  }
  expect_identical(step$runs, 1)
  expect_error(step$call(y, -s), class = "cuda_linalg_error")
  expect_identical(y[], 4 + 1:3)
})

test_that("cuda_sapply() and its kin are replayed, with what their functions read", {
  shift <- 1
  expect_replayed(function(x, p) {
    y <- x * 2
    rate <- p[1]
    cuda_sapply(1:50, function(i) y[i] * rate + shift + p[2] + qnorm(rate)) + 1
  })
  expect_replayed(function(x, p) mean(cuda_replicate(20, rnorm(1, p[1]))) + x)
  expect_replayed(function(x) apply(x, 2, sum) + apply(x, 2, function(v) sum(v^2)), c(20, 3))
  expect_same_with_jit(function(n) cuda_replicate(2, mean(rnorm(n))), list(5L), list(10L))
  settings <- list2env(list(by = 1))
  f <- function(x) {
    scaled <- cuda_sapply(x, function(v) v * settings$by)
    list(scaled, outer(x, x, function(a, b) a + b * settings$by))
  }
  counter <- expect_same_with_jit(f, list(cuda_array(1:3)))
  settings$by <- 10
  expect_same_with_jit(f, list(cuda_array(1:3)), counter = counter)
  linked <- function(x, link) cuda_sapply(x, function(v) link(v))
  x <- cuda_array(1:3)
  expect_same_with_jit(linked, list(x, exp), list(x + 1L, exp), list(x, sqrt), runs = 2)
})

test_that("a function of cuda_jit() can be inside another", {
  scale <- 2
  inner <- cuda_jit(function(x, a) x * a * scale)
  counter <- expect_replayed(function(x, p) inner(inner(x, p[1]), p[2]) + 1)
  expect_length(replayed_work(counter), 1)
  making <- function(a) cuda_jit(function(v) v * a)
  expect_replayed(function(x, p) making(p[1])(x))
  scale <- 3
  expect_identical(counter$call(cuda_zeros(50) + 1, c(1, 2))[1], 19)
})
