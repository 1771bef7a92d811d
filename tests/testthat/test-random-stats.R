# The masks of R's own samplers.

test_that("with an array as a parameter or as `n`, each sampler is its twin", {
  expect_setequal(paste0("r", names(usual_parameters)), masked_samplers)
  for (name in names(usual_parameters)) {
    parameters <- usual_parameters[[name]]
    expected <- seeded(do.call(sampler_of(name), c(5, parameters)))
    draw <- function(...) withr::with_seed(1, without_download(do.call(paste0("r", name), c(...))))
    expect_identical(draw(list(cuda_array(1:5)), parameters)[], expected, label = name)
    parameters[[1]] <- cuda_array(parameters[[1]])
    x <- draw(5, parameters)
    expect_true(is_array(x), label = name)
    expect_identical(x[], expected, label = name)
  }
})

test_that("the other ways to give parameters reach the twin too", {
  two <- cuda_array(2)
  expect_identical(seeded(rgamma(5, 3, scale = two)), seeded(cuda_rgamma(5, 3, 0.5)))
  expect_identical(seeded(rnbinom(5, 3, mu = two)), seeded(cuda_rnbinom(5, 3, mu = 2)))
  expect_identical(seeded(rt(5, 3, two)), seeded(cuda_rt(5, 3, 2)))
  expect_identical(seeded(rf(5, 3, 4, ncp = two)), seeded(cuda_rf(5, 3, 4, 2)))
  expect_identical(seeded(rnorm(5, sd = two)), 2 * seeded(cuda_rnorm(5)))
  expect_refused(rnbinom(5, 3, 0.5, two), "not both")
  expect_refused(rnorm(-1, two), "`n`")
})

test_that("with no array, the draws are R's own", {
  calls <- alist(
    rgamma(3, 2, scale = 3), rnbinom(3, 2, mu = 3), rt(3, 2, rnorm(3)), rf(3, 2, 3, 1),
    rchisq(3, 2, 0), rbeta(3, 2, 2, 0), rnorm(rpois(1, 5), runif(1), rexp(1)), runif(letters),
    sample(5), sample(letters, 2), sample.int(5), sample.int(2e7, 2),
    sample.int(9, 3, useHash = TRUE),
    sample(rnorm(9), rpois(1, 9), runif(1) < 2, prob = runif(9)), sample.int(4, prob = runif(4))
  )
  usual <- Map(function(name, parameters) as.call(c(as.name(name), 3, parameters)),
    paste0("r", names(usual_parameters)), usual_parameters
  )
  for (call in c(calls, usual)) {
    expect_identical(seeded(eval(call)), seeded(eval(call, asNamespace("stats"))))
  }
  expect_identical(seeded(rnorm(cuda_array(3))), seeded(stats::rnorm(3)))
})

test_that("an array is shuffled as a vector is, and stays on the device", {
  x <- c(a = 2.5, b = 1, c = 7, d = 0)
  expect_true(is_array(sample(cuda_array(x))))
  expect_like_base(
    list(x = x), withr::with_seed(1, sample(x)), withr::with_seed(1, sample(x, 9, TRUE)),
    withr::with_seed(1, sample(x, 1, prob = 4:1))
  )
})

test_that("with an array of weights, sample() indexes any `x` by cuda_sample()'s draws", {
  prob <- cuda_array(c(w = 1, x = 4, y = 2, z = 3))
  numbers <- list(c(a = 2.5, b = NA, c = 7, d = 0), matrix(4:1, 2), cuda_array(c(5, 6, 7, 8)))
  others <- list(letters[1:4], factor(4:1), list(1, "a", NULL, sum), iris[1:2, 1:4], .Date(1:4))
  for (how in list(list(), list(2), list(1), list(0), list(6, replace = TRUE))) {
    at <- seeded(do.call(cuda_sample, c(4, how, prob = list(prob))))
    draw <- function(f, x) {
      withr::with_seed(1, without_download(do.call(f, c(list(x), how, prob = list(prob)))))
    }
    for (x in c(numbers, others)) {
      expect_identical(cuda_collect(draw(sample, x)), cuda_collect(x)[at])
    }
    ranges <- list(draw(sample, 4), draw(sample, cuda_array(4)), draw(sample.int, 4.5))
    expect_identical(lapply(ranges, cuda_collect), list(at, at, at))
    stays <- vapply(c(ranges, lapply(numbers, draw, f = sample)), is_array, NA)
    expect_identical(stays, rep(length(at) != 1, 6))
  }
  expect_length(sample(4, 6, 1, prob), 6)
})

test_that("an impossible weighted sample is refused", {
  prob <- cuda_array(c(1, 0, 2))
  expect_refused(sample(letters[1:3], prob = prob), "2 weights above 0")
  expect_refused(sample(4, 2, prob = prob), "4 weights")
  expect_refused(sample(character(), 1, prob = prob), "no elements")
  expect_refused(sample.int(0, 1, prob = prob), "`n`")
  expect_refused(sample.int(3, 1, NA, prob), "`replace`")
})

test_that("a parameter that draws does so at the point where stats has it draw", {
  df <- function() sample(3:9, 1)
  calls <- alist(rt(3, df(), df()), rf(3, df(), df(), df()), rbeta(3, df(), df(), df()))
  for (call in calls) {
    in_stats <- withr::with_seed(1, eval(call, list(df = df), asNamespace("stats")))
    expect_identical(withr::with_seed(1, eval(call)), in_stats)
  }
})
