# Principal components. The help page is with cov().

# nolint start: object_name_linter. These are the names in stats.
array_method("prcomp", function(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL,
                                rank. = NULL, ...) {
  # nolint end
  check_dots_empty(...)
  check_flag(retx)
  x <- check_not_empty(real_matrix(x))
  type <- cuda_type(x)
  degrees <- max(nrow(x) - 1, 1)
  k <- min(dim(x), if (!is.null(rank.)) check_whole(rank., least = 1))

  center <- column_setting(center, x, cuda_collect(exact_column_means(x)))
  if (!isFALSE(center)) {
    x <- convert(sweep(convert(x, "double"), 2, center), type)
  }
  scale <- column_setting(scale., x, column_lengths(x) / sqrt(degrees))
  if (!isFALSE(scale)) {
    if (any(scale == 0, na.rm = TRUE)) {
      stop_argument("Column %d is constant, so it cannot be scaled.", which(scale == 0)[1])
    }
    x <- convert(sweep(x, 2, scale, "/"), type)
  }

  found <- singular_triplets(x, 0, k)
  sdev <- cuda_collect(found$d) / sqrt(degrees)
  if (!is.null(tol)) {
    k <- min(k, sum(sdev > sdev[1] * check_number(tol)))
  }
  shape <- matrix_shape(c(ncol(x), k), colnames(x), sprintf("PC%d", seq_len(k)))
  rotation <- with_shape(leading_columns(found$v, k), shape)
  result <- list(sdev = sdev, rotation = cuda_collect(rotation), center = center, scale = scale)
  result$x <- if (retx) x %*% rotation
  structure(result, class = c("cuda_prcomp", "prcomp"))
})

# FALSE, or a number for each column: those given or, for TRUE, the `default`.
column_setting <- function(setting, x, default, name = deparse(substitute(setting))) {
  if (isTRUE(setting)) {
    return(default)
  }
  values <- cuda_collect(setting)
  if (!isFALSE(values) && (!is.numeric(values) || length(values) != ncol(x))) {
    stop_argument("`%s` must be a flag or %d numbers, not %s.", name, ncol(x), describe(setting))
  }
  values
}

#' @export
biplot.cuda_prcomp <- function(x, ...) {
  x <- cuda_collect(x)
  class(x) <- "prcomp"
  biplot(x, ...)
}
