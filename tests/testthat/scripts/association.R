# A scan of markers for association with a trait, and its genomic control.
people <- 150
markers <- 2000
genotype <- sapply(runif(markers, 0.2, 0.5), rbinom, n = people, size = 2)
covariates <- cbind(1, rnorm(people))
trait <- 1.5 * genotype[, 7] + covariates[, 2] + rnorm(people)
genotype <- cuda_array(genotype)

frequency <- colMeans(genotype) / 2
heterozygous <- colSums(genotype == 1)
balance <- people * (1 - heterozygous / (2 * people * frequency * (1 - frequency)))^2
is_kept <- pchisq(balance, 1, lower.tail = FALSE) > 0.001
adjusted <- lm.fit(covariates, genotype[, is_kept])$residuals
r <- drop(cor(adjusted, lm.fit(covariates, trait)$residuals))
log_p <- pf(r^2 / (1 - r^2) * (people - 3), 1, people - 3, lower.tail = FALSE, log.p = TRUE)
inflation <- median(qchisq(log_p, 1, lower.tail = FALSE, log.p = TRUE)) / qchisq(0.5, 1)
ranks <- seq_len(5)
list(
  sum(is_kept), which.min(log_p), min(log_p), inflation,
  sort(exp(log_p))[ranks] / qbeta(0.5, ranks, length(log_p) + 1 - ranks)
)
