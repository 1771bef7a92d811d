# A Welch test for each gene, and the false discovery rate.
genes <- 2000
treated <- rep(c(FALSE, TRUE), c(7, 9))
expression <- matrix(rnorm(genes * 16), genes) + outer(4 * (seq_len(genes) <= 100), treated)
expression <- cuda_array(expression)

a <- expression[, !treated]
b <- expression[, treated]
va <- apply(a, 1, var) / ncol(a)
vb <- apply(b, 1, var) / ncol(b)
statistic <- (rowMeans(b) - rowMeans(a)) / sqrt(va + vb)
df <- (va + vb)^2 / (va^2 / (ncol(a) - 1) + vb^2 / (ncol(b) - 1))
p <- 2 * pt(-abs(statistic), df)
q <- p.adjust(p, "BH")
half_width <- qt(0.975, df) * sqrt(va + vb)
top <- head(order(p), 5)
list(sum(q < 0.05), sum(p.adjust(p) < 0.05), top, p[top], half_width[top], summary(q))
