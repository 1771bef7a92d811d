# The values of every d, p and q function. One kernel of a user's has them all, with their flags as
# arguments, since a kernel for each would take minutes to compile.

rows <- operations_with("distribution")
names(rows) <- sub(".*::", "", vapply(rows, `[[`, "", "device"))

all_functions_code <- local({
  calls <- vapply(names(rows), function(name) {
    operands <- c("x[i]", "a[i]", "b[i]")[seq_along(rows[[name]]$operands)]
    flags <- utils::tail(c("lower", "log"), length(rows[[name]]$flags))
    sprintf("cudar::%s(%s)", name, toString(c(operands, flags)))
  }, "")
  c(
    "#include <cudar/stats.h>",
    "__global__ void values(int n, int which, bool lower, bool log, const double *x,",
    "                       const double *a, const double *b, double *y) {",
    "  int i = blockIdx.x * blockDim.x + threadIdx.x;",
    sprintf("  if (i < n && which == %d) y[i] = %s;", seq_along(calls), calls),
    "}"
  )
})
all_functions <- cuda_kernel(all_functions_code)

ours <- function(name, x, a, b = 0, lower = TRUE, log = FALSE) {
  at <- data.frame(x, a, b)
  n <- nrow(at)
  all_functions(n, match(name, names(rows)), lower, log, at$x, at$a, at$b, numeric(n), .n = n)
}

theirs <- function(name, x, a, b = 0, lower = TRUE, log = FALSE) {
  row <- rows[[name]]
  given <- c(list(x, a, b)[seq_along(row$operands)], utils::tail(c(lower, log), length(row$flags)))
  suppressWarnings(do.call(r_function(row$name), stats::setNames(given, names(row$arguments))))
}

for_each_flag <- function(f) {
  Map(f, lower = c(TRUE, FALSE, TRUE, FALSE), log = c(FALSE, FALSE, TRUE, TRUE))
}

is_of_counts <- function(name) {
  grepl("pois|binom|geom", name)
}

# A log-density passes through 0, so there its error is absolute.
expect_stats_values <- function(name, at, lower, log, floor = 1e-290) {
  floor <- if (log && startsWith(name, "d")) 1 else floor
  tolerance <- if (startsWith(name, "q") && is_of_counts(name)) 0 else 1e-11
  expect_close(
    ours(name, at$x, at$a, at$b, lower, log), theirs(name, at$x, at$a, at$b, lower, log),
    tolerance, floor, data.frame(name, at, lower, log)
  )
}

log_uniform <- function(n, range) {
  exp(runif(n, log(range[1]), log(range[2])))
}

# Parameters within `range`, and points `x` whose tail on either side has the log `log_p`.
random_points <- function(family, range, least_log_p = -690, n = 400) {
  withr::local_seed(1)
  a <- switch(family,
    binom = ceiling(log_uniform(n, range)), geom = log_uniform(n, c(1e-6, 1)),
    norm = , lnorm = , logis = , cauchy = , unif = 0, log_uniform(n, range)
  )
  b <- if (family %in% c("binom", "nbinom")) runif(n, 0.001) else log_uniform(n, range)
  log_p <- -log_uniform(n, c(0.1, -least_log_p))
  point <- function(lower) ours(paste0("q", family), log_p, a, b, lower, log = TRUE)
  at <- data.frame(x = ifelse(runif(n) < 0.5, point(TRUE), point(FALSE)), a, b, log_p)
  at <- at[abs(at$x) < 1e150 & (abs(at$x) > 1e-150 | is_of_counts(family)), ]
  expect_gt(nrow(at), n / 4)
  at
}

families <- unique(substring(names(rows), 2))
count_families <- families[is_of_counts(families)]

test_that("densities and probabilities are stats', far into both tails", {
  for (family in families) {
    at <- random_points(family, c(0.01, 2000), least_log_p = -300)
    # Beyond this stats' df() loses its last digits.
    at <- at[family != "f" | at$x < 1e50, ]
    for_each_flag(function(lower, log) {
      expect_stats_values(paste0("d", family), at, lower, log)
      expect_stats_values(paste0("p", family), at, lower, log)
    })
  }
})

