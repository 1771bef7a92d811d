# A Wilcoxon test for each row, and the rank correlations of the samples.
rows <- 2000
is_case <- rep(c(TRUE, FALSE), 6)
x <- round(matrix(rexp(rows * 12), rows) * outer(1 + 5 * (seq_len(rows) <= 50), is_case, "^"), 2)
x <- cuda_array(x)

ranks <- t(apply(x, 1, rank))
z <- (rowSums(ranks[, is_case]) - 6 * 13 / 2) / sqrt(6 * 6 * 13 / 12)
p <- 2 * pnorm(-abs(z))
null_share <- min(1, mean(p > 0.5) / 0.5)
list(
  null_share, sum(p.adjust(p, "BY") < 0.5), ecdf(p)(c(0.01, 0.05, 0.5)),
  cor(x[, 1:4], method = "spearman")
)
