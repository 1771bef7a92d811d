# Kriges R's volcano from 1,000 of its points, and draws a surface from the posterior.

library(cudar)

covariance_code <- "
  // Matern 3/2 covariances between n points in `a` and m in `b`, each a matrix of (x, y) rows.
  __global__ void covariance(int n, const double *a, int m, const double *b, double range,
                             double sill, double nugget, const double *explained, double *out) {
    long long k = blockIdx.x * (long long)blockDim.x + threadIdx.x, i = k % n, j = k / n;
    if (j >= m) return;
    double d = sqrt(3.0) * hypot(a[i] - b[j], a[n + i] - b[m + j]) / range;
    out[k] = sill * (1 + d) * exp(-d) + (i == j ? nugget : 0) - (explained ? explained[k] : 0);
  }"

if (!cuda_available()) {
  cuda_sitrep()
  cat("\nThe kernel, compiled for an H100:\n")
  tryCatch(
    print(cuda_compile(covariance_code, arch = "sm_90")),
    cuda_unavailable = function(e) cat("  not without NVRTC\n")
  )
  cat("\nThere is no GPU, so this demo uses the emulator, which is not meant to be fast.\n\n")
  cuda_set_device("emulator")
}

covariance_kernel <- cuda_kernel(covariance_code)
range <- 25
sill <- 500
nugget <- 0.1

device_covariance <- function(a, b, nugget = 0, explained = NULL) {
  out <- cuda_zeros(c(nrow(a), nrow(b)))
  covariance_kernel(nrow(a), a, nrow(b), b, range, sill, nugget, explained, out, .n = length(out))
}

host_covariance <- function(a, b, nugget = 0, explained = 0) {
  d <- sqrt(3 * (outer(a[, 1], b[, 1], "-")^2 + outer(a[, 2], b[, 2], "-")^2)) / range
  sill * (1 + d) * exp(-d) + diag(nugget, nrow(a), nrow(b)) - explained
}

set.seed(1)
grid <- cbind(c(row(volcano)), c(col(volcano)))
seen <- sample(length(volcano), 1000)
level <- mean(volcano[seen])

# The same lines serve both: only the covariances decide where the work runs.
krige <- function(covariance, normals) {
  factor <- chol(covariance(grid[seen, ], grid[seen, ], nugget))
  weights <- backsolve(factor, covariance(grid[seen, ], grid), transpose = TRUE)
  mean <- crossprod(weights, backsolve(factor, volcano[seen] - level, transpose = TRUE))
  posterior <- chol(covariance(grid, grid, nugget, explained = crossprod(weights)))
  cuda_collect(list(mean = mean, deviation = normals %*% posterior))
}

generator <- curand_generator("philox", seed = 1)
normals <- curand_normal(generator, length(volcano))
if (cuda_available()) {
  # The first run loads cuBLAS and cuSOLVER.
  invisible(krige(device_covariance, normals))
}
device_time <- system.time(ours <- krige(device_covariance, normals))[["elapsed"]]
host_time <- system.time(base <- krige(host_covariance, normals[]))[["elapsed"]]

difference <- max(abs(unlist(ours) - unlist(base)))
cat(sprintf("Largest difference from base R: %.1e m\n", difference))
cat(sprintf("cudar: %.3f s; base R: %.3f s\n", device_time, host_time))
stopifnot(difference < 1e-6)

tryCatch(cuda_zeros(1e13), CUDA_ERROR_OUT_OF_MEMORY = function(e) {
  cat("\nAsked for 80 TB, and caught ", names(e$status), ":\n", conditionMessage(e), "\n", sep = "")
})

png("volcano.png", 1200, 420, type = "cairo")
par(mfrow = c(1, 3), mar = c(1, 1, 3, 1), cex.main = 1.8)
draw <- function(heights, title) {
  heights <- matrix(heights, nrow(volcano))
  colours <- terrain.colors(64)
  image(1:87, 1:61, heights, zlim = c(85, 200), col = colours, axes = FALSE, main = title)
  contour(1:87, 1:61, heights, add = TRUE, drawlabels = FALSE, col = "grey30")
}
draw(volcano, "volcano, and the 1,000 points seen")
points(grid[seen, ], pch = 16, cex = 0.6)
draw(level + ours$mean, "Posterior mean")
draw(level + c(ours$mean) + c(ours$deviation), "One posterior draw")
invisible(dev.off())
cat("\nSaved the plot as volcano.png\n")
