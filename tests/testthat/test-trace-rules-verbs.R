six <- c(0.3, 0.9, 1.4, 0.6, 2.1, 1.2)
wide <- matrix(six, 2, dimnames = list(c("a", "b"), c("x", "y", "z")))
cube <- array(c(six, 1.7, 0.1), c(2, 2, 2))

test_that("subscripts of every kind have derivatives", {
  group <- c(2, 2, 5, 1, 2, 6, 1)
  on_device <- cuda_array(as.integer(group))
  expect_rules(
    stats::setNames(six, letters[1:6]), p[2], p[[3]], p[-1], p[c(1, 1, 4)], p[c("b", "f", "b")],
    p[c(TRUE, FALSE)], p[group], p[factor(group)], p[c(0, 2.9, 2)], p[], head(p, 2), tail(p, -2),
    sum(p[c(1, NA, 9, 1)], na.rm = TRUE), rev(p), p[on_device] * p[1]
  )
  expect_rules(
    wide, p[1, ], p[, 2:3], p[2, 3], p[["b", "y"]], p[c(1, 1), -2, drop = FALSE], p[5],
    p[cbind(1:2, 3)], p[upper.tri(p)], diag(p), head(p, 1)
  )
  expect_rules(cube, p[, 2, ], aperm(p), aperm(p, c(2, 3, 1)))
})

test_that("assignments have derivatives, and the last of a repeated subscript wins", {
  assigned <- function(x, ..., value) `[<-`(x, ..., value = value)
  expect_rules(
    six, assigned(p, 2, value = 1), assigned(p, 2:3, value = p[1]^2), assigned(p, value = p[1:2]),
    assigned(numeric(4), c(1, 3, 1), value = p[1:3]), assigned(p, 7:8, value = p[1:2]),
    assigned(diag(2), 1, 2, value = p[3]), assigned(diag(3), , 2, value = p[1:3]),
    assigned(NULL, 1:2, value = p[1]), assigned(p, c(TRUE, FALSE), value = 0),
    `[[<-`(p, 2, value = p[1] * p[3]), `diag<-`(matrix(p, 2), value = p[1:2]^2),
    `diag<-`(diag(2), value = p[1]), replace(p, 1, p[2]), append(1:2, p, 1)
  )
})

test_that("binding and reshaping have derivatives", {
  expect_rules(
    six, c(0, p), c(p, NULL, 1:2, p[1]), c(a = p[1], b = p[2:3])[c("a", "b2")], cbind(1, p, p[1:2]),
    rbind(matrix(p, 2), p[1], 0), rbind(NULL, p), cbind(p, 1)[, "p"], matrix(p, 2, byrow = TRUE),
    matrix(p[1:2], 2, 3), array(p, c(2, 3, 2)), rep(p, 2), rep(p, each = 2, length.out = 9),
    rep(p, c(1, 0, 2, 1, 3, 1)), rep(p, each = 2.5), rep_len(p, 4), rep.int(p[1:2], 2:3),
    t(p), diag(p[1:3]),
    diag(p[1], 2), cuda_diag(p[1:2]), toeplitz(p[1:3]), embed(p, 2), as.matrix(p),
    unlist(list(p[1], list(2, p[2:3]))), `dim<-`(p, 2:3)[2, ], structure(p, dim = 3:2)[, 1]
  )
  expect_rules(
    wide, t(p), as.vector(p), as.numeric(p), drop(p[1, , drop = FALSE]), unname(p), c(p),
    cuda_collect(cuda_array(p)^2), sweep(p, 2, p[1, ]), sweep(wide, 1, p[, 1], "/"),
    sweep(p, 2:1, t(p)^2, `*`), outer(p[1, ], p[, 1]), outer(1:2, p, "^"), p[, 1] %o% 1:2,
    outer(1:2, 1:3, function(a, b) exp(p[1] * a) / b), kronecker(p, p[, 1:2]), diag(2) %x% p
  )
})

test_that("reductions have derivatives", {
  gaps <- c(1, NA, 1, 1, 1, NaN)
  expect_rules(
    six, sum(p, 1, p[2]), mean(p), var(p), sd(p), max(p), min(2, p, p[1] + 1), range(p), prod(p),
    range(c(p, Inf), finite = TRUE),
    logSumExp(p), weighted.mean(p, p^2), weighted.mean(1:6, p), sum(p * gaps, na.rm = TRUE),
    mean(p * gaps, na.rm = TRUE), var(p * gaps, na.rm = TRUE), max(p * gaps, na.rm = TRUE),
    prod(p * gaps, na.rm = TRUE), proportions(p), cov(p, rev(p)^2), cor(p, 1:6)
  )
})

test_that("a product with zeros has derivatives", {
  expect_rules(c(2, 0, 3), prod(p), cumprod(p))
  expect_rules(c(0, 2, 0), prod(p), cumprod(p))
})

test_that("elements that tie for an extreme have equal shares", {
  for (place in c(identity, cuda_array)) {
    expect_identical(cuda_collect(cuda_grad(max)(place(c(3, 1, 3)))), c(0.5, 0, 0.5))
    expect_identical(cuda_collect(cuda_grad(function(p) sum(pmax(p, 1)))(place(0:2))), c(0, 0.5, 1))
  }
})

test_that("margins have derivatives", {
  gaps <- c(1, NA, 1, 1, 1, 1)
  expect_rules(
    wide, rowSums(p), colSums(p), rowMeans(p), colMeans(p), rowMeans(p * gaps, na.rm = TRUE),
    apply(p, 1, max), apply(p, 2, "min"), apply(p, 1, var), apply(p, 2, sd), apply(p, 1, prod),
    apply(p, 1, cumsum), apply(p, 2, cumsum), apply(p, 1, function(x) x[1] * x), scale(p),
    apply(wide, 2, function(x) sum(x * p[1])), attr(scale(p), "scaled:scale"), cov(t(p)), cor(t(p))
  )
  expect_rules(
    cube, rowSums(p, dims = 2), colMeans(p, dims = 2), apply(p, 2, sum), apply(p, 2:3, mean),
    apply(p, c(3, 1), max)
  )
  skip_if_not_installed("matrixStats")
  expect_rules(
    wide, rowSums2(p), colMeans2(p), rowProds(p), rowVars(p), colSds(p), rowMaxs(p), colMins(p),
    rowLogSumExps(p), matrixStats::colLogSumExps(p), colCumsums(p), rowCumsums(p)
  )
})

test_that("scans, sorts and groups have derivatives", {
  group <- c(7, 3, 7, 1, 3, 7)
  on_device <- cuda_array(group)
  expect_rules(
    six, cumsum(p), cumprod(p), cummax(p), cummin(-p), diff(p), diff(p, 2, 2), sort(p),
    diff(matrix(p, 3)),
    sort(p, decreasing = TRUE), sort(c(p, NA)), p[order(-p)], median(p), median(p[-1]),
    rowsum(p, group), rowsum(cbind(p, p^2), group, reorder = FALSE),
    rowsum(p, letters[group]), rowsum(cbind(p, 1), on_device), tapply(p, group, sum),
    ave(p, group), sapply(split(p, group), prod)
  )
  # R's own code for these branches on the data.
  f <- function(p) mixed_up(c(quantile(p, c(0.15, 0.5)), IQR(p), mad(p)))
  for (place in c(identity, cuda_array)) {
    slopes <- suppressMessages(cuda_grad(f)(place(six)))
    expect_equal(cuda_collect(slopes), c(numerical_slopes(f, six)))
  }
})

test_that("what the help lists has a rule", {
  expect_identical(setdiff(unlist(derivative_topics()), names(rules)), character())
})
