# A sweep over the table of elementwise operations, so that a new row is tested by itself.

# The row as a function of those operands that have a derivative, one after another in `p`.
function_of_row <- function(row, operands, flags) {
  names <- names(row$derivatives)
  ends <- cumsum(lengths(operands[names]))
  operands[names] <- Map(ends, operands[names], f = function(end, x) {
    call("[", quote(p), end - length(x) + seq_along(x))
  })
  as.function(c(alist(p = ), call("mixed_up", as.call(c(as.name(row$name), operands, flags)))))
}

# Each flag decides by itself, so all off and all on meet every branch.
flag_settings <- function(row) {
  all <- expand.grid(sapply(row$flags, function(flag) c(FALSE, TRUE), simplify = FALSE))
  rows <- if (is.null(rule_share())) c(1, nrow(all)) else seq_len(nrow(all))
  if (nrow(all) == 0) list(list()) else lapply(rows, function(k) as.list(all[k, , drop = FALSE]))
}

test_that("each row has the first and second derivatives of R's function, with any flags", {
  for (row in Filter(function(row) length(row$derivatives) > 0, operations)) {
    settings <- flag_settings(row)
    for (k in seq_along(settings)) {
      operands <- operands_of(row)
      # The settings share the points, since a Hessian takes a pass for each.
      if (length(settings) > 1) {
        operands <- lapply(operands, function(x) rep_len(x, k)[k])
      }
      if (startsWith(row$name, "q") && isTRUE(settings[[k]]$log.p)) {
        operands$p <- log(operands$p)
      }
      p <- unlist(operands[names(row$derivatives)], use.names = FALSE)
      expect_derivatives(function_of_row(row, operands, settings[[k]]), p, every = 29)
    }
  }
})

test_that("each density has a derivative by each parameter that is not a count", {
  for (row in operations_with("distribution")) {
    wanted <- if (startsWith(row$name, "d")) row$operands[-1] else row$operands[1]
    lacking <- setdiff(wanted, names(row$derivatives))
    expect_identical(lacking, if (row$name == "dbinom") "size" else character(), label = row$name)
  }
})

test_that("operands of any lengths are recycled as the operation recycles them", {
  p <- c(0.3, 0.9, 1.4, 0.6, 2.1, 1.2)
  expect_rules(
    p, p * p[1], p[1:2] / p, dnorm(p, p[1:2], p[3:5]), dnorm(1:7, p[1:2], p[3:5]),
    matrix(p, 2) * p[1:2], p^3, p^2, 2^p, p[integer()] * p[1], log(base = p[3], x = p),
    dgamma(p, scale = p[1], shape = 2), dnbinom(0:5, mu = p, size = p[2]),
    pmax(p, 1), pmin(p, p[6:1], 1.3), ifelse(p > 1, p^2, p[1:2]), ifelse(c(1, 0, 2), 1, p)
  )
})

test_that("a distribution's log has its derivatives far into the tails", {
  for (place in c(identity, cuda_array)) {
    z <- c(10, 49, 51, 1e3, 1e8, 1e150)
    for (side in c(-1, 1)) {
      f <- function(q) sum(pnorm(q, lower.tail = side < 0, log.p = TRUE))
      # The series of the hazard, which at 10 has nine digits.
      excess <- 1 / z - 2 / z^3 + 10 / z^5 - 74 / z^7 + 706 / z^9 - 8162 / z^11 + 110410 / z^13
      slopes <- cuda_collect(cuda_grad(f)(place(side * z)))
      expect_close(slopes, -side * (z + excess), 1e-9)
      curvatures <- diag(cuda_collect(cuda_hessian(f)(place(side * z))))
      expect_close(curvatures, -(z + excess) * excess, 1e-7)
    }
    slope <- function(f, x) cuda_collect(cuda_grad(function(q) sum(f(q)))(place(x)))
    expect_identical(slope(function(q) plogis(q, log.p = TRUE), c(-1e300, 800)), c(1, 0))
    expect_close(slope(function(q) pt(q, 3, log.p = TRUE), -1e60), 3e-60, 1e-11)
    survival <- function(q) pgamma(q, 2, lower.tail = FALSE, log.p = TRUE)
    expect_close(slope(survival, 5e3), -5e3 / 5001, 1e-11)
    expect_close(slope(function(q) dnorm(q, log = TRUE), 1e100), -1e100)
  }
})

test_that("the edges of a support and of a parameter's range give no NaN", {
  for (place in c(identity, cuda_array)) {
    slope <- function(f, x) cuda_collect(cuda_grad(function(p) sum(f(p)))(place(x)))
    expect_equal(slope(function(p) dbinom(1:0, 1, plogis(p), log = TRUE), c(50, -800)), c(0, 0))
    expect_identical(slope(function(p) dpois(0, p, log = TRUE), c(0, 1)), c(-1, -1))
    expect_identical(slope(function(p) c(0, 1)^p + p^0 + (0 * p)^2, c(2, 2)), c(0, 0))
    expect_equal(slope(function(p) pweibull(0, p), c(0.5, 1)), c(0, 0))
    cuts <- function(p) log(diff(pnorm(c(-Inf, 0, Inf), p[1], p[2])))
    expect_equal(slope(cuts, c(0, 1)), c(0, 0))
  }
  expect_derivatives(function(p) sum(log(diff(pnorm(c(-Inf, 0.3, Inf), p[1], p[2])))), c(0.1, 1.2))
})

test_that("a branch that ifelse() does not take adds no NaN", {
  p <- c(-1, 0, 4)
  f <- function(p) sum(ifelse(p > 0, log(sqrt(p)) * p, p^2))
  for (place in c(identity, cuda_array)) {
    found <- suppressWarnings(cuda_collect(list(cuda_grad(f)(place(p)), cuda_hessian(f)(place(p)))))
    expect_equal(found, list(c(-2, 0, (log(4) + 1) / 2), diag(c(2, 2, 1 / 8))))
  }
})

test_that("nor do the rows of a product that are left out", {
  design <- cbind(1, c(2, NA, 5, Inf))
  is_used <- c(TRUE, FALSE, TRUE, FALSE)
  expected <- c(2 * crossprod(design[is_used, ], design[is_used, ] %*% 1:2))
  for (x in list(design, cuda_array(design))) {
    expect_equal(cuda_grad(function(b) sum(ifelse(is_used, x %*% b, 0)^2))(1:2), expected)
    expect_equal(cuda_grad(function(b) sum((x %*% b)[is_used]^2))(1:2), expected)
    expect_equal(cuda_grad(function(b) sum((x[-4, ] %*% b)^2, na.rm = TRUE))(1:2), expected)
    curvature <- cuda_hessian(function(b) sum((x[-4, ] %*% b)^2, na.rm = TRUE))
    expect_equal(curvature(1:2), 2 * crossprod(design[is_used, ]))
    expect_equal(cuda_grad(function(b) sum(colSums((x[-4, ] %*% b)^2, TRUE)))(1:2), expected)
    expect_equal(cuda_grad(function(b) sum(sort(x[-4, ] %*% b)^2))(1:2), expected)
    expect_equal(cuda_grad(function(b) 2 * weighted.mean((x %*% b)^2, is_used))(1:2), expected)
  }
})
