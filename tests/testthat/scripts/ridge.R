# Ridge regression, with the penalty chosen by cross-validation.
n <- 2000
x <- matrix(rnorm(n * 8), n) + rnorm(n)
y <- rowSums(x[, 1:3]) + rnorm(n, sd = 3)
fold <- sample(rep_len(1:4, n))
x <- cuda_array(x)
y <- cuda_array(y)
fold <- cuda_array(fold)

ridge <- function(x, y, penalty) solve(crossprod(x) + diag(penalty, ncol(x)), crossprod(x, y))
penalties <- 10^(0:3)
errors <- sapply(penalties, function(penalty) {
  mean(sapply(1:4, function(k) {
    held_out <- fold %in% k
    beta <- ridge(x[!held_out, ], y[!held_out], penalty)
    mean((y[held_out] - x[held_out, ] %*% beta)^2)
  }))
})
list(errors, ridge(x, y, penalties[which.min(errors)]), rcond(crossprod(x)))
