test_that("a method is followed when a loop of R's calls its generic, or a package registered it", {
  x <- cuda_array(c(1, 2))
  by <- 2
  grow <- function(model, x) UseMethod("grow")
  list2env(list(grow.jit_model = function(model, x) sum(x * by)), globalenv())
  withr::defer(rm("grow.jit_model", envir = globalenv()))
  registerS3method("predict", "jit_model", function(object, x) x * by, asNamespace("stats"))
  models <- list(structure(list(), class = "jit_model"))
  f <- function() list(lapply(models, grow, x), sapply(models, "grow", x), predict(models[[1]], x))
  counter <- expect_same_with_jit(f, list())
  by <- 3
  expect_same_with_jit(f, list(), counter = counter)
})

test_that("a function that is named by a string is followed", {
  by <- 2
  helper <- function(x) x * by
  f <- function(x, name) {
    sums <- lapply(1:2, function(k) sum(x * k))
    list(sapply(list(x), name), do.call("rbind", sums), Reduce("+", sums))
  }
  arguments <- list(cuda_array(c(1, 2)), "helper")
  counter <- expect_same_with_jit(f, arguments)
  by <- 3
  expect_same_with_jit(f, arguments, counter = counter)
})

test_that("a formula's variables, and one that is yet to be made, are watched", {
  x <- cuda_array(c(1, 2))
  u <- c(3, 4)
  model <- ~u
  f <- function() x * model.matrix(model)[, 2] * get0("jit_later", ifnotfound = 1)
  counter <- expect_same_with_jit(f, list(), list())
  u <- c(5, 6)
  expect_same_with_jit(f, list(), counter = counter, runs = 2)
  jit_later <- 7
  expect_same_with_jit(f, list(), counter = counter, runs = 3)
})

test_that("arguments may be missing, and have any names", {
  m <- cuda_array(matrix(1:6, 2))
  expect_same_with_jit(function(x, i) x * matrix(1:6, 2)[i, ], list(m), list(m + 1L))
  expect_same_with_jit(function(x, mu) dnorm(x, mu), list(m), list(m, 1), runs = 2)
  expect_identical(cuda_jit(function(x, ...) x[...])(m, , 1)[], 1:2)
  expect_same_with_jit(function(.state, c, f) .state * c + f, list(m, 1, 2), list(m, 3, 4))
  expect_identical(cuda_jit(`[`)(m, 2, 3), 6L)
})

test_that("binding labels its pieces by their code", {
  expect_replayed(function(x, p) {
    list(cbind(x, x), rbind(p, a = p, p + 1), cbind(x, x^2, deparse.level = 2), cbind(p, NULL))
  })
  expect_replayed(function(p) cbind(data.frame(u = 1:2), p))
})

test_that("a function that is an argument is itself", {
  helper <- function(x) x
  f <- function(g) list(identical(g, helper), names(formals(g)), is.primitive(g))
  expect_same_with_jit(f, list(helper), list(exp), list(dnorm), runs = 3)
  fitting <- function(x, family) glm.fit(x, c(1, 2, 4), family = family)$coefficients
  x <- cuda_array(cbind(1, 1:3))
  calls <- list(list(x, poisson()), list(x, poisson()), list(x, gaussian()))
  do.call(expect_same_with_jit, c(fitting, calls, runs = 2))
})

test_that("a sequence whose start or step varies is an input", {
  z <- cuda_array(sin(1:9))
  f <- function(a, top) list(z[a:(a + 1)], z[1:3] * seq(0, top, length.out = 3))
  expect_same_with_jit(f, list(1, 0.5), list(4, 1.5), list(7, 2.5))
})

test_that("Filter() of numbers gives numbers, and guards them", {
  expect_replayed(function(p) Filter(function(v) v > 0, c(p, -1)), runs = 3)
})

test_that("a flag that a kernel is compiled for is guarded", {
  f <- function(flag) cuda_replicate(2, runif(1) + flag)
  expect_same_with_jit(f, list(TRUE), list(FALSE), list(TRUE), runs = 2)
})

test_that("its own environments are its own to write", {
  expect_replayed(function(x, p) {
    own <- new.env(parent = emptyenv())
    own$y <- x * p[1]
    assign("z", own$y + 1)
    list2env(list(w = p[2]), environment())
    get("z") * get("w")
  })
})

test_that("an argument that is new each time, but for its shape, ends the recording", {
  counter <- counted_jit(function(label) nchar(label))
  expect_identical(vapply(strrep("a", 1:40), counter$call, 0L, USE.NAMES = FALSE), 1:40)
  expect_match(counter$told, "new at nearly every call")
})

test_that("it fits where S4 wants a function, and cuda_explain() can hand it an `x`", {
  x <- cuda_array(c(1, 2, 6))
  fit <- stats4::mle(cuda_jit(function(mu = 0) sum((x - mu)^2)))
  expect_equal(fit@coef, c(mu = 3), tolerance = 1e-5)
  expect_match(cuda_explain(cuda_jit(function(x) x + 1), x = x)[1], "Kernels: 1")
})

test_that("arguments with the same words keep their own values", {
  expect_replayed(function(p) do.call(ifelse, list(p > 5, p, -p)))
  expect_replayed(function(p) do.call(ifelse, list(FALSE, p[1] * 0 + 0.3, p[1])))
})
