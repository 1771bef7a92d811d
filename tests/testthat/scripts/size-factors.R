# Counts normalised by the median of ratios, with a trend of their dispersion.
genes <- 2500
depth <- runif(8, 0.5, 2)
counts <- matrix(rnbinom(genes * 8, mu = outer(rlnorm(genes, 4), depth), size = 5), genes)
counts <- cuda_array(counts)

logs <- log(counts)
logs[counts == 0] <- NA
expressed <- complete.cases(logs)
size <- exp(apply(logs[expressed, ] - rowMeans(logs[expressed, ]), 2, median))
normalised <- sweep(counts[expressed, ], 2, size, "/")
level <- rowMeans(normalised)
dispersion <- pmax((apply(normalised, 1, var) - level) / level^2, 0.01)
bin <- cut(level, quantile(level, 0:8 / 8), include.lowest = TRUE)
trend <- approx(tapply(level, bin, median), tapply(dispersion, bin, median), level, rule = 2)$y
p <- pnbinom(counts[expressed, 1], mu = level * size[1], size = 1 / trend)
list(size, table(bin), summary(trend), mean(p < 0.05))
