# Runs each benchmark beside its peers, checks that the answers agree, and prints a table.
# Usage, from the project's root: Rscript bench/run.R [area...]
# An area is a pair of files: bench/AREA.R for cudar, and bench/AREA.py for the peers.

library(cudar)
source("bench/harness.R")
stopifnot("The benchmarks need a GPU." = cuda_available())

areas <- commandArgs(TRUE)
if (length(areas) == 0) {
  areas <- setdiff(sub("\\.py$", "", list.files("bench", "\\.py$")), "harness")
}

results <- do.call(rbind, lapply(areas, function(area) {
  ours <- run_ours(area)
  compare(area, ours, run_peers(area))
}))

cat("\n", cuda_devices()$name[1], ", R ", format(getRversion()), "\n\n", sep = "")
writeLines(markdown_table(results))
quit(status = as.integer(!all(results$agrees)))
