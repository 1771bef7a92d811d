# Runs each benchmark beside its peers, checks that the answers agree, and writes the table and the
# chart of docs/performance.md.
# Usage, from the project's root: Rscript bench/run.R [area...]
# An area is AREA.R for cudar, with peers/AREA.py for CuPy and PyTorch and base/AREA.R for base R.

library(cudar)
source("bench/harness.R")
source("bench/report.R")
stopifnot("The benchmarks need a GPU." = cuda_available())

all_areas <- c("core", "toolbox", "arrays", "random", "linalg", "scaling")
areas <- Filter(nzchar, commandArgs(TRUE))
areas <- if (length(areas) > 0) match.arg(areas, all_areas, several.ok = TRUE) else all_areas
areas_with <- function(pattern) areas[file.exists(sprintf(pattern, areas))]
cores <- length(parallel::mcaffinity())
saved <- function(name) file.path(".build", "bench", name)
dir.create(saved(""), recursive = TRUE, showWarnings = FALSE)

ours <- sapply(areas, simplify = FALSE, function(area) {
  rows$timed <- rows$bounded <- NULL
  source(file.path("bench", paste0(area, ".R")), local = new.env())
  cuda_memory_trim()
  as.list(rows)
})

invisible(callr::r(
  function(names) for (name in names) source(sprintf("bench/base/%s.R", name)),
  list(c("harness", areas_with("bench/base/%s.R"))),
  stdout = saved("base.tsv"), env = c(OPENBLAS_NUM_THREADS = format(cores))
))
# R's own libraries, and its path for them, must not reach Python.
command <- c("-u LD_LIBRARY_PATH python3 -B -m bench.peers", areas_with("bench/peers/%s.py"))
stopifnot("The peers failed." = system2("env", command, stdout = saved("python.tsv")) == 0)
peers <- read.delim(
  text = c(readLines(saved("python.tsv")), readLines(saved("base.tsv"))),
  header = FALSE, quote = "", col.names = c("name", "peer", "seconds", "check")
)

machine <- sprintf("%s, %d CPU cores, R %s", cuda_devices()$name[1], cores, getRversion())
for (area in areas) {
  saveRDS(cbind(compare(area, ours[[area]], peers), machine), saved(paste0(area, ".rds")))
}

# An area that was not run keeps its last results.
paths <- Filter(file.exists, saved(paste0(all_areas, ".rds")))
results <- do.call(rbind, lapply(paths, readRDS))
writeLines(markdown_table(results[results$area %in% areas, ]))
if (length(paths) == length(all_areas)) {
  publish(results)
}
quit(status = as.integer(!all(results$agrees)))
