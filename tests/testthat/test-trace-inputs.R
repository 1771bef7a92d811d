test_that("it has the function's arguments, with their defaults and their absence", {
  f <- function(x, by = length(x), list, ...) if (missing(list)) x * by + sum(...) else x + list
  expect_identical(formals(cuda_jit(f)), formals(f))
  x <- cuda_array(1:3)
  expect_same_with_jit(
    f, list(x), list(x + 1L), list(x, 2), list(x, list = 4), list(x, by = 1, 2, 3),
    runs = 4
  )
  expect_same_with_jit(function(...) ..1 + ..2, list(x, 2), list(x, 3), list(a = x, 3), runs = 2)
  expect_identical(cuda_jit(exp)(x)[], exp(x)[])
  expect_identical(cuda_jit(function() 1)(), 1)
  quiet <- cuda_jit(function(x) invisible(x + 1))
  expect_invisible(quiet(x))
  expect_invisible(quiet(x))
  expect_identical(cuda_jit(quiet), quiet)
  expect_refused(cuda_jit("exp"))
})

test_that("it is recorded once for each combination of types and shapes", {
  x <- cuda_array(1:6)
  kinds <- list(x, x + 0.5, x[1:4], matrix(x, 2), matrix(x, 3), setNames(x, letters[1:6]), 1:6)
  calls <- lapply(c(kinds, kinds), list)
  do.call(expect_same_with_jit, c(function(x) x * 2, calls, runs = length(kinds) + 0))
})

test_that("the recordings are bounded, and the one used longest ago goes", {
  counter <- counted_jit(function(x) x + 1)
  for (n in 1:40) {
    counter$call(cuda_zeros(1))
    counter$call(cuda_zeros(n + 1))
  }
  expect_identical(counter$runs, 41)
  expect_length(recordings_of(environment(counter$jitted)$.state), most_recordings)
})

test_that("nested lists and data frames go in and come out", {
  f <- function(state, data) list(mu = state$mu + sum(data$a), rest = list(state$inner[[1]] * 2))
  given <- function(k) {
    list(list(mu = k, inner = list(cuda_zeros(2) + k, "a")), data.frame(a = c(k, 2), b = "u"))
  }
  expect_same_with_jit(f, given(1), given(2), given(3))
})

test_that("host numbers are inputs, whatever R computes from them", {
  x <- cuda_array(c(1, 2, 3))
  f <- function(p) {
    s <- matrix(0, 2, 2)
    s[1, 2] <- p["b"]
    weights <- sapply(1:2, function(k) plogis(p[[k]]))
    shares <- vapply(c(0, p), function(v) sum(x * v), 0)
    for (v in p) x <- x + v
    list(x * max(0, lgamma(p[1]), s), weights / sum(weights), shares, solve(s + diag(2), p))
  }
  expect_same_with_jit(f, list(c(a = 1, b = 2)), list(c(a = 0.1, b = 5)), list(c(a = 3, b = -1)))
  loss <- function(p) -sum(dnorm(x, p[1], exp(p[2]), log = TRUE))
  counter <- counted_jit(loss)
  expect_identical(optim(c(0, 0), counter$call), optim(c(0, 0), loss))
  expect_identical(nlminb(c(0, 0), counter$call), nlminb(c(0, 0), loss))
  expect_identical(counter$runs, 1)
})

test_that("a number that sets a size or picks a branch is guarded", {
  x <- cuda_array(c(1, 2, 3))
  expect_same_with_jit(function(n) cuda_zeros(n), list(2), list(3), list(2), list(3), runs = 2)
  branching <- function(p) if (p > 0) x * p else -x
  expect_same_with_jit(branching, list(1), list(2), list(-1), list(-3), runs = 2)
  looping <- function(k) Reduce(`+`, lapply(1:k, `*`, x))
  expect_same_with_jit(looping, list(2), list(3), list(2), runs = 2)
  counting <- function(p) x * length(which(p > 0))
  expect_same_with_jit(counting, list(1:2), list(0:1), list(2:3), runs = 2)
  expect_same_with_jit(function(p) x * nchar(paste(p)), list(1), list(10), list(1), runs = 2)
  lazy <- function(p) ifelse(p > 0, p, stop("negative"))
  expect_same_with_jit(lazy, list(1), list(-1), list(2), runs = 2)
})

