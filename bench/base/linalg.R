# The same numbers as bench/linalg.R makes.
noise <- function(rows, columns) {
  prime <- 67108859
  reduced <- function(x) x - floor(x / prime) * prime
  i <- as.double(seq_len(rows * columns))
  matrix(reduced(reduced(reduced(i)^2 + 40503 * i)^2 + i) / prime - 0.5, rows)
}

magnitude <- function(x) sum(abs(x))
x <- noise(4096, 4096)
y <- x * x
definite <- crossprod(x) / 4096 + diag(4096)
measure("%*%, 4096 x 4096", x %*% y, magnitude)
measure("crossprod, 4096 x 4096", crossprod(x), magnitude)
measure("chol, 4096 x 4096", chol(definite), magnitude)
measure("eigen, 4096 x 4096", eigen(definite, TRUE)$values, max)
measure("solve(tol = 0), 4096 x 4096", solve(x, x[, 1] + 1, tol = 0), magnitude)
measure("svd, 4096 x 4096", svd(x)$d, magnitude)
