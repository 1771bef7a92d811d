# Running sums and products ------------------------------------------------------------------------

# Within one block of threads, across a few, and on a GPU with several tiles to a block.
scan_lengths <- function() {
  c(700, 5000, 30000, if (on_gpu()) 1e7 + 1)
}

# `values` at random places among copies of `neutral`.
scattered_among <- function(neutral, n, values) {
  replace(rep(neutral, n), sort(sample(n, length(values))), values)
}

expect_still_at <- function(is_neutral, running) {
  expect_identical(sum(diff(running)[is_neutral[-1]] != 0), 0L)
}

test_that("a running product of factors up to 1 never rises, and a 1 changes nothing", {
  withr::local_seed(1)
  for (n in scan_lengths()) {
    for (type in real_types) {
      x <- cuda_array(scattered_among(1, n, runif(500, 0.9, 1)), type)
      running <- cumprod(x)[]
      expect_false(is.unsorted(rev(running)))
      expect_still_at(x[] == 1, running)
      expect_close(running, cumprod(x[]), 2 * unit_roundoff(type))
    }
  }
})

test_that("a 1 changes nothing in a running product that stays beside a tie", {
  withr::local_seed(1)
  for (n in scan_lengths()) {
    x <- scattered_among(1, n, sample(c(1 + 2^-52, 1 - 2^-53, 1 - 2^-52), 60, TRUE))
    expect_still_at(x == 1, cumprod(cuda_array(x))[])
  }
})

test_that("a running product keeps zeros, infinities and NA, and comes back into range", {
  data <- list(
    zero = c(-3, 0, 2, Inf), huge = c(3, -Inf, 0.1, 0), gap = c(0.3, NA, rep(1, 20)),
    wide = 2^c(1000, 1000, rep(0, 20), -1074, -1000, -1000, 1000)
  )
  expect_like_base(data, cumprod(zero), 1 / cumprod(zero), cumprod(huge), cumprod(gap))
  expect_identical(cumprod(cuda_array(data$wide))[], 2^cumsum(log2(data$wide)))
})

test_that("a running sum of terms from 0 up never falls, and a 0 changes nothing", {
  withr::local_seed(1)
  for (n in scan_lengths()) {
    for (type in real_types) {
      x <- cuda_array(scattered_among(0, n, exp(rnorm(500, sd = 15))), type)
      running <- cumsum(x)[]
      expect_false(is.unsorted(running))
      expect_still_at(x[] == 0, running)
      expect_close(running, cumsum(x[]), 2 * unit_roundoff(type))
    }
  }
})

test_that("a running sum that stands on a tie does not fall when tiny terms follow", {
  withr::local_seed(1)
  for (size in 10^-(33:36)) {
    x <- c(1, 2^-53, runif(5000) * size)
    expect_false(is.unsorted(cumsum(cuda_array(x))[]))
  }
})

test_that("a 0 changes nothing in a running sum whose terms have cancelled", {
  withr::local_seed(1)
  for (n in scan_lengths()) {
    terms <- exp(rnorm(20, sd = 40))
    x <- scattered_among(0, n, c(replicate(4, sample(c(terms, -terms)))))
    running <- cumsum(cuda_array(x))[]
    expect_still_at(x == 0, running)
    expect_lt(max(abs(running - cumsum(x))), 1e-15 * max(terms))
  }
})

# Distances ----------------------------------------------------------------------------------------

expect_float_distances <- function(x, method, p = 2) {
  x <- cuda_array(x, "float")
  expected <- suppressWarnings(c(dist(x[], method, p = p)))
  expect_close(dist(x, method, p = p)[], expected, 1e-6)
}

test_that("float distances neither overflow nor underflow on the way", {
  expect_float_distances(state.x77, "minkowski", 7)
  withr::local_seed(1)
  x <- matrix(rnorm(10 * 40), 10)
  x <- rbind(x, x[1, ], replace(x[2, ], 1:30, NA), replace(x[3, ], 2, Inf), NA)
  for (size in c(1e-36, 1e-21, 1e-6, 1, 1e19, 1e34)) {
    for (method in c("euclidean", "maximum", "manhattan", "canberra", "binary")) {
      expect_float_distances(x * size, method)
    }
    for (p in c(0.5, 1, 2.3, 7)) {
      expect_float_distances(x * size, "minkowski", p)
    }
  }
  expect_float_distances(rbind(c(3e38, 1), c(2e38, 2), c(-3e38, 3)), "canberra")
})

test_that("a float Minkowski distance of a huge power is the largest difference", {
  x <- cuda_array(rbind(c(0, 0, 0), c(3, 1e5, -2), c(0.25, 0, 0.125)), "float")
  for (p in c(1e4, 1e300)) {
    expect_identical(dist(x, "minkowski", p = p)[], dist(x, "maximum")[])
  }
})

test_that("float distances do not drift over a million columns", {
  for (method in c("euclidean", "manhattan", "minkowski")) {
    expect_float_distances(matrix(c(0, 0.1), 2, 1e6), method, 3)
  }
  expect_float_distances(matrix(c(0.9, 1.1), 2, 1e6), "canberra")
})

test_that("a float binary distance counts past 2^24", {
  skip_on_cran()
  ones <- cuda_array(matrix(1, 1, 2^24 + 2^10), "float")
  expect_identical(c(cuda_dist(ones, ones * 0, "binary")[]), 1)
})

# Pairwise covariances -----------------------------------------------------------------------------

test_that("pairwise covariances neither overflow nor underflow on the way", {
  withr::local_seed(1)
  x <- cbind(c(NA, rnorm(99)), c(rnorm(99), NA))
  of <- function(f, x) f(x, use = "pairwise.complete.obs")
  expect_close(of(cov, cuda_array(x * 2^510))[], of(cov, x) * 2^1020)
  expect_close(of(cov, cuda_array(x * 2^62, "float"))[], of(cov, x) * 2^124, 1e-5)
  expect_close(of(cor, cuda_array(x * 2^-100, "float"))[], of(cor, x), 1e-5)
})

test_that("a huge value without a partner does not change a pairwise correlation", {
  data <- list(x = c(1e200, 1, 2, 3), y = c(NA, 1, 2, 4))
  expect_like_base(data, cor(x, y, use = "pairwise.complete.obs"), tolerance = 1e-14)
})
