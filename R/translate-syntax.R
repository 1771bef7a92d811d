# The syntax that neither branches, loops nor assigns.

builtin("{", role = "syntax", function(code, is_wanted) {
  value <- constant_local(NULL)
  for (k in seq_along(code)[-1]) {
    note_statement(code[[k]], attr(code, "srcref")[[k]])
    value <- translate(code[[k]], is_wanted && k == length(code))
  }
  value
})

builtin("function", role = "syntax", function(code, is_wanted) {
  inner_function(code[[2]], code[[3]], if (length(code) > 3) code[[4]])
})

builtin("return", role = "syntax", function(code, is_wanted) {
  frame <- tr$frame
  value <- if (length(code) > 1) translate(code[[2]], frame$is_wanted) else constant_local(NULL)
  frame$returns <- c(frame$returns, list(path_end(value)))
  frame$label <- frame$label %||% fresh_name(paste("end of", frame$name))
  emit("goto %s;", frame$label)
  unreachable()
})

builtin("missing", role = "syntax", function(code, is_wanted) {
  constant_local(as.character(code[[2]]) %in% tr$frame$lacking)
})

builtin(c("::", ":::"), role = "syntax", function(code, is_wanted) {
  input_local(add_source(code), as.character(code[[3]]))
})

builtin("local", role = "syntax", function(code, is_wanted) {
  expr <- code_arguments(code, alist(expr = ))$expr
  apply_closure(inner_function(NULL, expr), list(), is_wanted)
})

# For syntax with named arguments: their code, under the names of the formals.
code_arguments <- function(code, formals) {
  given <- lapply(as.list(code)[-1], function(argument) list(kind = "code", code = argument))
  lapply(matched_arguments(formals, given, deparse(code[[1]]), is_strict = TRUE), `[[`, "code")
}

builtin("match.arg", role = "syntax", function(code, is_wanted) {
  given <- code_arguments(code, alist(arg = , choices = NULL))
  choices <- translate(given$choices %||% tr$frame$formals[[as.character(given$arg)]])
  values <- list(fixed_value(translate(given$arg), "The choice"), fixed_value(choices, "`choices`"))
  example <- as.call(c(quote(match.arg), values))
  chosen <- quietly(eval(example))
  if (is.null(chosen) && tr$frame$is_library) {
    refuse(sprintf("Here `%s` must be one of %s.", deparse(given$arg), quoted(values[[2]])))
  }
  fail_if(is.null(chosen), list(example = example))
  constant_local(chosen)
})

# As do.call() writes its arguments.
builtin("quote", role = "syntax", function(code, is_wanted) literal_local(code[[2]]))

builtin("(", role = "syntax", function(code, is_wanted) translate(code[[2]], is_wanted))

builtin(c("identity", "force", "invisible"), function(x = constant_local(NULL)) x)

builtin("suppressWarnings", function(expr) expr)
