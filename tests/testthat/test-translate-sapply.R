test_that("the result is an array of what sapply() simplifies to", {
  halved <- function(x) if (x > 2) x / 2 else x
  expect_true(is_array(cuda_sapply(1:2, halved)))
  for (x in list(1:2, 1:4, c(a = 1L, b = 4L), matrix(1:4, 2), cuda_array(c(p = 1L, q = 2L)), 3L)) {
    expect_like_sapply(x, halved)
  }
  expect_like_sapply(c(a = 1, b = 2), function(x) c(low = x, high = x + 1))
  expect_like_sapply(c(a = 1, 2), function(x) c(own = x > 1))
  expect_like_sapply(1:3, function(i) precip[i])
  expect_like_sapply(c("wt", "hp"), function(name) mean(mtcars[[name]]))
  expect_like_sapply(trees, range)
  expect_like_sapply(list(a = 1:3, b = 2.5), "sum")
  expect_like_sapply(cuda_array(c(0.5, 2), "float"), function(x, by) x / by, by = 3)
})

test_that("`simplify` and `USE.NAMES` are R's, and do not go to the function", {
  square <- function(x, ...) matrix(x + sum(...), 2, 2)
  for (simplify in list(TRUE, FALSE, "array")) {
    expect_identical(
      cuda_collect(cuda_sapply(c(a = 1, b = 2), square, simplify = simplify)),
      sapply(c(a = 1, b = 2), square, simplify = simplify)
    )
  }
  expect_identical(cuda_mapply(sum, c(a = 1), 2, SIMPLIFY = FALSE, USE.NAMES = FALSE), list(3))
  expect_refused(cuda_sapply(1, sqrt, simplify = NA), "simplify")
})

test_that("with no elements or no numbers, the result is R's list", {
  expect_identical(cuda_sapply(NULL, sqrt), list())
  expect_identical(cuda_sapply(character(), nchar), sapply(character(), nchar))
  expect_identical(cuda_replicate(0, 1), list())
  expect_identical(cuda_sapply(c(a = 1, b = 2), function(x) NULL), list(a = NULL, b = NULL))
})

test_that("cuda_mapply() recycles, names and hands on as mapply() does", {
  f <- function(x, y, z, ...) x * 10 + y + sum(z, ...)
  expect_identical(
    cuda_mapply(f, y = c(a = 1, b = 2, c = 3, d = 4), 1:2, MoreArgs = list(z = 1:3, 2))[],
    mapply(f, y = c(a = 1, b = 2, c = 3, d = 4), 1:2, MoreArgs = list(z = 1:3, 2))
  )
  expect_warning(cuda_mapply(`+`, 1:3, 1:2), "not a multiple", class = "cuda_warning")
  expect_refused(cuda_mapply(f, 1, MoreArgs = 1), "MoreArgs")
  expect_refused(cuda_sapply(factor(1:2), sqrt), "factor")
  expect_refused(cuda_sapply(1:2, "no_such_function"), "FUN")
})

test_that("cuda_replicate() stacks matrices, and sees its caller's variables and dots", {
  stacked <- function(repeating, k, ...) repeating(2, rbind(a = c(p = k, q = 2), b = 3))
  expect_identical(stacked(cuda_replicate, 1)[], stacked(replicate, 1))
  dotted <- function(...) cuda_replicate(2, sum(...))
  expect_identical(dotted(1:3, 4L)[], c(10L, 10L))
})

test_that("free variables are read afresh, with no new translation", {
  shift <- 1
  data <- list(x = c(1, 2, 3))
  on_device <- cuda_array(c(10, 20))
  f <- function(i) c(data$x * i, shift + on_device[i], qt(0.9, shift))
  cuda_sapply(1:2, f)
  shift <- 5
  data$x <- c(4, 3, 2, 1)
  on_device[2] <- 0
  expect_equal(cuda_sapply(1:2, f)[], rbind(outer(data$x, 1:2), c(15, 5), qt(0.9, 5)))
  expect_length(programs_of(f), 1)
})

test_that("a change of type, shape, flag or function is noticed", {
  x <- 1L
  flag <- TRUE
  helper <- function(z) z + 1L
  f <- function(i) if (flag) helper(abs(x * i)) else 0L
  expect_like_sapply(1:2, f)
  changes <- alist(
    x <- 0.5, x <- c(a = 1, b = -2), x <- c(c = 1, d = -2), helper <- function(z) z - 1,
    abs <- function(z) -z, flag <- FALSE
  )
  for (change in changes) {
    eval(change)
    expect_like_sapply(1:2, f)
  }
  rm(flag)
  expect_untranslatable(f, "no object `flag`")

  unset <- function(i) {
    if (i > 1) later <- 1
    later
  }
  expect_error(cuda_sapply(1:2, unset), "'later' not found", class = "cuda_element_error")
  later <- 5
  expect_like_sapply(1:2, unset)
})

