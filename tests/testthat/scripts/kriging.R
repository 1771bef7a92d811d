# Ordinary kriging with a Matern covariance, whose range is fitted by maximum likelihood.
n <- 100
sites <- matrix(runif(2 * n), n)
z <- sin(5 * sites[, 1]) + cos(3 * sites[, 2]) + rnorm(n, sd = 0.1)
grid <- as.matrix(expand.grid(1:6 / 7, 1:6 / 7))
sites <- cuda_array(sites)
z <- cuda_array(z)

matern <- function(distance, range, smoothness = 1.3) {
  scaled <- sqrt(2 * smoothness) * distance / range
  ifelse(distance == 0, 1, scaled^smoothness * besselK(scaled, smoothness) /
           (2^(smoothness - 1) * gamma(smoothness)))
}
distances <- as.matrix(dist(sites))
deviance <- function(range) {
  root <- chol(matern(distances, range) + diag(0.01, n))
  sum(backsolve(root, z - mean(z), transpose = TRUE)^2) + 2 * sum(log(diag(root)))
}
best <- optimize(deviance, c(0.1, 3), tol = 1e-3)$minimum
across <- sqrt(outer(sites[, 1], grid[, 1], "-")^2 + outer(sites[, 2], grid[, 2], "-")^2)
system <- rbind(cbind(matern(distances, best) + diag(0.01, n), 1), c(rep(1, n), 0))
weights <- solve(system, rbind(matern(across, best), 1))
semivariance <- tapply(outer(z, z, "-")^2 / 2, findInterval(distances, 0:4 / 5), mean)
list(best, drop(crossprod(weights[1:n, ], z)), semivariance)
