# Counts the lines that ran, from the marks of R and from gcov, and writes them to lines.csv.
# Usage: Rscript tools/coverage-report.R folder gcov

folder <- commandArgs(TRUE)[1]
package <- file.path(folder, "cudar")
covr <- asNamespace("covr")

statements <- readRDS(file.path(folder, "statements.rds"))
for (key in dir(file.path(folder, "run"))) statements[[key]]$value <- 1
c_lines <- covr$run_gcov(package, gcov_path = commandArgs(TRUE)[2])
coverage <- covr$as_coverage(c(statements, c_lines), package = list(path = package), root = package)
lines <- covr::tally_coverage(covr$filter_non_package_files(coverage), by = "line")
utils::write.csv(lines, file.path(folder, "lines.csv"))

language <- ifelse(startsWith(lines$filename, "R/"), "R", "C")
is_run <- split(lines$value > 0, language)
shares <- vapply(is_run, mean, 0)
writeLines(sprintf("%s: %.1f%% of %d lines", names(is_run), 100 * shares, lengths(is_run)))
by_file <- sort(tapply(lines$value > 0, lines$filename, mean))
cat("Least covered:", sprintf("%s %.0f%%", names(by_file), 100 * by_file)[1:10], sep = "\n  ")
floors <- c(C = 0.94, R = 0.94)
stopifnot("Coverage is below its floor." = shares[names(floors)] >= floors)
