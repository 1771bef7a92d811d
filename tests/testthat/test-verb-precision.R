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

# Rounding -----------------------------------------------------------------------------------------

# Base R's last digits come from its own powers of ten, which other platforms may compute otherwise.
skip_unless_rounding_known <- function() {
  skip_if(round(1.5e23, -23) != 0x1.52d02c7e14af6p77, "needs the powers of ten of R on x86-64")
}

# Numbers of every size, half of them ties at their last place but one.
rounding_cases <- function(n, exponents) {
  exponent <- sample(exponents, n, TRUE)
  places <- sample(0:12, n, TRUE)
  lead <- runif(n, 1, 10)
  lead <- ifelse(runif(n) < 0.5, lead, (floor(lead * 10^places) + 0.5) / 10^places)
  list(x = lead * 10^exponent * sample(c(-1, 1), n, TRUE), exponent = exponent, places = places)
}

test_that("round() is base R's at every size and number of digits", {
  skip_unless_rounding_known()
  withr::local_seed(1)
  cases <- rounding_cases(2e4, -324:308)
  x <- c(cases$x, 1.5e23, .Machine$double.xmax)
  at_tie <- c(cases$places - cases$exponent, -23, -306)
  for (digits in list(at_tie, at_tie + sample(-3:6, length(x), TRUE), sample(-330:330))) {
    digits <- rep_len(digits, length(x))
    expect_close(round(cuda_array(x), digits)[], round(x, digits), 0, inputs = cbind(x, digits))
  }
})

test_that("signif() is base R's at every size and number of digits", {
  skip_unless_rounding_known()
  withr::local_seed(1)
  # From 9e307 up, versions of R differ.
  cases <- rounding_cases(2e4, c(-324:306, rep(c(-309:-306, 305:306), 20)))
  x <- cases$x
  for (digits in list(cases$places + 1, sample(c(-330, -1:23, 330), length(x), TRUE))) {
    expect_close(signif(cuda_array(x), digits)[], signif(x, digits), 0, inputs = cbind(x, digits))
  }
})

test_that("signif() rounds the largest numbers without overflowing", {
  top <- .Machine$double.xmax
  expect_close(signif(cuda_array(rep(top, 22)), 1:22)[], signif(top, 1:22), 1e-15)
  expect_close(signif(cuda_array(c(-top, 1.26e308)), 3:2)[], c(-1.79e308, 1.3e308), 1e-15)
})

test_that("NVRTC compiles these kernels without a warning", {
  skip_without_library("NVRTC")
  folder <- system.file("kernels", package = "cudar")
  code <- "
    #include <distance.cu>
    #include <pairwise.cu>
    #include <ops/special.h>
    __global__ void rounds(double *x) {
      x[0] = cudar::special::round(x[0], x[1]) + cudar::special::signif(x[0], x[1]);
    }"
  names <- c(
    sprintf("distances<%s, %d>", real_types, rep(0:5, each = 2)),
    sprintf("pairwise_covariance<%s>", real_types)
  )
  image <- cuda_compile(code, arch = "sm_90", include = folder, name = names)
  expect_identical(attr(image, "log"), "")
})