test_that("a guard that fails at every call ends the recording, with one message", {
  counter <- counted_jit(function(n) length(cuda_zeros(n)))
  expect_identical(vapply(1:40, counter$call, 0L), 1:40)
  expect_length(counter$told, 1)
  expect_match(counter$told, "new at nearly every call, at `n`")
})

test_that("a changed free variable takes effect at the next call", {
  data <- cuda_array(c(1, 2, 3))
  rate <- 2
  settings <- list2env(list(shift = 1))
  way <- "plus"
  f <- function() switch(way, plus = data * rate + settings$shift, minus = -data * get("rate"))
  counter <- expect_same_with_jit(f, list(), list())
  data <- data + 1
  rate <- 0.5
  settings$shift <- 7
  expect_same_with_jit(f, list(), counter = counter)
  cuda_copy(c(9, 9, 9), data)
  expect_same_with_jit(f, list(), counter = counter)
  way <- "minus"
  expect_same_with_jit(f, list(), counter = counter, runs = 2)
  rate <- 4
  expect_same_with_jit(f, list(), counter = counter, runs = 2)
  rm(rate)
  expect_same_with_jit(f, list(), counter = counter, runs = 3)
})

test_that("a redefined helper takes effect at the next call, and so do its own variables", {
  x <- cuda_array(c(1, 2, 3))
  adding <- function(by) function(x) x + by
  helper <- adding(1)
  f <- function(x) exp(helper(x))
  counter <- expect_same_with_jit(f, list(x), list(x))
  helper <- adding(2)
  expect_same_with_jit(f, list(x), counter = counter)
  helper <- function(x) x * 2
  expect_same_with_jit(f, list(x), counter = counter, runs = 2)
  exp <- function(x) -x
  expect_same_with_jit(f, list(x), counter = counter, runs = 3)
  passing <- function(...) function(x) pmax(x, ...)
  expect_same_with_jit(function(g) g(x), list(passing(2)), list(passing(3)))
})

test_that("a user's methods are helpers too", {
  factor <- 2
  grow <- function(x) UseMethod("grow")
  grow.model <- function(x) x$value * factor # nolint: object_name_linter.
  model <- list(structure(list(value = cuda_array(1:2)), class = "model"))
  f <- function(model) grow(model)
  counter <- expect_same_with_jit(f, model, model)
  factor <- 3
  expect_same_with_jit(f, model, counter = counter)
})

test_that("two arguments may be one array in one call and not in the next", {
  x <- cuda_array(c(1, 2))
  y <- cuda_array(c(5, 7))
  expect_same_with_jit(function(a, b) a - b, list(x, x), list(x, y), list(y, y), runs = 2)
  expect_same_with_jit(function(a, b) a - b, list(x, y), list(x, x), list(y, unname(y)))
})

test_that("indices that were known to be in bounds are checked when they are not", {
  x <- cuda_array(c(1, 2, 3))
  beyond <- cuda_array(c(1L, 1e9L, 2L))
  expect_same_with_jit(function(i) x[i], list(order(-x)), list(beyond), runs = NULL)
})

test_that("results are values", {
  step <- cuda_jit(function(x) list(x + 1, x + 1, t(x)))
  x <- cuda_array(c(1, 2))
  results <- lapply(1:4, function(k) step(x * k))
  fill(results[[3]][[1]], 0)
  expect_identical(results[[3]][[2]][], c(4, 7))
  firsts <- lapply(results[c(1, 2, 4)], function(result) result[[1]][])
  expect_identical(firsts, list(c(2, 3), c(3, 5), c(5, 9)))
  fill(step(x)[[3]], 0)
  expect_identical(x[], c(1, 2))
})

test_that("it can be saved, and records again", {
  f <- local(function(x) sum(x * 2), globalenv())
  jitted <- cuda_jit(f)
  size <- length(serialize(jitted, NULL))
  x <- cuda_array(1:1000)
  expect_identical(c(jitted(x), jitted(x)), c(1001000, 1001000))
  expect_lt(length(serialize(jitted, NULL)), size + 2000)
  copy <- unserialize(serialize(jitted, NULL))
  expect_output(print(copy), "with 0 recordings")
  expect_identical(c(copy(x), copy(x)), c(1001000, 1001000))
  expect_output(print(copy), "with 1 recording")
  cluster <- local_cluster(1)
  cuda_workers(cluster, cuda_device())
  results <- parallel::clusterCall(cluster, function(g, x) c(g(x), g(x + 1L)), jitted, x)
  expect_identical(results, list(c(1001000, 1003000)))
})
