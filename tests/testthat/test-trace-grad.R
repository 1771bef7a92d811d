# The derivative that `maker` makes of `f`, and how often the code of `f` has run.
counted <- function(maker, f, ...) {
  body(f) <- call("{", quote(message("running")), body(f))
  counter <- list2env(list(made = maker(f, ...), runs = 0, told = character()))
  count <- function(said) {
    counter$runs <- counter$runs + identical(conditionMessage(said), "running\n")
    counter$told <- c(counter$told, if (inherits(said, "cuda_not_replayed")) conditionMessage(said))
    invokeRestart("muffleMessage")
  }
  counter$watching <- function(code) withCallingHandlers(code, message = count)
  counter
}

test_that("a gradient has the form of the first argument", {
  f <- function(p) sum(unlist(p)^2)
  forms <- list(
    c(a = 1, b = 2), matrix(1:4, 2, dimnames = list(c("a", "b"), NULL)), numeric(), list(),
    list(mu = 1, shape = list(s = diag(2), none = numeric()))
  )
  for (p in forms) {
    expect_equal(cuda_grad(f)(p), rapply(list(p), function(x) 2 * x, how = "replace")[[1]])
  }
  p <- list(w = cuda_array(diag(2), "float"), b = c(x = 1), unused = cuda_array(1:2))
  found <- cuda_grad(function(p) sum(p$w^2) * p$b)(p)
  expect_identical(vapply(found, type_of, ""), c(w = "float", b = "double", unused = "double"))
  expect_identical(vapply(found, is_array, NA), c(w = TRUE, b = FALSE, unused = TRUE))
  expect_identical(cuda_collect(found), list(w = diag(2, 2), b = c(x = 2), unused = c(0, 0)))
})

test_that("a Hessian is a matrix over all the parameters, named as unlist() names them", {
  f <- function(p, k) p$a^k * sum(p$b^2)
  expected <- matrix(c(60, 24, 48, 24, 16, 0, 48, 0, 16), 3)
  dimnames(expected) <- rep(list(c("a", "b1", "b2")), 2)
  expect_identical(cuda_hessian(f)(list(a = 2, b = 1:2), 3), expected)
  expect_identical(cuda_hessian(f)(list(a = 2, b = cuda_array(1:2)), k = 3)[], expected)
  expect_identical(cuda_hessian(function(p) sum(p))(1:2), matrix(0, 2, 2))
  expect_identical(cuda_hessian(function(p) 1)(numeric()), matrix(0, 0, 0))
})

test_that("they have the function's arguments, and take their defaults", {
  f <- function(p, k = length(p), ...) sum(p^k, ...)
  expect_identical(formals(cuda_grad(f)), formals(f))
  expect_identical(cuda_grad(f)(c(1, 2)), c(2, 4))
  expect_identical(cuda_grad(f)(k = 3, c(1, NA), na.rm = TRUE), c(3, 0))
  expect_identical(cuda_grad(sin)(0), 1)
  expect_output(print(cuda_hessian(f)), "<cuda_hessian> with 0 recordings")
})

test_that("a function that does not depend on its parameters has a gradient of zeros", {
  expect_identical(cuda_grad(function(p) if (p[1] < 0) Inf else p[1])(c(-1, 1)), c(0, 0))
  expect_identical(cuda_grad(function(p) sum(round(p)) + sum(p > 0))(c(0.2, 1)), c(0, 0))
})

test_that("they are recorded once, and read their data at each call", {
  x <- cuda_array(c(1, 2, 4))
  loss <- function(p) -sum(dnorm(x, p[1], exp(p[2]), log = TRUE))
  for (maker in c(cuda_grad, cuda_hessian)) {
    counter <- counted(maker, loss)
    for (k in 1:3) {
      x <- cuda_array(c(1, 2, 4) * k)
      expect_identical(counter$watching(counter$made(c(k, 0.1))), maker(loss)(c(k, 0.1)))
    }
    expect_identical(counter$runs, 1)
  }
})

