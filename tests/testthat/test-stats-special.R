# On every combination of the values in `...`. `floor` is as for expect_close().
expect_like_special <- function(what, flags, ..., floor = 1e-290) {
  grid <- expand.grid(...)
  expected <- suppressWarnings(do.call(r_function(what), c(grid, flags)))
  actual <- without_download(do.call(what, c(lapply(grid, cuda_array), flags)))[]
  expect_close(actual, expected, 1e-11, floor, inputs = cbind(what, grid))
}

# Values that base R gets wrong or gives up on are from mpmath, with 600 digits.
expect_true_values <- function(name, first, second, expected, ...) {
  expect_close(do.call(name, list(cuda_array(first), second, ...))[], expected, 1e-11)
}

gaps <- c(NA, NaN)

test_that("Bessel functions are R's, on both sides of each change of method", {
  x <- c(gaps, -Inf, -1, 0, 1e-5, 0.01, 0.7, 1.99, 2, 2.01, 3.3, 9, 30, 35.4, 49.9, 50.1, 200, 700)
  nu <- c(0, 1e-12, 0.3, 0.4999999, 0.5, 0.5000001, 1, 1.5, 2.5, 2.7, 12, 20.2, 35.4)
  for (scaled in c(FALSE, TRUE)) {
    for (name in c("besselK", "besselI")) {
      flag <- list(expon.scaled = scaled)
      expect_like_special(name, flag, x = c(x, Inf), nu = c(gaps, nu, -nu))
      expect_like_special(name, flag, x = c(1, 2.5, 30, 600), nu = c(49.5, 49.9, 50, -50.3, 120))
      expect_like_special(name, flag, x = c(300, 650), nu = c(400.25, 700))
      expect_like_special(name, flag, x = c(1e-200, 1e-30), nu = c(0, 0.2, -0.5, 0.8))
    }
  }
  expect_like_special("besselK", list(), x = c(1e-10, 1e3), nu = c(0, 0.3, 0.5, 3, 60))
  expect_like_special("besselK", list(), x = 1e-320, nu = c(0, 0.3, 0.5))
  scaled <- list(expon.scaled = TRUE)
  expect_like_special("besselK", scaled, x = 10^c(3, 5, 17, 19, 300), nu = c(0, 1.3, 2.5, 49, 90))
  expect_like_special("besselI", scaled, x = c(1e3, 9e3), nu = c(0, -1.3, 49, 800))
})

test_that("Bessel functions have values where base R loses digits, gives up or crashes", {
  x <- c(800, 1000)
  expect_true_values("besselK", x, c(1000, 1500), c(2.1873066580240859e-103, 7.1316631382138965e-7))
  expect_true_values(
    "besselI", c(1000, 710, 2, 1e-200), c(1500, 0.25, 150, 1),
    c(388.89959418735878, 3.3451872161780876e+306, 1.7619056523457755e-263, 5e-201)
  )
  expect_true_values(
    "besselI", c(9e4, 2e5, 1e8), c(-1.3, 0, 300.5),
    c(0.0013297969628607494, 8.9206261561673994e-4, 3.9876219861745306e-5),
    expon.scaled = TRUE
  )
  expect_true_values("besselK", 1e-320, c(1, 3, 60), rep(Inf, 3))
  expect_true_values("besselK", c(1, 1, 1, Inf), c(1e300, Inf, -Inf, Inf), c(Inf, Inf, Inf, NaN))
  expect_true_values("besselI", c(1, 1, 1, Inf), c(1e300, Inf, -Inf, Inf), c(0, 0, NaN, NaN))
})

test_that("beta() and lbeta() are R's", {
  values <- c(gaps, -Inf, -1, 0, 1e-200, 1e-5, 0.5, 1, 3, 11.9, 12, 80.5, 500, 1e6, 1e300, Inf)
  expect_like_special("beta", list(), a = values, b = values)
  expect_like_special("lbeta", list(), a = c(values, 1e-320), b = values, floor = 1e-3)
})

