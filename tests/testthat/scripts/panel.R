# A weighted regression within firms, with errors that are clustered by firm.
n <- 2400
firm <- sample(1000 + 7 * 1:60, n, replace = TRUE)
x <- cbind(price = rnorm(n) + firm / 300, size = rnorm(n))
y <- drop(x %*% c(-1, 0.5)) + sin(firm) + rnorm(n)
y[sample(n, 40)] <- NA
w <- cuda_array(runif(n, 0.5, 2))
firm <- cuda_array(firm)
x <- cuda_array(x)
y <- cuda_array(y)

is_complete <- complete.cases(x, y)
firm <- firm[is_complete]
w <- w[is_complete]
within <- function(v) v - ave(v * w, firm) / ave(w, firm)
x <- cbind(price = within(x[is_complete, 1]), size = within(x[is_complete, 2]))
fit <- lm.wfit(x, within(y[is_complete]), w)
bread <- solve(crossprod(x, x * w))
meat <- crossprod(rowsum(x * w * fit$residuals, firm))
list(
  coef(fit), sqrt(diag(bread %*% meat %*% bread)), length(unique(firm)), anyDuplicated(firm),
  range(table(firm)), max(ave(w, firm, FUN = cumsum))
)
