loaded <- new.env()

# Compiled at first use, since the machine that installs the package may have no GPU.
kernels <- function() {
  if (is.null(loaded$module)) {
    path <- system.file("cuda", "smooth.cu", package = "smoother")
    loaded$module <- cudar::cuda_module(file = path)
  }
  loaded$module
}

moving_mean <- function(x, before = 1, after = before, edge = "shrink") {
  stopifnot(before >= 0, after >= 0)
  n <- length(x)
  window <- list(before = before, after = after, edge = edge)
  result <- cudar::cuda_zeros(n)
  kernels()$moving_mean(n, window, cudar::cuda_array(x, "double"), result, .n = n)
  result
}

lagged <- function(x, by = 1) {
  .Call(C_lagged, cudar::cuda_array(x, "double"), by)
}
