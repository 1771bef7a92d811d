# From a run's numbers to what sapply() would give.

# `names` has a column for each element, or only one if they all have the same.
job_result <- function(outcome, program, strings) {
  width <- outcome$width
  labels <- program$labels
  names <- if (!is.null(labels$names)) cbind(labels$names)
  if (program$has_names) {
    all <- base::matrix(decoded_names(cuda_collect(outcome$names), strings), width + 1)
    names <- all[seq_len(width), , drop = FALSE]
    if (isTRUE(outcome$rows > 0)) {
      columns <- outcome$rows + seq_len(width / outcome$rows)
      labels <- list(rows = all[seq_len(outcome$rows), 1], columns = all[columns, 1])
      labels <- lapply(labels, if_any_named)
      names <- NULL
    }
  }
  list(
    values = convert(outcome$out, local_types[max(outcome$tag, 1) + 1]), is_null = outcome$tag == 0,
    width = width, rows = outcome$rows, labels = labels, names = names
  )
}

# Negative numbers are those of tagged_name() in inst/kernels/translated/vectors.h.
decoded_names <- function(numbers, strings) {
  text <- c("", strings$text)
  names <- text[pmax(numbers, 0) + 1]
  tagged <- which(numbers < 0)
  rest <- (-1 - numbers[tagged]) %/% most_tags
  position <- ifelse(rest == 1, "", sprintf("%.0f", rest %/% 2))
  ending <- ifelse(rest %% 2 == 0, paste0(".", text[rest %/% 2 + 1]), position)
  replace(names, tagged, paste0(strings$tags[(-1 - numbers[tagged]) %% most_tags + 1], ending))
}

if_any_named <- function(names) {
  if (any(nzchar(names))) names
}

# `outer` are the names of the elements.
simplified_result <- function(result, count, outer) {
  if (result$width == 1 && is.null(outer) && is.null(result$names)) {
    return(result$values)
  }
  if (result$width == 1) {
    names <- joined_names(outer, if_any_named(result$names[1, ]), count)
    return(with_shape(result$values, new_shape(names = names)))
  }
  count <- check_extent(count, "the number of elements")
  if (isTRUE(result$rows >= 0)) {
    labels <- list(result$labels$rows, result$labels$columns, outer)
    extents <- c(result$rows, result$width / result$rows, count)
    return(with_shape(result$values, new_shape(extents, labels)))
  }
  first <- if_any_named(result$names[, 1])
  with_shape(result$values, new_shape(c(result$width, count), list(first, outer)))
}

# The results as ordinary vectors.
listed_result <- function(result, count, outer) {
  values <- cuda_collect(result$values)
  one <- function(k) {
    own <- values[(k - 1) * result$width + seq_len(result$width)]
    if (result$rows > 0) {
      labels <- list(result$labels$rows, result$labels$columns)
      return(base::matrix(own, result$rows, dimnames = if (length(unlist(labels)) > 0) labels))
    }
    names(own) <- if_any_named(result$names[, min(k, ncol(result$names))])
    if (!result$is_null) own
  }
  stats::setNames(lapply(seq_len(count), one), outer)
}

# As unlist() joins them.
joined_names <- function(outer, inner, count) {
  if (is.null(inner)) {
    return(outer)
  }
  inner <- rep_len(inner, count)
  dots <- ifelse(nzchar(outer) & nzchar(inner), ".", "")
  if (is.null(outer)) inner else paste0(outer, dots, inner)
}
