# What the benchmarks' R files call.

rows <- new.env()

add_row <- function(kind, ...) {
  place <- NROW(rows$timed) + NROW(rows$bounded) + 1
  rows[[kind]] <- rbind(rows[[kind]], data.frame(place, ...))
}

# The median of the seconds that `run()` takes by the wall clock, device work included, after one
# run to warm up. The peers are timed in the same way. Results are freed outside the clock.
seconds_of <- function(run, times = 9) {
  gc()
  settled <- cuda_memory()[["used"]]
  once <- function() {
    cuda_synchronize()
    start <- Sys.time()
    result <- run()
    if (inherits(result, "cuda_array")) {
      cuda_compute(result)
    }
    cuda_synchronize()
    seconds <- as.double(Sys.time() - start, units = "secs")
    if (inherits(result, "cuda_array") && cuda_memory()[["used"]] > settled) {
      cuda_free(result)
    }
    rm(result)
    if (seconds > 0.01 || cuda_memory()[["used"]] > settled + 1e8) {
      gc()
    }
    seconds
  }
  once()
  median(replicate(times, once()))
}

# The number that quoted code gives in a new R with cudar attached.
in_new_r <- function(code) {
  script <- tempfile(fileext = ".R")
  writeLines(c("library(cudar)", deparse(bquote(cat(format(.(code), digits = 16))))), script)
  as.double(system2(file.path(R.home("bin"), "Rscript"), shQuote(script), stdout = TRUE))
}

# `speedup` is the target against the faster peer, whose row has the same name. `check` is a number
# that the peers must match within `tolerance`.
report <- function(name, seconds, check, speedup = NA, tolerance = 1e-8) {
  message(name, ": ", format_seconds(seconds))
  add_row("timed", name, seconds, check, speedup, tolerance)
}

# A target with no peer.
report_bound <- function(name, value, unit, at_most = NA, at_least = NA) {
  message(name, ": ", signif(value, 3), " ", unit)
  met <- !isTRUE(value > at_most) && !isTRUE(value < at_least)
  bound <- if (is.na(at_most)) paste("at least", at_least) else paste("at most", at_most)
  has_target <- !is.na(at_most) || !is.na(at_least)
  add_row(
    "bounded",
    work = name, cudar = paste(signif(value, 3), unit), peers = "", speedup = NA,
    target = if (has_target) paste(bound, unit) else "", met = if (has_target) met else NA,
    agrees = TRUE
  )
}

format_seconds <- function(seconds) {
  unit <- findInterval(signif(seconds, 3), c(1e-3, 1)) + 1
  paste(signif(seconds * c(1e6, 1e3, 1)[unit], 3), c("\u00b5s", "ms", "s")[unit])
}
