# A logistic regression, with its standard errors, calibration and area under the curve.
n <- 2000
x <- cbind(intercept = 1, matrix(rnorm(n * 3), n, dimnames = list(NULL, c("u", "v", "w"))))
y <- rbinom(n, 1, plogis(drop(x %*% c(-0.5, 1, 0, 0.5))))
x <- cuda_array(x)
y <- cuda_array(y)

fit <- glm.fit(x, y, family = binomial())
p <- fit$fitted.values
errors <- sqrt(diag(solve(crossprod(x * sqrt(fit$weights)))))
decile <- cut(p, quantile(p, 0:10 / 10), include.lowest = TRUE, labels = FALSE)
area <- (mean(rank(p)[y == 1]) - (sum(y) + 1) / 2) / sum(y == 0)
list(coef(fit), errors, fit$iter, tapply(y - p, decile, sum), area, table(y, p > 0.5))
