# Negative binomial regression under optim(), started from a Poisson fit.
n <- 2000
x <- cbind(intercept = 1, dose = runif(n))
y <- rnbinom(n, mu = exp(drop(x %*% c(1, 0.8))), size = 3)
x <- cuda_array(x)
y <- cuda_array(y)

start <- glm.fit(x, y, family = poisson())
loss <- function(p) -sum(dnbinom(y, mu = exp(x %*% p[1:2]), size = exp(p[3]), log = TRUE))
fit <- optim(c(coef(start), 0), loss, method = "BFGS")
mu <- exp(drop(x %*% fit$par[1:2]))
covered <- y <= qnbinom(0.9, mu = mu, size = exp(fit$par[3]))
list(start$deviance, start$aic, fit$par, fit$value, mean(covered))
