library(testthat)
library(cudar)

# The whole suite builds thousands of kernels, so a plain R CMD check runs a sample of each layer.
sample <- "^(api|array|attach|conditions|curand|enum|graph|kernel|linalg-cholesky|save|transfer)$"
test_check("cudar", filter = if (!identical(Sys.getenv("NOT_CRAN"), "true")) sample)
