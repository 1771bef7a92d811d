# table(), which counts on the device and gives an ordinary table.

# The names that base R gives the dimensions. `call` has the variables as they were written.
variable_names <- function(call, level) {
  arguments <- as.list(labelling_call(call, level))[-1]
  written <- vapply(arguments, function(x) if (is.name(x)) as.character(x) else "", "")
  tags <- tags_of(arguments)
  ifelse(nzchar(tags), tags, written)
}

# list(codes, labels) of one dimension. Base R's table of the distinct values settles the labels.
table_side <- function(x, settings, device) {
  found <- coded(x, device)
  own <- with_argument_errors(do.call(table, c(list(found$values), settings)))
  places <- match(as.character(found$values), names(own))
  if (!identical(tabulate(places, length(own)), as.vector(own))) {
    no_kernel("There is no kernel for these values of `exclude` and `useNA`.")
  }
  list(codes = gather(places, found$codes), labels = names(own))
}

# nolint next: object_name_linter. The name is base R's.
count_cells <- function(..., exclude = NULL, useNA = NULL, dnn = NULL, deparse.level = 1) {
  variables <- list(...)
  titles <- variable_names(substitute(list(...)), deparse.level)
  if (...length() == 1 && is.list(..1)) {
    variables <- ..1
    titles <- names(variables) %||% paste((dnn %||% titles)[1], seq_along(variables), sep = ".")
    dnn <- if (length(dnn) == length(variables)) dnn
  } else if (!missing(dnn)) {
    titles <- NULL
  }
  if (length(unique(lengths(variables))) > 1) {
    stop_argument("all arguments must have the same length")
  }
  settings <- list(exclude = exclude, useNA = useNA)[c(!missing(exclude), !missing(useNA))]
  sides <- lapply(variables, table_side, settings, device_among(variables))
  labels <- with_argument_errors(stats::setNames(lapply(sides, `[[`, "labels"), dnn %||% titles))
  extents <- unname(lengths(labels))
  cells <- cell_numbers(lapply(sides, `[[`, "codes"), extents)
  counts <- cuda_collect(tabulate(cells, prod(extents)))
  structure(array(counts, extents, labels), class = "table")
}

array_mask("table", count_cells, test = device_test("..."))
