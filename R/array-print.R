# Printing an array downloads only the corner that it shows.

array_header <- function(x) {
  if (is_freed(x)) {
    return("<cuda_array> freed")
  }
  device <- .Call(C_array_device, x, FALSE)
  place <- if (is.null(device)) "not yet on a device" else paste("on", device_label(device))
  kind <- if (is_view(x)) ", a view" else ""
  sprintf("<cuda_array> %s [%s] %s%s", cuda_type(x), format_extents(x), place, kind)
}

# A long pending array is not stored for the sake of a few elements: it may not even fit.
download_range <- function(x, from, length) {
  if (length(x) > 2^20 && is_pending(x)) {
    return(cuda_collect(elements_from(x, from, length)))
  }
  .Call(C_array_download_range, x, from, length, wants_integer64(x))
}

first_elements <- function(x, count) {
  shown <- suppressWarnings(download_range(x, 0, min(length(x), count)))
  names(shown) <- names(x)[seq_along(shown)]
  shown
}

first_corner <- function(x, size) {
  size <- pmin(dim(x)[1:2], size)
  starts <- (seq_len(size[2]) - 1) * nrow(x)
  shown <- do.call(c, suppressWarnings(lapply(starts, download_range, x = x, length = size[1])))
  dim(shown) <- size
  if (!is.null(dimnames(x))) {
    dimnames(shown) <- Map(utils::head, dimnames(x)[1:2], size)
  }
  shown
}

array_method("print", function(x, digits = NULL, ...) {
  cat(array_header(x), "\n", sep = "")
  if (is_freed(x) || length(x) == 0) {
    return(invisible(x))
  }
  shown <- if (length(dim(x)) < 2) first_elements(x, 20) else first_corner(x, c(10, 6))
  if (length(dim(x)) > 2) {
    cat(paste(c("", "", rep(1, length(dim(x)) - 2)), collapse = ", "), "\n", sep = "")
  }
  digits <- digits %||% min(getOption("digits"), if (cuda_type(x) == "float") 7)
  with_argument_errors(print(shown, digits = digits, ...))
  if (length(shown) < length(x)) {
    cat(sprintf("... and %.0f more\n", length(x) - length(shown)))
  }
  invisible(x)
})

array_method("str", function(object, ...) {
  shown <- if (!is_freed(object)) first_elements(object, 5)
  more <- if (length(shown) > 0 && length(shown) < length(object)) "..."
  cat("", array_header(object), format(shown, digits = 3, trim = TRUE), more)
  cat("\n")
})
