test_that("arithmetic on doubles is base R's, special values too", {
  pairs <- all_pairs(special_doubles, special_doubles)
  expect_like_base(pairs, x + y, x - y, x * y, x / y, x %/% y, -x, +x)
  expect_like_base(pairs, x^y, tolerance = 1e-15)
  # Base R takes a remainder in long double, which loses digits when the quotient is huge.
  is_moderate <- !(abs(pairs$x / pairs$y) > 1e3) %in% TRUE | !is.finite(pairs$x / pairs$y)
  expect_like_base(lapply(pairs, `[`, is_moderate), x %% y, tolerance = 1e-15)
  expect_like_base(list(x = c(1, -1, 5.5, -5.5), y = c(0.1, 0.1, -2, 2)), x %% y, x %/% y)
})

test_that("whole powers are exact", {
  expect_like_base(all_pairs(c(2, 3, 5, 7, 10, -3), c(-3, 0:15)), x^y)
})

test_that("integers stay integers, and overflow to NA", {
  pairs <- all_pairs(special_integers, special_integers)
  expect_like_base(pairs, x + y, x - y, x * y, x %% y, x %/% y, x / y, -x)
  expect_like_base(pairs, x^y, tolerance = 1e-15)
  expect_no_warning(expect_identical((cuda_array(c(1L, NA)) + 1L)[], c(2L, NA)))
})

test_that("comparisons and logic have three values", {
  pairs <- all_pairs(special_doubles, special_doubles)
  expect_like_base(pairs, x == y, x != y, x < y, x <= y, x > y, x >= y, x & y, !x)
  truths <- all_pairs(c(TRUE, FALSE, NA), c(TRUE, FALSE, NA))
  expect_like_base(truths, x & y, x | y, !x, xor(x, y), x + y, -x, +x, x > y, x & FALSE, 0.5 | x)
})

test_that("an R vector can be on either side, and is recycled", {
  data <- list(x = c(1, 2, 3, 4), m = labelled_matrix(2, 3))
  expect_like_base(
    data, x - 1:2, 1:8 - x, 2 - x, m - c(1, 2), x[1:2] - m, m - labelled_matrix(2, 3)
  )
  expect_warning(cuda_array(1:3) + 1:2, class = "cuda_recycling_warning")
})

test_that("results have base R's names and dimensions", {
  data <- list(
    a = c(p = 1, q = 2), b = c(r = 3, s = 4), one = c(z = 1), m = labelled_matrix(2, 3),
    plain = matrix(1, 2, 3), none = numeric(), thin = matrix(0, 0, 3), cell = matrix(2)
  )
  expect_like_base(
    data, a + b, c(1, 2) + b, one + c(1, 2), one + 1, 1 + one, a + m, plain + m, m + plain, m > a,
    none + 1, none + a, m + none, thin + 1, thin + none, thin > 1, a + NULL, a + cell, cell + 1
  )
})

test_that("a float array stays float, and keeps NA apart from NaN", {
  x <- cuda_array(c(1.5, NA, NaN), "float")
  for (y in list(2, c(2, 2, 2), cuda_array(2L))) {
    expect_identical(cuda_type(x * y), "float")
    expect_same((x * y)[], c(3, NA, NaN), "x * y")
  }
  expect_identical(cuda_type(x + cuda_array(1)), "double")
  expect_same((sqrt(x^2) %% 1 / 2 - 1)[], c(-0.75, NA, NaN), "a chain")
  expect_same(cuda_array(x, "double")[], c(1.5, NA, NaN), "widening")
  expect_identical((cuda_array(0.1, "float") == 0.1)[], TRUE)
  expect_identical((x < 1e300)[], c(TRUE, NA, NA))
})

test_that("wrong shapes and types are refused at the line that made them", {
  m <- cuda_array(matrix(0, 2, 3))
  expect_refused(m + t(m), "2 x 3 and 3 x 2")
  expect_refused(m + 1:12, "do not match")
  expect_refused(m + "a", "not \"a\"")
})

random_expression <- function(depth) {
  if (depth == 0) {
    return(sample(list(quote(d), quote(i), quote(l), quote(row), quote(d), 2L, -0.5), 1)[[1]])
  }
  part <- function() random_expression(sample(c(depth - 1, depth %/% 2), 1))
  binary <- c("+", "-", "*", "/", "%/%", "<", "==", "&", "|", "pmin", "pmax")
  unary <- c("-", "!", "abs", "floor", "is.na", "sign", "is.finite")
  if (runif(1) < 0.75) call(sample(binary, 1), part(), part()) else call(sample(unary, 1), part())
}

test_that("random expressions give base R's answers", {
  withr::local_seed(1)
  for (trial in 1:30) {
    extents <- sample(c(1, 2, 7, 40), 2, replace = TRUE)
    draw <- function(values) matrix(sample(values, prod(extents), TRUE), extents[1])
    data <- list(
      d = draw(special_doubles[!is.nan(special_doubles)]), i = draw(special_integers),
      l = draw(c(TRUE, FALSE, NA)), row = sample(c(1.5, -2, 0), extents[1], TRUE)
    )
    code <- call("+", quote(l), random_expression(4))
    expected <- suppressWarnings(eval(code, data))
    actual <- eval(code, lapply(data, cuda_array))[]
    # NaN arises on the way, and may meet NA.
    settle <- function(x) replace(x, is.na(x), NA)
    expect_same(settle(actual), settle(expected), deparse1(code))
  }
})
