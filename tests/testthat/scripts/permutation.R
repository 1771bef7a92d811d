# A permutation test of a one-way analysis of variance.
n <- 2000
group <- sample(c(10, 20, 30, 40), n, replace = TRUE)
y <- rt(n, 5) + 0.003 * group
group <- cuda_array(group)
y <- cuda_array(y)

dose <- factor(group)
f_ratio <- function(y) {
  fitted <- ave(y, dose)
  (sum((fitted - mean(y))^2) / (nlevels(dose) - 1)) / (sum((y - fitted)^2) / (n - nlevels(dose)))
}
observed <- f_ratio(y)
shuffled <- replicate(19, f_ratio(sample(y)))
list(
  observed, mean(c(shuffled, observed) >= observed), tapply(y, dose, mean, trim = 0.1),
  sapply(split(y, dose), IQR), mean(y[dose == "40"])
)
