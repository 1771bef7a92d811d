# A program is a function's CUDA source, with all that R needs to run it. It holds none of the data.

# A job says what to translate. `given` has the function, and then the values that it is called
# with. `calling()` makes the function's arguments from the symbols of those values, and `...` is
# all else that it depends on. Unless the job `keeps_rows`, a result's shape counts for nothing.
new_job <- function(given, calling, ...) {
  list(given = given, calling = calling, key = list(...), keeps_rows = FALSE)
}

# As in inst/kernels/fields.h: the rows of a result that is no matrix, and of one that may be any.
no_rows <- -1
any_rows <- -2

translated_program <- function(job, relaxed = character()) {
  repeat {
    program <- tryCatch(
      with_translation(relaxed, refusing_odd_code(write_program(job))),
      start_over = identity
    )
    if (!inherits(program, "start_over")) {
      return(program)
    }
    relaxed <- program$relaxed
  }
}

write_program <- function(job) {
  tr$found$.given <- job$given
  f <- host_function(add_source(quote(.given[[1]])), "FUN")
  # R's own functions, which may be given as they are, need a frame to be called from.
  tr$frame <- new_frame(closure_local(function() NULL, "FUN", is_library = TRUE))
  symbols <- lapply(seq_along(job$given)[-1], function(k) add_source(call("[[", quote(.given), k)))
  result <- if_reached(write_result(apply_function(f, job$calling(symbols)), job$keeps_rows))
  lines <- tidied(all_lines(tr$lines))
  words <- unique(all_matches(paste(lines[!startsWith(lines, "//")], collapse = " "), "\\w+"))
  parameters <- tr$parameters[names(tr$parameters) %in% words]
  result <- result %||% list(type = "logical", width = 0, rows = no_rows, has_names = FALSE)
  result$rows <- if (job$keeps_rows) result$rows else any_rows
  list2env(parent = emptyenv(), c(result, list(
    source = program_source(translated_name(job$given[[1]]), lines, words, parameters, result$type),
    inputs = inputs_code(parameters), sites = tr$sites, strings = tr$strings, tags = tr$tags,
    relaxed = tr$relaxed, draws = "rng" %in% words, longest = tr$longest,
    has_vectors = any(c("vector", "reduce", "reduce_part", "store", "reserve", "which") %in% words),
    has_loops = "goes_on" %in% words, cells = 0
  )))
}

# Gives what the host needs to know of the result.
write_result <- function(x, keeps_rows) {
  if (x$kind != "vector" || x$type == "character" || !is.null(x$levels)) {
    of_vector <- if (is.null(x$levels)) "a string" else "a factor"
    what <- switch(x$kind, vector = of_vector, list = "a list", "not numbers")
    refuse(sprintf("The result is %s.", what), "Return numbers, as in c(mean = m, sd = s).")
  }
  emit(c_comment("The result"))
  rows <- term(if (x$is_matrix) x$rows else no_rows)
  emit_checked("has_width", x$length, rows)
  emit_call("self.give", "out", x$length, c_lambda(x$at))
  kept <- x$labels[intersect(names(x$labels), c("names", if (keeps_rows) c("rows", "columns")))]
  varies <- any(vapply(kept, function(labels) is.null(labels$known), NA))
  if (varies) {
    emit_call("self.give", "names", term(x$length + 1), c_lambda(result_labels(x, kept)))
  }
  emit_call("self.finish", x$tag, !is.character(x$tag))
  list(
    type = if (x$type == "NULL") "logical" else x$type,
    width = if (is.character(x$length)) 1 else x$length,
    rows = if (is.character(rows)) no_rows else rows,
    labels = lapply(x$labels, function(labels) labels$known[[1]]), has_names = varies
  )
}

# A result's names, or those of its rows and then of its columns. Those are at most one more.
result_labels <- function(x, labels) {
  at <- function(which) (labels[[which]] %||% blank_labels(0))$at
  of_vector <- in_pieces(list(at("names"), at("none")), list(x$length))
  ends <- list(x$rows, term(x$rows + x$columns))
  of_matrix <- in_pieces(list(at("rows"), at("columns"), at("none")), ends)
  function(k) term(if (x$is_matrix) of_matrix(k) else of_vector(k))
}
