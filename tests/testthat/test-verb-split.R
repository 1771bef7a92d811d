cases <- withr::with_seed(1, list(
  x = replace(round(rnorm(40), 2), 7, NA), n = sample(9L, 40, TRUE),
  g = sample(c(2, 5, 11, NA), 40, TRUE), h = sample(c(TRUE, FALSE), 40, TRUE),
  named = c(a = 1, b = 2, c = 3, d = 4)
))
words <- rep(c("v", "u", "u", "w"), 10)
sparse <- factor(words, c("u", "none", "v", "w"))

test_that("tapply() is base R's for functions that have a kernel", {
  expect_like_base(
    cases,
    tapply(x, g, mean), tapply(x, g, mean, na.rm = TRUE), tapply(n, words, sum),
    tapply(n, sparse, max), tapply(n, sparse, "sum", default = 0), tapply(x, g, length),
    tapply(x, list(size = g, h), sd, na.rm = TRUE), tapply(n, cut(x, 3), median),
    tapply(h, list(g, sparse), any), tapply(n, g, quantile, 0.9), tapply(1:40, g, var),
    tapply(n, list(g, h)), tapply(n, g, which.max),
    tolerance = 1e-14
  )
  expect_true(is_array(tapply(cuda_array(cases$x), words, mean)))
})

test_that("tapply() calls any other function on each group's array", {
  expect_like_base(
    cases,
    tapply(n, g, function(v) sum(v^2)), tapply(n, sparse, range), tapply(n, list(g, h), quantile),
    tapply(n, g, sum, simplify = FALSE), tapply(named, c(1, 2, 1, 1), function(v) v * 2),
    tapply(n, words, function(v, k) if (max(v) > k) "high" else "low", k = 8),
    tapply(n[0], g[0], sum), tapply(n, g * NA, sum), tapply(n, sparse, sum, default = "none")
  )
})

test_that("what has no kernel is done in R", {
  many <- list(x = as.double(1:3000))
  expect_like_base(many, tapply(x, x %/% 2, function(v) v[1]), on_host = TRUE)
  days <- as.Date("2020-01-01") + 1:40
  expect_like_base(cases, tapply(words, g, toString), ave(days, h, FUN = min), on_host = TRUE)
})

test_that("ave() is base R's", {
  expect_like_base(
    cases,
    ave(x, g), ave(n, g, h), ave(n, words, FUN = cumsum), ave(x, sparse, FUN = rank), ave(n),
    ave(n, g, FUN = length), ave(named, c(1, 1, 2, 2), FUN = max), ave(n, g * NA),
    ave(x, g, FUN = function(v) v - mean(v, na.rm = TRUE)), ave(n, h, FUN = function(v) sum(v) / 2),
    ave(1:40, g, FUN = sum), ave(n, list(g, h), FUN = seq_along),
    tolerance = 1e-14
  )
})

test_that("split() gives arrays", {
  expect_like_base(
    cases,
    split(x, g), split(n, sparse), split(n, sparse, drop = TRUE), split(named, 1:2),
    split(n, list(g, h)), split(n, list(sparse, h), drop = TRUE, sep = "_", lex.order = TRUE),
    split(x, cut(n, 2)), split(matrix(n, 8), 1:4), split(x[0], g[0]), sapply(split(n, g), sum),
    split(named, factor(c(1, 1, 1, 1), 1:2))
  )
  x <- cuda_array(1:3)
  expect_true(is_array(split(x, c(1, 2, 1))[[1]]))
  expect_warning(split(x, 1:2), class = "cuda_recycling_warning")
  expect_refused(split(x, numeric()), "group length is 0")
  expect_refused(tapply(x, 1:2, sum), "same length")
  expect_like_base(cases, unsplit(split(n, words), words), on_host = TRUE)
})

test_that("groups of very different sizes keep to their own elements", {
  withr::local_seed(2)
  data <- list(x = runif(6000), g = pmin(rgeom(6000, 0.002), 700) * 0.5)
  expect_like_base(data, tapply(x, g, sum), ave(x, g, FUN = cummax), tolerance = 1e-14)
})

test_that("weighted.mean() is stats'", {
  w <- c(1, 0, 0, 2)
  expect_like_base(
    c(cases, list(odd = c(1, Inf, NA, 4))),
    weighted.mean(x, n), weighted.mean(x, n, na.rm = TRUE), weighted.mean(n), weighted.mean(odd, w),
    weighted.mean(n, x), weighted.mean(h, n), weighted.mean(1:40, n), weighted.mean(odd, w * 0),
    tolerance = 1e-14
  )
  expect_refused(weighted.mean(cuda_array(1:3), 1:2), "same length")
})

test_that("groups that share a name are split as one", {
  expect_like_base(
    list(x = c(3, 1, 4, 1)), split(x, list(c(1, 1.5, 1, 1), c(5.5, 5, 5.5, 5))),
    on_host = TRUE
  )
})

test_that("a class's own way to match holds for its groups", {
  ids <- structure(c(1, 2, 1), class = "cudar_test_id")
  methods <- list(
    mtfrm = function(x) paste0("cudar_test_id", unclass(x)),
    "[" = function(x, i) structure(unclass(x)[i], class = "cudar_test_id"),
    unique = function(x, ...) structure(unique(unclass(x)), class = "cudar_test_id")
  )
  Map(registerS3method, names(methods), "cudar_test_id", methods, list(baseenv()))
  expect_like_base(list(x = c(1, 2, 3)), rowsum(x, ids))
})

test_that("a function that gives nothing for a group is refused", {
  expect_refused(ave(cuda_array(1:4), c(1, 1, 2, 2), FUN = function(v) v[v > 2]), "length zero")
})