test_that("a function that branches or loops on its parameters is right at each call", {
  x <- cuda_array(c(1, 2))
  on_host <- counted(cuda_grad, function(p) if (p > 0) p^2 else -p^3)
  on_device <- counted(cuda_grad, function(p) {
    while (sum(x * p) < 20) p <- 2 * p
    p
  })
  for (p in c(1, 2, -1, 3, -2)) {
    expect_identical(on_host$watching(on_host$made(p)), if (p > 0) 2 * p else -3 * p^2)
    expect_identical(on_device$watching(on_device$made(abs(p))), c(8, 4, 4)[abs(p)])
  }
  expect_identical(c(on_host$runs, on_device$runs), c(2, 5))
  expect_match(on_device$told, "^cuda_grad\\(\\) cannot replay f\\(\\).* branches on device data")
})

test_that("they nest in each other and in cuda_jit()", {
  f <- function(p) sum(p^4)
  expect_identical(cuda_grad(cuda_grad(cuda_grad(f)))(2), 48)
  expect_identical(cuda_grad(function(p) sum(cuda_hessian(f)(p)))(c(1, 2)), c(24, 48))
  expect_identical(cuda_grad(cuda_jit(f))(2), 32)
  jitted <- cuda_jit(function(p) c(0, p)^2)
  expect_identical(cuda_grad(function(p) sum(jitted(p)))(2), 4)
  # The inner derivative must not take the outer parameter for its own.
  expect_identical(cuda_grad(function(x) x * cuda_grad(function(y) x + y)(1))(3), 1)
  slope <- cuda_grad(function(q, x) sum(log1p(exp(x * q))))
  expect_replayed(function(x, p) x - p[1] * slope(x, p[2]))
  expect_replayed(function(x, p) p - cuda_grad(function(b) mean((x - b[1])^2) * b[2])(p))
})

test_that("a gradient inside a recording computes no value that it does not need", {
  x <- cuda_array(diag(3))
  step <- counted_jit(function(q) q - cuda_grad(function(q) sum(exp(x %*% q)) + sum(q^2) / 2)(q))
  step$call(cuda_array(diag(3)))
  kinds <- vapply(replayed_work(step), `[[`, "", "kind")
  expect_identical(kinds, c("routine", "kernel", "routine", "kernel"))
  expect_identical(graph_count(step), 1L)
})

test_that("an objective works on plain vectors, and gives its function the form of the start", {
  start <- list(b = cuda_array(matrix(0, 2, 1)), log_sd = 0)
  seen <- function(p, k) {
    stopifnot(identical(names(p), names(start)), is.matrix(p$b), cuda_type(p$b) == "double")
    sum((p$b - 1:2)^2) + k * (p$log_sd - 3)^2
  }
  objective <- cuda_objective(seen, start, k = 2)
  expect_named(objective, c("par", "fn", "gr", "he"))
  expect_identical(objective$par, c(b1 = 0, b2 = 0, log_sd = 0))
  expect_identical(objective$fn(), 23)
  expect_identical(objective$gr(c(1L, 1L, 1L)), c(b1 = 0, b2 = -2, log_sd = -8))
  expect_identical(unname(objective$he()), diag(c(2, 2, 4)))
  expect_equal(with(objective, nlminb(par, fn, gr, he))$par, c(b1 = 1, b2 = 2, log_sd = 3))
  expect_equal(do.call(optim, c(objective, method = "BFGS"))$value, 0)
})

test_that("the value and the gradient at a point share their work, but never outlive the data", {
  x <- cuda_array(c(1, 2))
  objective <- cuda_objective(function(p) sum((x - p)^2), 0)
  objective$fn(1)
  expect_gt(length(queued(objective$fn(3))), 0)
  expect_length(queued(slope <- objective$gr(3)), 0)
  expect_identical(slope, 6)
  expect_gt(length(queued(objective$gr(4))), 0)
  expect_length(queued(objective$fn(4)), 0)
  x <- cuda_array(c(4, 4))
  expect_identical(c(objective$fn(4), objective$gr(4)), c(0, 0))
})

test_that("estimates and standard errors are those of glm()", {
  data <- warpbreaks
  x <- cuda_array(model.matrix(~ wool + tension, data))
  counts <- cuda_array(data$breaks)
  losses <- list(
    poisson = function(b) -sum(dpois(counts, exp(x %*% b), log = TRUE)),
    binomial = function(b) -sum(dbinom(counts > 25, 1, plogis(x %*% b), log = TRUE))
  )
  for (family in names(losses)) {
    data$y <- if (family == "poisson") data$breaks else data$breaks > 25
    expected <- glm(y ~ wool + tension, family, data, epsilon = 1e-14)
    objective <- cuda_objective(losses[[family]], 0 * coef(expected))
    fit <- with(objective, nlminb(par, fn, gr, he))
    expect_equal(fit$par, coef(expected), tolerance = 1e-7)
    expect_equal(solve(objective$he(fit$par)), vcov(expected), tolerance = 1e-6)
    expect_equal(fit$objective, -c(logLik(expected)))
  }
})

