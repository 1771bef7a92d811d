# A mixture of multivariate normals, by EM.
n <- 2000
x <- matrix(rnorm(n * 2), n) + 3 * (runif(n) < 0.3)
x <- cuda_array(x)

share <- cbind(x[, 1] < 1, x[, 1] >= 1) * 1
for (step in 1:8) {
  parts <- lapply(1:2, function(k) cov.wt(x, share[, k] / sum(share[, k]), method = "ML"))
  joint <- sapply(1:2, function(k) {
    distance <- mahalanobis(x, parts[[k]]$center, parts[[k]]$cov)
    log(mean(share[, k])) - (distance + log(det(2 * pi * parts[[k]]$cov))) / 2
  })
  top <- apply(joint, 1, max)
  each <- top + log(rowSums(exp(joint - top)))
  share <- exp(joint - each)
}
list(sum(each), parts[[2]]$center, cov2cor(parts[[1]]$cov), table(apply(share, 1, which.max)))
