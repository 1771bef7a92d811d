# The normal equations of a least-squares problem, which are far quicker than QR for a tall matrix.
#
# A problem is list(x, y, w): two matrices of doubles, and the square roots of the weights or NULL.
# It may also have `rows`, the numbers of the only rows that count. The others have no weight.

weighted <- function(problem, part) {
  if (is.null(problem$w)) part else part * problem$w
}

# The rows that count, weighted.
counted <- function(problem, part) {
  part <- weighted(problem, part)
  if (is.null(problem$rows)) part else part[problem$rows, , drop = FALSE]
}

# x'Wy, as an R matrix.
weighted_sides <- function(problem, y) {
  cuda_collect(crossprod(problem$x, weighted(problem, weighted(problem, y))))
}

# The sums for more columns than this do not fit in a warp's registers.
widest_gram <- 63

# list(gram, sides), which are x'Wx and x'Wy as R matrices.
cross_products <- function(problem) {
  x <- problem$x
  p <- ncol(x)
  if (p <= widest_gram) {
    both <- narrow_gram(x, problem$y, problem$w)
    sides <- if (ncol(problem$y) > 1) weighted_sides(problem, problem$y) else both[-(p + 1), p + 1]
    return(list(gram = both[1:p, 1:p, drop = FALSE], sides = as.matrix(sides)))
  }
  scaled <- weighted(problem, x)
  gram <- crossprod(scaled)
  if (!is.null(problem$w)) {
    cuda_free(scaled)
  }
  list(sides = weighted_sides(problem, problem$y), gram = cuda_collect(gram))
}

# The upper triangle of crossprod(cbind(x, y[, 1]) * w), from one read of `x` and no copy of it.
narrow_gram <- function(x, y, w) {
  side <- ncol(x) + 1
  blocks <- min(ceiling(nrow(x) / 1024), 1024)
  shares <- new_like(x, c(side * (side + 1) / 2, 4 * blocks))
  kernel <- typed_kernel("gram.cu", "weighted_gram", x, ncol(x) %/% 8L + 1L)
  kernel(nrow(x), ncol(x), x, y, w, shares, .grid = blocks, .block = 128L)
  gram <- matrix(0, side, side)
  gram[upper.tri(gram, diag = TRUE)] <- cuda_collect(rowSums(shares))
  cuda_free(shares)
  gram
}

# `growth` is about the square of the condition number of the scaled columns, by which the normal
# equations magnify rounding. Up to the first of these they need no correction, and up to the second
# one is enough.
slight_growth <- 1e3
greatest_growth <- 1e10

# The host would be slower to factor a larger matrix than the device is at QR.
widest_normal <- 2048

# list(r, inverse, growth, solution), where `r` is the Cholesky factor. NULL if only QR will do: a
# number is not finite, a square is out of range, or a column is nearly dependent.
normal_equations <- function(problem, tol) {
  p <- ncol(problem$x)
  if (p == 0 || p >= nrow(problem$x) || p > widest_normal) {
    return(NULL)
  }
  products <- cross_products(problem)
  sizes <- sqrt(diag(products$gram))
  if (!all(is.finite(products$gram), is.finite(products$sides), abs(log10(sizes)) < 75)) {
    return(NULL)
  }
  r <- tryCatch(chol(products$gram / tcrossprod(sizes)), error = function(e) NULL)
  inverse <- if (!is.null(r) && all(diag(r) > 2 * tol)) backsolve(r, diag(p))
  if (is.null(inverse) || !isTRUE(sum(inverse^2) <= greatest_growth)) {
    return(NULL)
  }
  normal <- list(r = r * rep(sizes, each = p), inverse = inverse / sizes, growth = sum(inverse^2))
  c(normal, list(solution = normal_solution(normal, products$sides)))
}

normal_solution <- function(normal, sides) {
  backsolve(normal$r, backsolve(normal$r, sides, transpose = TRUE))
}

residuals_at <- function(problem, coefficients) {
  problem$y - problem$x %*% coefficients
}

# The fit of the residuals is the solution's own error.
corrected_solution <- function(problem, normal) {
  sides <- weighted_sides(problem, residuals_at(problem, normal$solution))
  normal$solution + normal_solution(normal, sides)
}
