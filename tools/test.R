# Runs the suite against the installed package, and ends with a line of counts.
# Usage: Rscript tools/test.R [pattern for the names of test files]

filter <- if (length(commandArgs(TRUE)) > 0) commandArgs(TRUE)[1]
Sys.setenv(NOT_CRAN = "true")
options(testthat.summary.max_reports = 50)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = filter, package = "cudar", load_package = "installed", reporter = "check",
  stop_on_failure = FALSE
))

# A warning that no test expects is a failure too.
failed <- sum(results$failed, results$error, results$warning)
if (any(results$warning > 0)) {
  cat("Unexpected warnings in:", results$test[results$warning > 0], sep = "\n  ")
}
cat(sprintf(
  "%d passed, %d failed, %d skipped\n", sum(results$passed), failed, sum(results$skipped)
))
quit(status = as.integer(failed > 0))
