# A bootstrap of a median and of a correlation.
n <- 2000
x <- rgamma(n, 2)
y <- x + rnorm(n)
x <- cuda_array(x)
y <- cuda_array(y)

correlations <- replicate(20, {
  i <- sample(n, replace = TRUE)
  cor(x[i], y[i])
})
medians <- apply(matrix(sample(x, n * 40, replace = TRUE), n), 2, median)
left_out <- (sum(x) - x) / (n - 1)
skew <- sum((mean(left_out) - left_out)^3) / (6 * sum((mean(left_out) - left_out)^2)^1.5)
list(sd(correlations), quantile(medians, c(0.025, 0.975)), qnorm(mean(medians < median(x))), skew)
