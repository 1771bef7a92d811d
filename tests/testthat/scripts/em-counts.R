# Zero-inflated Poisson counts, by EM, and the fit of their frequencies.
n <- 3000
y <- rpois(n, 2.5) * (runif(n) > 0.3)
y <- cuda_array(y)

inflation <- 0.5
rate <- mean(y)
repeat {
  is_extra <- ifelse(y == 0, inflation / (inflation + (1 - inflation) * dpois(0, rate)), 0)
  inflation <- mean(is_extra)
  previous <- rate
  rate <- weighted.mean(y, 1 - is_extra)
  if (abs(rate - previous) < 1e-7) break
}
observed <- table(cut(y, c(-1, 0, 1, 2, 4, Inf)))
expected <- n * diff(c(0, inflation + (1 - inflation) * ppois(c(0, 1, 2, 4, Inf), rate)))
list(inflation, rate, observed, sum((observed - expected)^2 / expected))
