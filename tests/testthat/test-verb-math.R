test_that("each function of Math gives base R's values", {
  x <- c(special_doubles, 0.3, -0.7, 25.5, 171)
  running <- c("cumsum", "cumprod", "cummax", "cummin")
  members <- c(getGroupMembers("Math"), getGroupMembers("Complex"))
  expect_setequal(names(math_of_one), setdiff(members, running))
  for (name in names(math_of_one)) {
    expected <- suppressWarnings(get(name)(x))
    expect_same(get(name)(cuda_array(x))[], expected, name, tolerance = 1e-12)
  }
})

test_that("functions keep the shape, and give base R's type", {
  data <- list(i = matrix(c(-3L, NA, 0L, 125L), 2), l = c(a = TRUE, b = NA))
  expect_like_base(data, abs(i), abs(l), floor(i), sign(i), round(i, -1), sqrt(l), signif(i, 2))
  expect_identical(cuda_type(gamma(exp(cuda_array(1, "float")))), "float")
})

test_that("logarithms and factorials are exact where base R's are", {
  expect_like_base(list(x = 10^(-20:22)), log10(x), log(x, 10))
  expect_like_base(list(x = 2^(-50:50)), log2(x), log(x, base = 2))
  expect_like_base(list(x = 0:10), factorial(x))
  expect_like_base(list(x = c(a = 8, b = NA), y = c(3, 0.5)), log(x, y), tolerance = 1e-15)
})

test_that("rounding is base R's, at the ties too", {
  withr::local_seed(1)
  x <- c(
    special_doubles, 0.15, 0.25, 0.35, 2.5, 1250, 5e15 + 2, (1:400 + 0.5) / 100, rnorm(400) * 1e3
  )
  expect_like_base(
    list(x = x), round(x), round(x, 1), round(x, 2), round(x, digits = -2), round(x, 12),
    round(x, 400), round(x, -400), round(x, 1:3), signif(x), signif(x, 2), signif(x, 0),
    signif(x, 30)
  )
})

test_that("missing and infinite values are told apart", {
  data <- list(x = matrix(c(1, NA, NaN, -Inf), 2), i = c(a = 1L, b = NA))
  expect_like_base(
    data, is.na(x), is.nan(x), is.finite(x), is.infinite(x), is.na(i), is.nan(i), is.finite(i),
    anyNA(x), anyNA(i[1, drop = FALSE])
  )
  expect_identical(is.nan(cuda_array(c(NA, NaN), "float"))[], c(FALSE, TRUE))
})

test_that("ifelse, pmin and pmax take an array in any place", {
  data <- list(
    test = matrix(c(TRUE, FALSE, NA, TRUE), 2), x = c(a = 1, b = NA, c = -3, d = 4), i = 2:1
  )
  expect_like_base(
    data, ifelse(test, x, 0), ifelse(x, i, 7L), ifelse(c(TRUE, FALSE), 5, x), ifelse(FALSE, 1, x),
    pmin(x, 0), pmax(0, x), pmax(x, i, 3), pmin(x, i, na.rm = TRUE), pmax(test, i),
    pmin(x, numeric()), ifelse(test, x[0], 1), ifelse(test, i, integer()), ifelse(TRUE, x[0], 1)
  )
})

test_that("an array changes type on the device, unless a value would be lost", {
  x <- cuda_array(c(a = 1, b = NA, c = 0))
  expect_identical(cuda_array(x, "integer")[], c(a = 1L, b = NA, c = 0L))
  expect_identical(cuda_array(x, "logical")[], c(a = TRUE, b = NA, c = FALSE))
  expect_refused(cuda_array(x + 0.5, "integer"), "Element 1 of `x` is 1.5")
  expect_refused(cuda_array(x * 1e300, "float"), "cannot hold")
})

test_that("running sums, products and extremes are base R's", {
  data <- list(
    x = c(a = 2, b = -1, c = 0.5, d = NA, e = 3), i = c(2L, .Machine$integer.max, -5L),
    none = numeric(), l = matrix(c(TRUE, FALSE, TRUE, NA), 2), odd = c(1, Inf, -Inf, 2)
  )
  expect_like_base(
    data, cumsum(x), cumprod(x), cummin(x), cummax(x), cumsum(i), cummax(i), cumprod(i), cumsum(l),
    cumsum(none), cumsum(odd), cummin(odd)
  )
  withr::local_seed(1)
  for (n in c(2047, 2049, 7000, if (on_gpu()) 1e7 + 1)) {
    expect_like_base(list(x = runif(n)), cumsum(x), cummax(x), tolerance = 1e-14)
  }
})

test_that("log() takes its base before the array", {
  expect_like_base(list(x = c(1, 8)), log(base = 2, x), log(base = 2, x = x))
})

test_that("log() takes an array for its base, in any order of the two", {
  passing_on <- function(...) log(...)
  expect_like_base(
    list(a = c(8, 9, 100), b = c(2, 3, 10)),
    log(a, b), log(a, base = b), log(x = a, b), log(base = b, x = a), log(base = b, a),
    log(b, x = a), log(b = b, a), passing_on(base = b, a), passing_on(a, b), log(base = 2, a),
    passing_on(base = 2, a), passing_on(b, x = a),
    tolerance = 1e-14
  )
})
