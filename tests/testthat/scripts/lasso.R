# The lasso by coordinate descent, down a path of penalties.
n <- 2000
x <- matrix(rnorm(n * 6), n)
y <- drop(x %*% c(2, 0, -1, 0, 0, 0.5)) + rnorm(n)
x <- cuda_array(x)
y <- cuda_array(y)

x <- scale(x)
residual <- y - mean(y)
soft <- function(z, penalty) sign(z) * max(abs(z) - penalty, 0)
beta <- numeric(ncol(x))
largest <- max(abs(crossprod(x, residual))) / n
path <- NULL
for (penalty in largest * c(0.5, 0.1, 0.01)) {
  for (pass in 1:5) {
    for (j in seq_len(ncol(x))) {
      updated <- soft(beta[j] + sum(x[, j] * residual) / (n - 1), penalty)
      residual <- residual - x[, j] * (updated - beta[j])
      beta[j] <- updated
    }
  }
  path <- cbind(path, beta)
}
list(path, mean(residual^2))
