# Jobs that are timed both as plain R and with their step under cuda_jit().

em_step <- function(x, fit) {
  z <- sweep(outer(x, fit$mu, "-"), 2, fit$sigma, "/")
  share <- exp(sweep(-0.5 * z^2, 2, log(fit$weight) - log(fit$sigma), "+"))
  share <- share / rowSums(share)
  size <- colSums(share)
  mu <- colSums(share * x) / size
  sigma <- sqrt(colSums(share * outer(x, mu, "-")^2) / size)
  list(mu = mu, sigma = sigma, weight = size / length(x))
}

em_start <- function() {
  start <- list(mu = seq(-2, 2, length.out = 8), sigma = rep(1, 8), weight = rep(1 / 8, 8))
  lapply(start, cuda_array)
}

mixture_em <- function(step, x, fit) {
  for (k in 1:100) {
    fit <- step(x, fit)
  }
  fit$mu
}

# A Bayesian logistic regression, with a chain in each column.
hmc_step <- function(x, y, q, stride = 0.02, gradient_by = NULL) {
  energy <- function(q, p) {
    eta <- x %*% q
    colSums(log1p(exp(eta)) - y * eta) + colSums(q^2 + p^2) / 2
  }
  gradient <- function(q) crossprod(x, plogis(x %*% q) - y) + q
  if (!is.null(gradient_by)) {
    gradient <- gradient_by(function(q) sum(energy(q, 0)))
  }
  p <- matrix(cuda_rnorm(length(q)), nrow(q))
  before <- energy(q, p)
  proposal <- q
  slope <- gradient(q)
  for (leap in 1:10) {
    p <- p - stride / 2 * slope
    proposal <- proposal + stride * p
    slope <- gradient(proposal)
    p <- p - stride / 2 * slope
  }
  is_accepted <- log(cuda_runif(ncol(q))) < before - energy(proposal, p)
  ifelse(matrix(is_accepted, nrow(q), ncol(q), byrow = TRUE), proposal, q)
}

hmc <- function(step, x, y, chains) {
  q <- cuda_zeros(c(ncol(x), chains))
  for (k in 1:100) {
    q <- step(x, y, q)
  }
  q
}

kmeans_step <- function(x, centres) {
  nearest <- max.col(sweep(2 * tcrossprod(x, centres), 2, rowSums(centres^2)), "first")
  rowsum(x, nearest) / tabulate(nearest, nrow(centres))
}
