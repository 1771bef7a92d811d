# plot() downloads by itself, through as.double(). These plots look inside their argument instead.

#' @exportS3Method graphics::hist
hist.cuda_array <- function(x, ...) {
  # The title is made from the argument's text, so the values go under that name.
  name <- as.name(deparse(substitute(x), nlines = 1))
  values <- stats::setNames(list(download_with_notice(x)), as.character(name))
  eval(bquote(graphics::hist(.(name), ...)), values, environment())
}

#' @exportS3Method graphics::barplot
barplot.cuda_array <- function(height, ...) {
  graphics::barplot(download_with_notice(height), ...)
}

#' @exportS3Method graphics::boxplot
boxplot.cuda_array <- function(x, ...) {
  do.call(graphics::boxplot, lapply(list(x, ...), download_if_array), quote = TRUE)
}

#' @exportS3Method graphics::image
image.cuda_array <- function(x, ...) {
  graphics::image(download_with_notice(x), ...)
}

#' @exportS3Method graphics::contour
contour.cuda_array <- function(x, ...) {
  graphics::contour(download_with_notice(x), ...)
}

download_if_array <- function(x) {
  if (is_array(x)) download_with_notice(x) else x
}