# The other families of stats lose digits at such parameters, as do these from 1e16 to 1e40.
# A later test has some true values.
test_that("the gamma's and t's tails are stats' at tiny and huge parameters", {
  for (family in c("gamma_scale", "chisq", "pois", "t")) {
    at <- rbind(
      random_points(family, c(1e-10, 1e15), least_log_p = -1e6)[c("x", "a")],
      expand.grid(x = c(1e-100, 1e-5, 0.9, 3, 200, 1e60), a = 10^c(-280, -100, -15, 40, 100, 280))
    )
    at$b <- 1
    for_each_flag(function(lower, log) expect_stats_values(paste0("p", family), at, lower, log))
  }
})

test_that("continuous quantiles are stats'", {
  for (family in setdiff(families, count_families)) {
    # Farther out qf() and qgamma() lose digits, as qt() does below 1 degree of freedom.
    is_weak <- grepl("^f|gamma|chisq", family)
    at <- random_points(family, c(1, 1000), least_log_p = if (is_weak) -4 else -200)
    for_each_flag(function(lower, log) {
      at$x <- if (log) at$log_p else exp(at$log_p)
      expect_stats_values(paste0("q", family), at, lower, log)
    })
  }
})

test_that("quantiles invert the probabilities, at any parameters and past any underflow", {
  withr::local_seed(1)
  for (family in c("chisq", "beta", "f", "t")) {
    for (range in list(c(0.01, 1000), c(1e-10, 1e15), c(1e-300, 1e300))) {
      a <- log_uniform(1000, range)
      b <- log_uniform(1000, range)
      log_p <- -c(log_uniform(700, c(0.01, 700)), log_uniform(300, c(1e-200, 1e200)))
      for (lower in c(TRUE, FALSE)) {
        q <- ours(paste0("q", family), log_p, a, b, lower, log = TRUE)
        # Between these ends, which allow for a quantile that overflows or underflows.
        below <- pmin(q * (1 - sign(q) * 1e-11) - 1e-300, 1e306)
        above <- pmax(q * (1 + sign(q) * 1e-11) + 1e-300, -1e306)
        ends <- lapply(list(below, above), ours, name = paste0("p", family), a, b, lower, TRUE)
        is_between <- do.call(pmin, ends) <= log_p * (1 - 1e-13) &
          do.call(pmax, ends) >= log_p * (1 + 1e-13)
        expect_true(all(is_between), label = paste(family, range[2], lower))
      }
    }
  }
})

test_that("discrete quantiles are exactly stats', at the probabilities of counts too", {
  for (family in count_families) {
    at <- random_points(family, c(0.1, 1e5), least_log_p = -100)
    p <- paste0("p", family)
    q <- paste0("q", family)
    for_each_flag(function(lower, log) {
      expect_stats_values(q, transform(at, x = if (log) log_p else exp(log_p)), lower, log)
      # Beside 1, and far out in the geometric, stats' own round trip hangs on the last bit.
      comes_back <- function(factor) {
        theirs(q, factor * theirs(p, at$x, at$a, at$b, lower, log), at$a, at$b, lower, log) == at$x
      }
      nudge <- if (family == "geom") 3e-15 else 0
      is_sound <- comes_back(1 - nudge) & comes_back(1 + nudge) &
        (log | theirs(p, at$x, at$a, at$b, lower) < 1 - 1e-9)
      at <- at[is_sound %in% TRUE, ]
      expect_gt(nrow(at), 50)
      for (f in list(theirs, ours)) {
        expect_identical(ours(q, f(p, at$x, at$a, at$b, lower, log), at$a, at$b, lower, log), at$x)
      }
    })
  }
  huge <- data.frame(x = c(1e-300, 0.01, 0.6), a = rep(c(1e9, 1e12), each = 3), b = 0)
  expect_stats_values("qpois", huge, lower = FALSE, log = FALSE)
  expect_identical(ours("qbinom", c(-1e200, -1e-300), 1e40, 1e-250, log = TRUE), c(0, 1))
})

# Where stats gives NaN for a limit that exists, or its versions differ.
is_unsound_in_stats <- function(name, x, a, b) {
  switch(name,
    pgamma = , pgamma_scale = , pchisq = , dbinom = , dnbinom = , qnbinom = a == Inf,
    df = x == Inf, dnbinom_mu = a == 0 & b == 0, qnbinom_mu = b == Inf,
    pbeta = (x <= 0 | x >= 1) & (a * b) %in% c(0, Inf, NaN), qbeta = a == 0 & b == 0,
    FALSE
  )
}

