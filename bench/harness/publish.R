# Writes the tables and the chart of docs/performance.md.

# A bar for each row that has peers, on a logarithmic scale that starts at parity.
draw_chart <- function(results, path) {
  timed <- results[rev(which(!is.na(results$speedup))), ]
  png(path, 1080, 110 + 20 * nrow(timed), type = "cairo", pointsize = 14)
  on.exit(dev.off())
  par(mar = c(4, 27, 2.5, 1), las = 1, cex.axis = 0.85)
  limits <- range(-1, 1, log2(c(timed$speedup, timed$eager_speedup)), na.rm = TRUE) + c(-0.3, 0.3)
  at <- barplot(
    log2(timed$speedup),
    names.arg = timed$work, horiz = TRUE, border = NA, axes = FALSE, xlim = limits, yaxs = "i",
    col = ifelse(timed$speedup >= 1, "#2a78b5", "#d9702a"),
    xlab = "Times as fast as the fastest peer. Circles: as the faster of CuPy and eager PyTorch"
  )
  ticks <- seq(ceiling(limits[1]), floor(limits[2]))
  for (side in c(1, 3)) axis(side, ticks, ifelse(ticks < 0, paste0("1/", 2^-ticks), 2^ticks))
  abline(v = 0)
  points(log2(timed$eager_speedup), at, xpd = TRUE)
}

replace_results <- function(lines, path) {
  page <- readLines(path, encoding = "UTF-8")
  marks <- grep("^<!-- (start|end) of results -->$", page)
  writeLines(c(head(page, marks[1]), lines, tail(page, 1 - marks[2])), path, useBytes = TRUE)
}

# `paths` hold each area's last results. A peer that failed could flatter a ratio, so one fault
# keeps all of them out of the manual. It says whether it published.
publish <- function(paths) {
  is_sound <- function(path) file.exists(path) && all(readRDS(path)$fault == "")
  unsound <- Filter(Negate(is_sound), paths)
  if (length(unsound) > 0) {
    message("Not published. These are missing or have faults: ", toString(basename(unsound)))
    return(FALSE)
  }
  results <- do.call(rbind, lapply(paths, readRDS))
  replace_results(result_lines(results), "docs/performance.md")
  draw_chart(results, "docs/performance.png")
  message("Published in docs/performance.md.")
  TRUE
}
