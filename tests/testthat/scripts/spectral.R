# Two rings, told apart by spectral clustering, and their silhouette.
n <- 120
ring <- rep(1:2, each = n / 2)
angle <- runif(n, 0, 2 * pi)
x <- cbind(cos(angle), sin(angle)) * (3 * ring - 2) + rnorm(2 * n, sd = 0.05)
x <- cuda_array(x)

distances <- as.matrix(dist(x))
affinity <- exp(-distances^2)
diag(affinity) <- 0
root <- sqrt(rowSums(affinity))
second <- eigen(affinity / outer(root, root), symmetric = TRUE)$vectors[, 2]
cluster <- 1 + (sign(second) == sign(second[1]))
is_same <- outer(cluster, cluster, "==")
inside <- rowSums(distances * is_same) / (rowSums(is_same) - 1)
outside <- rowSums(distances * !is_same) / rowSums(!is_same)
fifth_nearest <- apply(distances, 2, sort)[6, ]
list(
  table(cluster, ring), mean((outside - inside) / pmax(inside, outside)),
  quantile(fifth_nearest), tapply(atan2(x[, 2], x[, 1]), cluster, median)
)