test_that("ends, and invalid and degenerate parameters, give what they give in stats", {
  values <- c(NaN, -Inf, -1, 0, 0.3, 0.5, 1, 2, 2.5, 7, Inf)
  grid <- expand.grid(x = c(values, -log(2)), a = values, b = values)
  for (name in names(rows)) {
    at <- grid[!is_unsound_in_stats(name, grid$x, grid$a, grid$b) %in% TRUE, ]
    # A quantile that should be 0 has the rounding error of log(2).
    floor <- if (startsWith(name, "q")) 0.01 else 1e-290
    for_each_flag(function(lower, log) expect_stats_values(name, at, lower, log, floor))
  }
})

test_that("where stats has NaN for a limit, the limit is given", {
  expect_identical(ours("pchisq", 0.5, Inf), 0)
  expect_identical(ours("df", Inf, 1, 3), 0)
  expect_identical(ours("dnbinom_mu", 0:1, 0, 0), c(1, 0))
  expect_identical(ours("dnbinom", 0, Inf, c(0.5, 1)), c(0, 1))
  expect_identical(ours("pbeta", c(-1, 2), c(0, Inf), 1), c(0, 1))
})

test_that("where stats loses digits or underflows, the values are true", {
  expect_log <- function(name, x, a, b, expected) {
    expect_close(ours(name, x, a, b, log = TRUE), expected, 1e-12)
  }
  # From 400-digit arithmetic.
  expect_log("pbeta", 0.3 - 1e-7, 3e14, 7e14, -26.68007905797058)
  expect_log("pbeta", 0.3 + 1e-8, 3e14, 7e14, -0.2811388316158454)
  expect_log("pbeta", 0.5, 1e-300, 1e-200, -1.0e-100)
  expect_log("pbeta", 1e-299, 0.1, 1e300, -5.547987256909749e-7)
  expect_log("pbinom", 3e14 - 1e8, 1e15, 0.3, -26.68007729301836)
  expect_log("dbinom", 5e14, 1e15, 0.5 - 1e-7, -37.4951795512507)
  expect_log("dbeta", 0.3 - 1e-7, 3e14 + 0.5, 7e14, -6.678753277419932)
  expect_log("dnbinom_mu", 30, 1e12, 1e4, -9798.34797548911)
  expect_log("pnbinom_mu", 1e12 - 1e7, 1e13, 1e12, -48.63928736974113)
  expect_log("pf", 1e-300, 1e-10, 1e12, -3.569586551719274e-8)
  expect_log("df", 1 + 1e-5, 1e12, 1e13, -10.22477409493606)
  expect_log("dpois", 1e12 + 3e6, 1e12 + 0.1, 0, -19.23444579124678)
  # From closed forms.
  expect_log("dcauchy", 1e200, 0, 1, -log(pi) - 400 * log(10))
  expect_log("dweibull", 1e-100, 9, 1, log(9) - 800 * log(10))
  expect_log("pweibull", 1e-100, 9, 1, -900 * log(10))
  expect_log("qweibull", -900 * log(10), 9, 1, 1e-100)
  expect_log("qf", -600, 2, 2, exp(-600))
  expect_log("pt", -1e300, 2, 0, -log(2) - 600 * log(10))
  expect_close(ours("qchisq", 1e-14, 2, lower = FALSE), 28 * log(10))
})

test_that("every function ends on the oddest numbers, and has an answer from 1e-300 to 1e300", {
  odd <- c(5e-324, 1e-300, 1e-17, 1 - 2^-53, 2^53, 1e154, 1e300, .Machine$double.xmax)
  at <- expand.grid(x = odd, a = odd, b = odd)
  is_in_range <- do.call(pmin, at) >= 1e-300 & do.call(pmax, at) <= 1e300
  for (name in names(rows)) {
    is_valid <- !is.nan(theirs(sub(".", "p", name), -1, at$a, at$b)) & at$a != at$b
    y <- ours(name, if (startsWith(name, "q")) -at$x else at$x, at$a, at$b, log = TRUE)
    expect_false(anyNA(y[is_valid & is_in_range]), label = name)
  }
})

test_that("NVRTC takes them all without a warning", {
  skip_without_library("NVRTC")
  image <- cuda_compile(all_functions_code, arch = "sm_80", output = "ptx")
  expect_identical(trimws(attr(image, "log")), "")
})
