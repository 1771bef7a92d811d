library(testthat)
library(cudar)

# The whole suite builds thousands of kernels, so a plain R CMD check runs a sample of each layer.
sample <- paste0("^(", paste(collapse = "|", c(
  "core-api", "core-conditions", "core-enum", "core-transfer", "code-graph", "code-kernel",
  "array-attach", "array-create", "array-save", "random-curand", "linalg-cholesky"
)), ")$")
test_check("cudar", filter = if (!identical(Sys.getenv("NOT_CRAN"), "true")) sample)
