# Compares cudar's rows with the peers', and writes the table and the chart.

compare <- function(area, ours, peers) {
  compared <- lapply(seq_len(NROW(ours$timed)), function(i) {
    row <- ours$timed[i, ]
    theirs <- peers[peers$name == row$name, ]
    stopifnot("A row has no peer." = nrow(theirs) > 0)
    # Targets are set against CuPy and eager PyTorch. Other peers are shown beside them.
    speedup <- min(theirs$seconds[theirs$peer %in% c("CuPy", "PyTorch")]) / row$seconds
    data.frame(
      place = row$place, work = row$name, cudar = format_seconds(row$seconds),
      peers = paste(theirs$peer, format_seconds(theirs$seconds), collapse = ", "),
      speedup = speedup, target = if (is.na(row$speedup)) "" else sprintf("%.2f", row$speedup),
      met = speedup >= row$speedup,
      agrees = all(abs(theirs$check - row$check) <= row$tolerance * pmax(abs(row$check), 1e-300))
    )
  })
  compared <- do.call(rbind, c(compared, list(ours$bounded)))
  cbind(area, compared[order(compared$place), ])
}

markdown_table <- function(results) {
  verdict <- ifelse(is.na(results$met), "", ifelse(results$met, "met", "**missed**"))
  verdict[!results$agrees %in% TRUE] <- "**WRONG ANSWER**"
  results$work <- gsub("*", "\\*", results$work, fixed = TRUE)
  results$speedup <- ifelse(is.na(results$speedup), "", sprintf("%.2f", results$speedup))
  c(
    "| Work | cudar | Peers | Speed-up | Target | |", "|---|---|---|---|---|---|",
    with(results, paste(
      "|", work, "|", cudar, "|", peers, "|", speedup, "|", target, "|", verdict, "|"
    ))
  )
}

# A bar for each row that has peers, on a logarithmic scale that starts at parity.
draw_chart <- function(results, path) {
  timed <- results[rev(which(!is.na(results$speedup))), ]
  png(path, 900, 90 + 22 * nrow(timed), type = "cairo", pointsize = 14)
  on.exit(dev.off())
  par(mar = c(4, 21, 0.5, 1), las = 1, cex.axis = 0.85)
  target <- log2(as.numeric(timed$target))
  limits <- range(-1.2, log2(timed$speedup) + 0.3)
  at <- barplot(
    log2(timed$speedup),
    names.arg = timed$work, horiz = TRUE, border = NA, axes = FALSE, xlim = limits, yaxs = "i",
    col = ifelse(timed$speedup >= 1, "#2a78b5", "#d9702a"),
    xlab = "Times as fast as the faster of CuPy and PyTorch; | is the target"
  )
  ticks <- seq(ceiling(limits[1]), floor(limits[2]))
  axis(1, ticks, 2^ticks)
  abline(v = 0)
  points(target, at, pch = "|")
}

# Replaces what is between the two markers.
write_table <- function(lines, path) {
  page <- readLines(path, encoding = "UTF-8")
  marks <- grep("^<!-- (start|end) of results -->$", page)
  writeLines(c(head(page, marks[1]), lines, tail(page, 1 - marks[2])), path, useBytes = TRUE)
}

publish <- function(results) {
  machines <- paste(unique(results$machine), collapse = "; ")
  lines <- c("", paste0("Measured on: ", machines, "."), "", markdown_table(results), "")
  write_table(lines, "docs/performance.md")
  draw_chart(results, "docs/performance.png")
}
