# Distribution functions, and two whole jobs that lean on them.

lazily(u = cuda_compute(noise(2^24) + 0.5))

timed("pbeta, 2^24", pbeta(u, 5, 0.5), target = 1, of_all = TRUE)
timed("pgamma, 2^24", pgamma(10 * u, 5), target = 0.7, of_all = TRUE)
timed("qgamma, 2^24", qgamma(u, 5), target = 0.7, of_all = TRUE)

welch_tests <- function(x, is_case) {
  a <- x[, !is_case]
  b <- x[, is_case]
  va <- rowVars(a) / ncol(a)
  vb <- rowVars(b) / ncol(b)
  statistic <- (rowMeans(b) - rowMeans(a)) / sqrt(va + vb)
  df <- (va + vb)^2 / (va^2 / (ncol(a) - 1) + vb^2 / (ncol(b) - 1))
  p.adjust(2 * pt(-abs(statistic), df), "BH")
}
is_case <- seq_len(200) > 100
lazily(genes = cuda_compute(noise(1e6, 200) + outer(noise(1e6)^3, is_case)))
timed(
  "Welch tests with adjusted p-values, 1e6 x 200", welch_tests(genes, is_case),
  check = weighted_magnitude, tolerance = 1e-6, cold = TRUE
)

lazily(
  design = noise(1e7, 50),
  outcomes = cuda_compute((rowSums(design[, 1:3]) + sin(cuda_array(seq_len(1e7))) > 0) + 0)
)
timed(
  "glm.fit, binomial, 1e7 x 50", coef(glm.fit(design, outcomes, family = binomial())),
  cold = TRUE
)