test_that("the width of an earlier result is only a guess", {
  withr::local_options(cudar.memory_limit = 2^27)
  f <- function(i, width) numeric(width) + i
  expect_identical(dim(cuda_sapply(1:2, f, 1e5)), c(100000L, 2L))
  expect_identical(cuda_sapply(1:1000, f, 1)[], as.double(1:1000))
})

test_that("R's functions are told apart behind the Matrix package's", {
  skip_if_not_installed("Matrix")
  run <- in_new_r({
    library(Matrix)
    lapply(c(mean, diff), function(f) cuda_sapply(list(c(1, 5), c(2, 10)), f)[])
  })
  expect_identical(run$value, list(c(3, 6), c(4, 8)))
})

test_that("closures of one definition share a program, and keep their own data", {
  adder <- function(by) function(x) x + by
  expect_identical(cuda_sapply(c(1, 2), adder(1))[], c(2, 3))
  expect_identical(cuda_sapply(c(1, 2), adder(10))[], c(11, 12))
  expect_length(programs_of(adder(0)), 1)
})

test_that("a program keeps none of its data alive, and a run no scratch memory", {
  run <- function() {
    data <- cuda_array(as.double(1:1e4))
    sum(cuda_sapply(1:64, function(i) median(data * i)))
  }
  before <- used_bytes()
  expect_identical(run(), 5000.5 * sum(1:64))
  expect_identical(used_bytes(), before)
})

test_that("elements run in batches when their vectors do not fit at once", {
  withr::local_options(cudar.memory_limit = 2^27)
  local_lanes(1)
  f <- function(n) sum(rev(cumsum(seq_len(n) + 0.5)))
  work <- queued(result <- cuda_sapply(1:2000, f))
  expect_gt(sum(work == "cuLaunchKernel"), 3)
  expect_equal(result[], sapply(1:2000, f))
})

test_that("apply() translates a function, for any margins", {
  spread <- function(x, by = 1) if (anyNA(x)) NA else (max(x) - min(x)) * by
  expect_like_base(
    list(m = labelled_matrix(3, 4), cube = array(1:24 %% 5L, 2:4)),
    apply(m, 1, spread), apply(m, 2, spread, by = 2), apply(m, 1, function(x) x / x[["B"]]),
    apply(m, 2, function(x) x[order(-x)]), apply(cube, c(3, 1), spread),
    apply(cube, 3, function(x) x %*% t(x))
  )
  expect_error(
    apply(cuda_array(diag(2)), 2, function(x) stopifnot(x[1] == 1)), "element 2",
    class = "cuda_element_error"
  )
})

test_that("what apply() cannot translate runs in R, and the message says why", {
  m <- labelled_matrix(5, 4)
  test <- function(x) t.test(x)$p.value
  expect_match(notices(p <- apply(cuda_array(m), 2, test)), "apply.*downloads.*`t.test\\(x\\)`")
  expect_identical(p, apply(m, 2, test))
  large <- function(x) x[x > 3]
  expect_match(notices(kept <- apply(cuda_array(m), 2, large)), "Results must be alike")
  expect_identical(kept, apply(m, 2, large))
})

test_that("outer() gives each pair to a function that needs single numbers", {
  larger <- function(a, b) if (a > b && b > 0) a else -b
  expected <- outer(c(p = 1, q = 3), 1:3, Vectorize(larger))
  x <- cuda_array(c(p = 1, q = 3))
  expect_identical(without_download(outer(x, 1:3, larger))[], expected)
  expect_identical(without_download(outer(x, 1:3, Vectorize(larger)))[], expected)
  expect_like_base(list(x = c(1, 3)), outer(x, 1:3, function(a, b) a - mean(b)))
  weighted <- Vectorize(function(a, b, w) sum(w * a) + b)
  expect_identical(outer(x, 1:3, weighted, w = 1:3)[], outer(x[], 1:3, weighted, w = 1:3))
  digits <- Vectorize(function(a, b) nchar(a * b * 4))
  expect_match(notices(counts <- outer(x, 1:3, digits), above = 0), "nchar", all = FALSE)
  expect_identical(counts, outer(x[], 1:3, digits))
})

test_that("cuda_explain() shows code that compiles, with the R lines as comments", {
  f <- function(x, times = 3) {
    for (step in 1:times) x <- sqrt(x)
    x
  }
  code <- cuda_explain(f)
  expect_output(print(code), "// for \\(step in 1:times\\) x <- sqrt\\(x\\)")
  expect_match(code, "x_2 = math::sqrt(x_2);", fixed = TRUE, all = FALSE)
  expect_match(cuda_explain(f, 1:5), "const int \\*__restrict__ x_1", all = FALSE)
  cuda_sapply(1:2, f)
  expect_match(cuda_explain(f), "self.index", all = FALSE)

  x <- cuda_array(c(1, 2))
  pending <- cuda_explain(exp(x) + 1)
  expect_match(pending, "// exp(v2)", fixed = TRUE, all = FALSE)
  expect_length(names(cuda_module(unclass(pending))), 1)
  expect_match(cuda_explain(x), "no pending")
  expect_refused(cuda_explain(1), "function")
})
