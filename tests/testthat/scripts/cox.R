# Cox's partial likelihood by Newton's method, and a Weibull fit of the same times.
n <- 2000
x <- cbind(age = rnorm(n), treated = rbinom(n, 1, 0.5))
death <- rweibull(n, 1.3, exp(-drop(x %*% c(0.4, -0.6)) / 1.3))
time <- cuda_array(pmin(death, 2))
died <- cuda_array(death < 2)
x <- cuda_array(x)

latest_first <- order(time, decreasing = TRUE)
z <- x[latest_first, ]
event <- died[latest_first]
beta <- c(0, 0)
for (step in 1:5) {
  risk <- exp(drop(z %*% beta))
  means <- apply(z * risk, 2, cumsum) / cumsum(risk)
  hazard <- rev(cumsum(rev(event / cumsum(risk))))
  information <- crossprod(z, z * risk * hazard) - crossprod(means[event, ])
  beta <- beta + solve(information, colSums((z - means)[event, ]))
}
weibull <- optim(c(0, 0, 0, 0), function(p) {
  scale <- exp(p[2] + drop(x %*% p[3:4]))
  -sum(ifelse(
    died, dweibull(time, exp(p[1]), scale, log = TRUE),
    pweibull(time, exp(p[1]), scale, lower.tail = FALSE, log.p = TRUE)
  ))
}, control = list(maxit = 100))
list(beta, sqrt(diag(solve(information))), weibull$par)
