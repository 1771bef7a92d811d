test_that("each sampler has R's distribution and type, for one draw and for many", {
  calls <- alist(
    runif(n, -1, 3), rnorm(n, 2, 3), rlnorm(n, 0, 0.5), rexp(n, 2), rlogis(n, 1), rcauchy(n),
    rweibull(n, 2), rgamma(n, 0.5, 2), rgamma(n, 3, scale = 2), rbeta(n, 2, 5), rchisq(n, 3),
    rchisq(n, 3, ncp = 2), rt(n, 4), rf(n, 3, 7), rbinom(n, 20, 0.3), rpois(n, 4), rgeom(n, 0.2),
    rnbinom(n, 3, 0.4), rnbinom(n, 3, mu = 5)
  )
  sized <- function(code, n) do.call(substitute, list(code, list(n = n)))
  cases <- lapply(calls, function(code) call("c", sized(code, 1), sized(code, 3)))
  draw <- as.function(c(alist(k = ), as.call(c(quote(switch), quote(k), cases))))
  for (k in seq_along(calls)) {
    draws <- seeded(cuda_sapply(rep(k, draw_count() / 4), draw))
    like <- seeded(eval(sized(calls[[k]], 1e4)))
    cdf <- function(q) {
      code <- sized(calls[[k]], q)
      code[[1]] <- as.name(sub("^r", "p", code[[1]]))
      eval(code)
    }
    expect_type(draws, typeof(like))
    expect_fit(draws[1, ], cdf, like, deparse(calls[[k]]))
    expect_fit(c(draws[-1, ]), cdf, like, deparse(calls[[k]]))
  }
})

test_that("draws within an element, and of different elements, are independent", {
  draws <- seeded(cuda_replicate(5000, c(rnorm(1) - rnorm(1), rnorm(3), rnorm(2), runif(1))))
  correlations <- cor(cbind(t(draws)[-1, ], t(draws)[-5000, ]))
  expect_lt(max(abs(correlations[upper.tri(correlations)])), 4.5 / sqrt(5000))
  expect_equal(var(draws[1, ]), 2, tolerance = 0.1)
})

test_that("a vector of draws is the same each time that it is read", {
  twice <- function(x) x - x
  expect_identical(unique(c(cuda_replicate(20, twice(rnorm(40)))[])), 0)
})

test_that("parameters are recycled, and counts beyond an integer are doubles", {
  expect_identical(cuda_replicate(2, rnorm(4, c(1, 5), 0))[], matrix(c(1, 5), 4, 2))
  expect_type(cuda_sapply(c(1, 1e12), function(mean) rpois(1, mean))[], "double")
})

test_that("sample() draws with and without replacement and weights", {
  n <- 6000
  weights <- c(1, 0, 3, 6)
  draws <- seeded(cuda_replicate(n, {
    c(sample(3), sample(c(10, 20, 30), 1), sample(100, 2), sample.int(4, 2, TRUE, weights),
      sample(4, 2, prob = weights), sample(c(7, 8), replace = TRUE))
  }))
  orders <- table(colSums(draws[1:3, ] * c(100, 10, 1)))
  expect_named(orders, c("123", "132", "213", "231", "312", "321"))
  expect_counts_fit(orders, rep(1 / 6, 6))
  expect_counts_fit(table(draws[4, ]), rep(1 / 3, 3))
  expect_true(all(draws[5, ] != draws[6, ]))
  expect_counts_fit(tabulate(draws[5:6, ], 100), rep(0.01, 100))
  expect_counts_fit(table(draws[7:8, ]), c(0.1, 0.3, 0.6))
  expect_counts_fit(table(draws[9, ]), c(0.1, 0.3, 0.6))
  expect_counts_fit(table(draws[10, draws[9, ] == 4]), c(0.25, 0.75))
  expect_counts_fit(table(draws[11, ], draws[12, ]), rep(0.25, 4))
})

test_that("rmultinom() shares out its size", {
  counts <- seeded(cuda_replicate(500, rmultinom(1, 10, c(a = 1, b = 0, c = 3))[, 1]))
  expect_identical(unique(colSums(counts)), 10)
  expect_counts_fit(rowSums(counts)[c("a", "c")], c(0.25, 0.75))
})

test_that("sample() refuses what R refuses", {
  expect_translated(
    sample(i, 5), sample(c(1, i), 3), sample.int(2, 1, prob = c(-i, 1)),
    sample(2, 1, prob = rep(i, 3)), rnorm(-i), length(sample(i + 0.5))
  )
})

test_that("a seed keeps its draws, whatever the number of elements and lanes", {
  some <- function() c(runif(1), rnorm(1), rnorm(2), rpois(1, 50), sample(1000, 1), sample(9)[1:2])
  first <- seeded(cuda_replicate(3, some()))
  pinned <- c(0.632886448170003, 0.010181330822331, 0.959265359955749, 0.0959423158254441)
  expect_equal(first[, 3], c(pinned, 60, 416, 4, 5), tolerance = 1e-12)
  expect_identical(seeded(cuda_replicate(500, some()))[, 1:3], first)
  local_lanes(32)
  expect_identical(seeded(cuda_replicate(3, some())), first)
  expect_false(identical(seeded(cuda_replicate(3, some()), 2), first))
})

test_that("a function that does not draw leaves R's generator alone", {
  withr::local_seed(1)
  before <- .Random.seed
  cuda_sapply(1:2, sqrt)
  expect_identical(.Random.seed, before)
})
