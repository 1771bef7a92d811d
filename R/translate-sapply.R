# nolint start: object_name_linter. These are base R's names.

#' @export
cuda_sapply <- function(X, FUN, ..., .cluster = NULL) {
  FUN <- checked_function(FUN, substitute(FUN), parent.frame())
  mapped_elements(FUN, list(X), list(...), .cluster, "X")
}

#' @export
cuda_mapply <- function(FUN, ..., MoreArgs = NULL, .cluster = NULL) {
  FUN <- checked_function(FUN, substitute(FUN), parent.frame())
  if (!is.null(MoreArgs) && !is.list(MoreArgs)) {
    stop_argument("`MoreArgs` must be a list, not %s.", describe(MoreArgs))
  }
  mapped_elements(FUN, list(...), as.list(MoreArgs), .cluster, "...")
}

# nolint end

#' @export
cuda_replicate <- function(n, expr, .cluster = NULL) {
  n <- check_count(n)
  if (missing(expr)) {
    stop_argument("`expr` is missing.")
  }
  if (n == 0) {
    return(list())
  }
  job <- list(given = list(as.function(list(substitute(expr)), parent.frame())), calling = no_arguments, key = "replicate", keeps_rows = TRUE)
  simplified_result(run_job(job, n, .cluster), n, NULL)
}

no_arguments <- function(symbols) {
  list()
}

checked_function <- function(f, code, frame) {
  found <- if (is.function(f)) f else function_named(f, code, frame)
  if (!is.function(found)) {
    stop_argument("`FUN` must be a function or the name of one, not %s.", describe(found))
  }
  found
}

# Each element gets its own part of each of `varying`, and all of `shared`.
mapped_elements <- function(f, varying, shared, cluster, name) {
  sizes <- as.double(lengths(varying))
  if (length(sizes) == 0 || any(sizes == 0)) {
    return(if (length(sizes) > 0 && !is.null(element_names(varying[[1]]))) stats::setNames(list(), character()) else list())
  }
  count <- max(sizes)
  if (any(count %% sizes != 0)) {
    warn_recycling("longer argument not a multiple of length of shorter")
  }
  job <- elements_job(f, lapply(varying, as_elements, name), shared, sizes < count)
  outer <- element_names(varying[[1]])
  simplified_result(run_job(job, count, cluster), count, if (!is.null(outer)) outer[seq_len(count)])
}

element_names <- function(x) {
  names(x) %||% if (is.character(x)) as.vector(x)
}

# Without the names and the shape, which no element sees.
as_elements <- function(x, name) {
  if (is.null(attributes(x)) && (is.numeric(x) || is.logical(x)) && length(x) <= most_length) {
    return(x)
  }
  if (is.list(x)) {
    return(unname(as.list(x)))
  }
  is_plain <- is_array(x) || is.atomic(x) && (!is.object(x) || inherits(x, c("ts", "AsIs", "table", "cuda_array")))
  if (!is_plain || !type_of(x) %in% c(local_types, "float")) {
    stop_argument("`%s` must be numbers, strings, or a list of numeric vectors, not %s.", name, describe(x))
  }
  if (length(x) > most_length) {
    stop_argument("`%s` can have at most 2^31 - 1 elements.", name)
  }
  flat(x)
}

elements_job <- function(f, varying, shared, is_recycled) {
  tags <- names(c(varying, shared))
  calling <- function(symbols) {
    hints <- argument_hints(f, tags, length(symbols))
    own <- seq_along(varying)
    arguments <- c(Map(own_element, symbols[own], hints[own], is_recycled), Map(input_local, symbols[-own], hints[-own]))
    stats::setNames(arguments, tags)
  }
  list(given = c(f, unname(varying), unname(shared)), calling = calling, key = list(tags, length(shared), is_recycled))
}

# Parameters read best under the names of the function's arguments.
argument_hints <- function(f, tags, count) {
  tags <- tags %||% character(count)
  free <- setdiff(names(formals(f)), c(tags, "..."))
  replace(tags, !nzchar(tags), c(free, rep("x", count))[seq_len(sum(!nzchar(tags)))])
}

own_element <- function(symbol, hint, is_recycled) {
  x <- source_value(symbol)
  length <- add_parameter("int", paste(hint, "count"), call("length", symbol))
  position <- if (is_recycled) sprintf("(int)(self.index %% %s)", length) else "(int)self.index"
  if (is.list(x)) {
    return(list_piece(list(host = symbol), position))
  }
  all <- input_elements(symbol, x, paste("all", hint), may_be_fixed = FALSE)
  stored(scalar_local(all$type, all$at(position)), new_key(hint))
}
