# Quantile normalisation of intensities, and then robust scores.
x <- matrix(rlnorm(2000 * 6, rep(1:6, each = 2000)), 2000, dimnames = list(NULL, letters[1:6]))
x <- cuda_array(x)

x <- log2(x + 1)
reference <- rowMeans(apply(x, 2, sort))
ranks <- apply(x, 2, rank, ties.method = "first")
normalised <- matrix(reference[ranks], nrow(x), dimnames = dimnames(x))
scores <- (normalised - apply(normalised, 1, median)) / apply(normalised, 1, mad)
list(apply(normalised, 2, quantile, c(0.1, 0.9)), colSums(abs(scores) > 5), apply(x, 2, range))
