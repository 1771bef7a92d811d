# apply() and outer() with a function of the user's.

# What the device cannot do runs in R, and the notice of the download says why.
or_on_host <- function(code) {
  unable <- NULL
  result <- tryCatch(
    code,
    cuda_translation_error = function(e) unable <<- e,
    cuda_element_error = function(e) if (isTRUE(e$is_limit)) unable <<- e else stop(e)
  )
  if (is.null(unable)) {
    return(result)
  }
  with_download_reason(conditionMessage(unable), no_kernel(conditionMessage(unable)))
}

# list(values, labels), as applied() gives. `labels` are the dimnames of a slice.
translated_slices <- function(f, slices, extents, labels, shared) {
  if (length(extents) > 2 || length(slices$x) > most_length) {
    no_kernel("A function is translated only for vectors and matrices, of under 2^31 in all.")
  }
  segments <- slices$segments
  layout <- as.list(as.integer(c(segments[c("length", "apart")], c(extents, 1, 1)[1:2])))
  labels <- c(unname(labels), list(NULL, NULL))[1:2]
  tags <- c("", tags_of(shared))
  calling <- function(symbols) {
    hints <- argument_hints(f, tags, length(tags))
    slice <- own_slice(symbols[1:4], hints[1], length(extents) == 2)
    stats::setNames(c(list(slice), Map(input_local, symbols[-(1:4)], hints[-1])), tags)
  }
  given <- c(f, list(slices$x, layout), labels, unname(shared))
  job <- new_job(given, calling, "apply", tags, length(extents))
  result <- or_on_host(run_job(job, segments[["count"]]))
  if (result$is_null) {
    no_kernel("The function gives NULL.")
  }
  # R keeps the names only if all the slices give the same.
  first <- if_any_named(result$names[, 1])
  list(values = result$values, labels = if (isTRUE(all(result$names == first))) first)
}

# `symbols` are those of the array, its layout, and the labels of a slice's two dimensions.
own_slice <- function(symbols, hint, is_matrix) {
  all <- input_elements(symbols[[1]], source_value(symbols[[1]]), paste("all", hint), FALSE)
  layout <- lapply(c(length = 1, apart = 2, rows = 3, columns = 4), function(k) {
    add_parameter("int", "layout", call("[[", symbols[[2]], k))
  })
  start <- "(int)(self.index %% %1$s + self.index / %1$s * %1$s * %2$s)"
  first <- copied(sprintf(start, layout$apart, layout$length))
  labels <- lapply(symbols[3:4], function(symbol) {
    text <- source_value(symbol)
    is_few <- length(text) <= most_fixed_names
    add_source(bquote(if (length(.(symbol)) <= most_fixed_names) .(symbol)), is_exact = TRUE)
    if (!is_few) input_elements(symbol, text, "labels") else if (length(text)) constant_local(text)
  })
  length <- if (!is_matrix && !is.null(labels[[1]]$known)) labels[[1]]$length else layout$length
  at <- function(k) all$at(term(first + k * layout$apart))
  slice <- new_local(all$type, length, at, is_cheap = TRUE)
  slice <- if (is_matrix) {
    names(labels) <- c("rows", "columns")
    reshaped(slice, layout$rows, layout$columns, TRUE, labels)
  } else {
    reshaped(slice, labels = list(names = labels[[1]]))
  }
  replace(slice, "is_fixed", TRUE)
}

# R's calls that take one value, and so stop or warn when a function of numbers is given vectors.
scalar_calls <- c("if", "while", "&&", "||", "switch", ":", "seq_len")

# outer() calls its function once, on all the pairs. One that cannot take them gets each by itself.
on_pairs <- function(.f, .pair, ...) {
  count <- .Call(C_array_length, .pair[[1]])
  if (is.primitive(.f) || identical(.f, real_product) || count < 2) {
    return(.f(.pair[[1]], .pair[[2]], ...))
  }
  inner <- if (all(lengths(list(...)) == 1)) unvectorized(.f)
  result <- if (is.null(inner)) called_on_vectors(.f, .pair, ...)
  if (!is.null(result)) {
    return(result[[1]])
  }
  job <- elements_job(inner %||% .f, lapply(.pair, flat), list(...), c(FALSE, FALSE))
  or_on_host(run_job(job, count))$values
}

# The function that Vectorize() made this one from, or NULL.
unvectorized <- function(f) {
  if (!is.null(environment(f)$vectorize.args)) environment(f)$FUN
}

# A list of the result, or NULL if the function needs single numbers.
called_on_vectors <- function(.f, .pair, ...) {
  give_up <- function(condition) {
    call <- conditionCall(condition)
    if (is.call(call) && is.name(call[[1]]) && as.character(call[[1]]) %in% scalar_calls) {
      invokeRestart("take_each_pair")
    }
  }
  withRestarts(
    withCallingHandlers(list(.f(.pair[[1]], .pair[[2]], ...)), error = give_up, warning = give_up),
    take_each_pair = function() NULL
  )
}
