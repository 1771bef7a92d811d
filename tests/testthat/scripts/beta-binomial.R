# Empirical Bayes for many proportions: a beta prior under nlminb(), and then intervals.
n <- 2000
trials <- rpois(n, 30) + 1
hits <- rbinom(n, trials, rbeta(n, 4, 12))
trials <- cuda_array(trials)
hits <- cuda_array(hits)

loss <- function(p) {
  -sum(lchoose(trials, hits) + lbeta(hits + p[1], trials - hits + p[2]) - lbeta(p[1], p[2]))
}
prior <- nlminb(c(1, 1), loss, lower = 0.01)
shapes <- round(prior$par, 2)
a <- hits + shapes[1]
b <- trials - hits + shapes[2]
width <- qbeta(0.975, a, b) - qbeta(0.025, a, b)
exact <- pbinom(hits - 1, trials, 0.25, lower.tail = FALSE)
list(prior$objective, shapes, range(width), sum(pbeta(0.25, a, b) < 0.05), min(exact))
