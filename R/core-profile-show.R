# A profile's summary, and its timeline.

#' @export
as.data.frame.cuda_profile <- function(x, ...) {
  as.data.frame(structure(x, timeline = NULL, elapsed = NULL, class = "data.frame"), ...)
}

# The totals and the timeline would be wrong for a part.
#' @export
`[.cuda_profile` <- function(x, ...) {
  as.data.frame(x)[...]
}

# The unit that suits a time, as its name and its length in seconds.
time_unit <- function(seconds) {
  units <- c(us = 1e-6, ms = 1e-3, s = 1)
  units[findInterval(seconds, c(0.9995e-3, 0.9995)) + 1]
}

format_seconds <- function(seconds) {
  unit <- time_unit(seconds)
  paste(trimws(formatC(seconds / unit, digits = 3, format = "fg")), names(unit))
}

format_count <- function(count) {
  formatC(count, format = "d", big.mark = ",")
}

# The name and the call share the width that the other columns leave.
profile_lines <- function(rows) {
  column <- function(title, cells, justify) format(c(title, cells), justify = justify)
  fixed <- paste(
    column("time", format_seconds(rows$time), "right"),
    column("count", format_count(rows$count), "right"),
    column("bytes", vapply(rows$bytes, format_bytes, ""), "right"),
    column("kind", rows$kind, "left"),
    sep = "  "
  )
  room <- max(getOption("width") - nchar(fixed[1]) - 4, 24)
  for_names <- max(room - max(nchar(rows$call, "width")), ceiling(0.6 * room))
  names <- column("name", shortened(rows$name, for_names), "left")
  calls <- c("call", shortened(rows$call, max(room - nchar(names[1], "width"), 8)))
  paste(fixed, names, calls, sep = "  ")
}

#' @rdname cuda_profile
#' @export
print.cuda_profile <- function(x, n = 10, ...) {
  n <- if (identical(n, Inf)) nrow(x) else check_count(n)
  has_columns <- all(c("kind", "name", "count", "time", "bytes", "call") %in% names(x))
  if (!has_columns || is.null(attr(x, "elapsed"))) {
    print(as.data.frame(x), ...)
    return(invisible(x))
  }
  pieces <- sum(x$count)
  cat(sprintf(
    "<cuda_profile> %s %s of work in %s\n",
    format_count(pieces), if (pieces == 1) "piece" else "pieces", format_seconds(attr(x, "elapsed"))
  ))
  if (nrow(x) > 0) {
    totals <- sort(vapply(split(x$time, x$kind), sum, 0), decreasing = TRUE)
    totals <- toString(paste(names(totals), format_seconds(totals)))
    writeLines(strwrap(paste("By kind:", totals), getOption("width"), exdent = 2))
    idle <- attr(x, "elapsed") - sum(x$time)
    if (idle > 0.1 * attr(x, "elapsed")) {
      cat(sprintf("At least %s went to R's own code and to loading.\n", format_seconds(idle)))
    }
  }
  if (min(n, nrow(x)) > 0) {
    writeLines(c("", profile_lines(utils::head(x, n))))
  }
  if (nrow(x) > n) {
    rest <- x$time[seq_len(nrow(x)) > n]
    cat(sprintf(
      "... and %s in %d more %s, which `n = Inf` shows.\n",
      format_seconds(sum(rest)), length(rest), if (length(rest) == 1) "row" else "rows"
    ))
  }
  invisible(x)
}

# Okabe and Ito's, which suit most kinds of colour vision.
kind_colours <- c(
  kernel = "#56B4E9", copy = "#E69F00", library = "#009E73", graph = "#CC79A7", compile = "#999999"
)

# A factor, whose levels go from the top down.
timeline_lanes <- function(pieces) {
  lanes <- sprintf("stream %d", pieces$stream)
  if (length(setdiff(pieces$device, NA)) > 1) {
    devices <- ifelse(pieces$device == "emulator", "emulator", paste("GPU", pieces$device))
    lanes <- paste0(devices, ", ", lanes)
  }
  lanes[pieces$kind == "compile"] <- "compiles"
  factor(lanes, unique(lanes[order(pieces$device, pieces$stream)]))
}

# Of the pieces that are too thin to tell apart, one is drawn.
visible_pieces <- function(pieces, lanes, elapsed) {
  step <- elapsed / 4000
  spot <- paste(as.integer(lanes), pieces$kind, pieces$start %/% step)
  pieces$time > step | !duplicated(spot)
}

#' @rdname cuda_profile
#' @export
plot.cuda_profile <- function(x, ...) {
  pieces <- attr(x, "timeline")
  if (is.null(pieces)) {
    stop_argument("This has lost its timeline. Plot the result of cuda_profile() as it was.")
  }
  elapsed <- max(attr(x, "elapsed"), pieces$start + pieces$time, 1e-6)
  unit <- time_unit(elapsed)
  lanes <- timeline_lanes(pieces)
  previous <- graphics::par(mar = c(4.1, 2 + 0.5 * max(nchar(levels(lanes)), 0), 4.1, 1.1))
  on.exit(graphics::par(previous))
  graphics::plot.new()
  graphics::plot.window(c(0, elapsed / unit), c(max(nlevels(lanes), 1) + 0.5, 0.5), yaxs = "i")
  graphics::axis(1)
  titles <- utils::modifyList(list(xlab = sprintf("Time (%s)", names(unit))), list(...))
  do.call(graphics::title, titles, quote = TRUE)
  if (nrow(pieces) > 0) {
    is_shown <- visible_pieces(pieces, lanes, elapsed)
    draw_pieces(pieces[is_shown, ], lanes[is_shown], unit)
  }
  invisible(x)
}

draw_pieces <- function(pieces, lanes, unit) {
  rows <- seq_len(nlevels(lanes))
  graphics::abline(h = rows, col = "grey90")
  graphics::axis(2, rows, levels(lanes), tick = FALSE, las = 1, line = -0.5)
  left <- pieces$start / unit
  right <- left + pieces$time / unit
  middle <- as.integer(lanes)
  colours <- kind_colours[pieces$kind]
  # The border keeps the shortest piece in sight.
  graphics::rect(left, middle - 0.35, right, middle + 0.35, col = colours, border = colours)
  is_wide <- right - left > graphics::xinch(0.1)
  graphics::segments(left, middle - 0.35, y1 = middle + 0.35, col = ifelse(is_wide, "white", NA))
  fits <- which(is_wide)
  fits <- fits[graphics::strwidth(pieces$name[fits], cex = 0.7) < (right - left)[fits]]
  if (length(fits) > 0) {
    graphics::text((left + right)[fits] / 2, middle[fits], pieces$name[fits], cex = 0.7)
  }
  kinds <- intersect(work_kinds, pieces$kind)
  graphics::legend(
    mean(graphics::par("usr")[1:2]), 0.5, kinds,
    fill = kind_colours[kinds], border = NA, horiz = TRUE, bty = "n", xjust = 0.5, yjust = 0,
    xpd = NA, cex = 0.85
  )
}