test_that("and those of MASS::glm.nb()", {
  skip_if_not_installed("MASS")
  expected <- MASS::glm.nb(Days ~ Sex + Eth, MASS::quine, control = glm.control(1e-13, 100))
  x <- cuda_array(model.matrix(expected))
  y <- cuda_array(MASS::quine$Days)
  loss <- function(p) -sum(dnbinom(y, size = p$theta, mu = exp(x %*% p$b), log = TRUE))
  objective <- cuda_objective(loss, list(b = c(2, 0, 0), theta = 1))
  fit <- with(objective, nlminb(par, fn, gr, he, lower = c(-Inf, -Inf, -Inf, 0.01)))
  expect_equal(unname(fit$par), unname(c(coef(expected), expected$theta)), tolerance = 1e-6)
  # glm.nb() takes each of the two at the other's estimate, and the expected information of `b`.
  curvature <- objective$he(fit$par)
  expect_equal(curvature[4, 4]^-0.5, expected$SE.theta, tolerance = 1e-3)
  # It stops short of the optimum for that one, which theta.ml() need not.
  theta <- MASS::theta.ml(MASS::quine$Days, fitted(expected), limit = 100, eps = 1e-12)
  expect_equal(curvature[4, 4]^-0.5, attr(theta, "SE"), tolerance = 1e-6)
  y <- cuda_array(fitted(expected))
  smooth <- function(b) {
    eta <- x %*% b
    sum((y + expected$theta) * log(exp(eta) + expected$theta) - y * eta)
  }
  expect_equal(solve(cuda_hessian(smooth)(coef(expected))), vcov(expected), tolerance = 1e-6)
})

test_that("bad arguments are refused", {
  f <- function(p) sum(p)
  expect_refused(cuda_grad("f"), "`f` must be a function")
  expect_refused(cuda_grad(f)(), "Give the first argument")
  expect_refused(cuda_grad(f)("a"), "must be numbers or a list of them, not \"a\"")
  expect_refused(cuda_hessian(f)(list(1, TRUE)), "but it has TRUE")
  expect_refused(cuda_hessian(f)(numeric(1e4 + 1)), "at most 10000 parameters")
  expect_refused(cuda_objective(f, NULL), "`start` must be numbers")
  expect_refused(cuda_objective(f, 1:2)$fn(1), "`par` must be 2 numbers")
  expect_refused(cuda_objective(f, 1)$gr(1, y = 2), "Give further arguments to cuda_objective()")
})

test_that("a saved one works in another session", {
  path <- withr::local_tempfile()
  f <- local(function(p) sum(c(0, p)^3), globalenv())
  objective <- cuda_objective(f, 1)
  objective$fn()
  saveRDS(list(cuda_grad(f), objective), path)
  found <- in_new_r(with(list(x = readRDS(.(path))), c(x[[1]](2), x[[2]]$he(2))))
  expect_identical(found$value, c(12, 12))
})

test_that("a gradient that a recording asks for twice is computed once", {
  x <- cuda_array(diag(3))
  slope <- cuda_grad(function(q) -sum(exp(x %*% q)) / 2 + mean(q^2))
  step <- counted_jit(function(q) slope(q) * slope(q))
  step$call(cuda_array(diag(3)))
  expect_identical(sum(vapply(replayed_work(step), `[[`, "", "kind") == "routine"), 2L)
})

test_that("a long chain of sums is computed if it is needed", {
  x <- cuda_array(c(1, 2))
  f <- function(p) {
    total <- 0
    for (k in 1:200) total <- total + sum(x * p)
    log(total)
  }
  expect_equal(cuda_grad(f)(4), 1 / 4)
})

test_that("data that a kernel overwrites later keeps its part", {
  f <- function(p) {
    x <- cuda_array(c(1, 2))
    total <- sum(x * p^2)
    cuda_copy(c(0, 0), x)
    total^2
  }
  expect_identical(cuda_grad(f)(1), 36)
})
