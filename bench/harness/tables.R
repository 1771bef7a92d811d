# Results as Markdown: with targets for the report, and without for the manual.

markdown_table <- function(heading, columns, is_shown) {
  if (!any(is_shown)) {
    return(NULL)
  }
  line <- function(cells) paste("|", do.call(paste, c(unname(cells), sep = " | ")), "|")
  rule <- paste0("|", strrep("---|", length(columns)))
  rows <- gsub("([*<])", "\\\\\\1", line(columns)[is_shown])
  c("", paste("###", heading), "", line(as.list(names(columns))), rule, rows)
}

format_ratio <- function(ratio) {
  ifelse(is.na(ratio), "", sprintf(ifelse(ratio < 0.1 & !is.na(ratio), "%.3f", "%.2f"), ratio))
}

# `verdicts` are more columns, for the tables whose rows have targets.
result_lines <- function(results, verdicts = NULL) {
  ours <- list(Work = results$work, cudar = results$cudar)
  ratios <- list(
    Peers = results$peers, "Speed-up" = format_ratio(results$speedup),
    "Over eager peers only" = format_ratio(results$eager_speedup)
  )
  firsts <- list(
    Work = results$work, cudar = results$cudar_first, "Peers that compile" = results$peers_first
  )
  c(
    "", paste0("Measured on: ", paste(unique(results$machine), collapse = "; "), "."),
    markdown_table("Warm runs", c(ours, ratios, verdicts), results$kind == "ratio"),
    markdown_table("First runs", firsts, results$cudar_first != ""),
    markdown_table("Measures with no peer", c(ours, verdicts), results$kind == "bound"), ""
  )
}

report_lines <- function(results) {
  is_faulty <- results$fault != ""
  verdict <- ifelse(is.na(results$met), "", ifelse(results$met, "met", "MISSED"))
  verdict[is_faulty] <- results$fault[is_faulty]
  c(
    result_lines(results, list(Target = results$target, Verdict = verdict)),
    sprintf(
      "Targets met: %d. Missed: %d. Rows with faults: %d.",
      sum(verdict == "met"), sum(verdict == "MISSED"), sum(is_faulty)
    )
  )
}
