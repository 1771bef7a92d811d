# Clusters by k-means, held against the truth.
n <- 2000
truth <- sample(3, n, replace = TRUE)
x <- matrix(rnorm(n * 4), n) + 3 * diag(4)[truth, ]
x <- cuda_array(x)
truth <- cuda_array(truth)

fit <- kmeans(scale(x), centers = 3, iter.max = 50, algorithm = "Lloyd")
agreement <- table(truth, found = fit$cluster)
pairs <- function(counts) sum(choose(counts, 2))
spread <- tapply((x[, 1] - ave(x[, 1], fit$cluster))^2, fit$cluster, sum)
list(fit$size, fit$centers, fit$betweenss / fit$totss, agreement, pairs(agreement), spread)