test_that("choose() and lchoose() are R's, for any sign and with fractions", {
  n <- c(gaps, -300, -40.3, -5, -1, -0.5, 0, 0.05, 0.5, 1, 7, 7.25, 29.5, 30, 59, 61.7, 1e3, 1e6)
  k <- c(gaps, -Inf, -1, -0.5, 0, 0.6, 1.5, 2.5, 7, 8, 29, 30, 31, 62, 63, 500, 999)
  expect_like_special("choose", list(), n = c(n, 1e15, 1e300, 0.1 * 3 * 10), k = k)
  expect_like_special("lchoose", list(), n = c(n, 1e15, 1e300, 1e-200), k = k, floor = 0.1)
  for (name in c("choose", "lchoose")) {
    expect_like_special(name, list(), n = c(-2, 0.5, 3, Inf), k = c(0, 1, Inf))
    expect_like_special(name, list(), n = 1e300, k = 1e300)
  }
  # Base R has NaN for an infinite `n`, and loses digits to lgamma() at a large `k`.
  expect_true_values("choose", c(-Inf, 0.5), c(41, 1e9), c(-Inf, -8.9206205841090883e-15))
  expect_true_values("choose", c(Inf, 1e-3), c(40, 999), c(Inf, 9.9353718252970578e-7))
  expect_true_values("lchoose", c(Inf, -1.25), c(2, 1e12), c(Inf, 7.0060271154041065))
})

test_that("choose() gives Pascal's triangle exactly, as far as doubles hold it", {
  # Base R is a few units out from choose(54, 27) on.
  row <- c(1, numeric(200))
  triangle <- vapply(1:200, function(n) row <<- row + c(0, row[-201]), row)
  is_held <- triangle < 2^53
  expect_identical(choose(cuda_array(col(triangle)), 0:200)[][is_held], triangle[is_held])
  expect_identical(choose(-3, cuda_array(0:100))[], (-1)^(0:100) * (1:101) * (2:102) / 2)
})

test_that("psigamma() is R's, and goes on where that loses digits or gives NaN", {
  x <- c(gaps, 1e-2, 0.5, 1, 3.7, 14, 15.5, 90, 120, 700, Inf)
  expect_like_special("psigamma", list(), x = x, deriv = c(gaps, -1, -0.4, 1:3, 2.5, 20, 100, 101))
  expect_like_special("psigamma", list(), x = c(-Inf, -20.3, -2.6, -1, -0.1, 0, 1e40), deriv = 0:5)
  expect_true_values(
    "psigamma", c(-2.5, -2.5, -0.25, 1e-200), c(4, 6, 11, 2),
    c(-0.067995999506731363, -0.1383581075500352, 669694035822509.25, -Inf)
  )
})

test_that("atan2() is R's in each quadrant, and on their edges", {
  values <- c(special_doubles, 1e-300, -1e300)
  expect_like_special("atan2", list(), y = values, x = values)
})

test_that("factorials stay on the device", {
  data <- list(i = c(a = 0L, b = 5L, c = 22L, d = NA), x = c(-1, -0.5, 2.5, 170, 171, Inf))
  expect_like_base(data, factorial(i))
  expect_like_base(data, factorial(x), lfactorial(x), lfactorial(i), tolerance = 1e-12)
})

test_that("they take any numbers, recycle, and keep R's attributes", {
  data <- list(m = labelled_matrix(2, 3) + 1, v = c(a = 2, b = 3), i = 3:1, none = numeric())
  expect_like_base(
    data, beta(v, m), beta(m, 1:4), beta(2, v), beta(i, TRUE), beta(none, m), besselK(v, 1:2, 1),
    psigamma(v),
    tolerance = 1e-13
  )
  single <- besselK(cuda_array(c(0.5, 4), "float"), 1.3)
  expect_identical(cuda_type(single), "float")
  expect_equal(single[], besselK(c(0.5, 4), 1.3), tolerance = 1e-7)
  expect_like_base(list(z = 2i, x = 1), atan2(z, x), on_host = TRUE)
  expect_refused(besselK(cuda_array(1), 1, NA), "`expon.scaled`")
  expect_refused(beta(cuda_array(1), "a"), "non-numeric")
})

special_code <- "
  #include <cudar/random.h>
  #include <cudar/special.h>
  #include <cudar/stats.h>
  using namespace cudar;
  __global__ void special(double a, double b, double *y) {
    y[0] = besselI(a, b), y[1] = besselK(a, b, true), y[2] = beta(a, b), y[3] = lbeta(a, b);
    y[4] = choose(a, b), y[5] = lchoose(a, b);
  }"

test_that("a kernel can include them", {
  expected <- c(
    besselI(7.5, 3), besselK(7.5, 3, TRUE), beta(7.5, 3), lbeta(7.5, 3), choose(7.5, 3),
    lchoose(7.5, 3)
  )
  expect_close(cuda_kernel(special_code)(7.5, 3, numeric(6), .grid = 1, .block = 1), expected)
  skip_without_library("NVRTC")
  image <- cuda_compile(special_code, arch = "sm_80", output = "ptx")
  expect_identical(trimws(attr(image, "log")), "")
})
