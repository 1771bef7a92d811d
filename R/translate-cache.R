# Keeps each function's programs, and tells at each call which of them still fits.

# R code that gives the kernel's own arguments, or NULL if the program no longer fits its inputs.
inputs_code <- function(parameters) {
  check <- function(found, expected) {
    bquote(if (!identical(.(found), quote(.(expected)))) return(NULL))
  }
  steps <- lapply(tr$sources, function(source) {
    found <- call("<-", source$symbol, source$code)
    check(if (source$is_exact) found else call("input_signature", found), source$signature)
  })
  functions <- lapply(unname(tr$functions), function(noted) {
    check(call("mget", names(noted$found), noted$scope, "function", list(NULL), TRUE), noted$found)
  })
  values <- as.call(c(quote(list), lapply(unname(parameters), `[[`, "code")))
  as.call(c(quote(`{`), steps, functions, values))
}

# list(program, arguments, strings), or NULL if the program does not fit.
bound_program <- function(program, job, scope = topenv()) {
  strings <- new.env(parent = emptyenv())
  strings$text <- program$strings
  strings$tags <- program$tags
  arguments <- eval(program$inputs, list(.given = job$given, .strings = strings), scope)
  if (!is.null(arguments)) list(program = program, arguments = arguments, strings = strings)
}

most_functions <- 256
most_variants <- 8

# A closure is made afresh each time that its definition runs, but its code stays.
function_key <- function(f) {
  if (is.primitive(f)) f else list(formals(f), body(f))
}

# For any kind of job, the latest first.
programs_of <- function(f) {
  utils::gethash(remember("programs", utils::hashtab()), function_key(f))
}

prepared_job <- function(job) {
  for (program in programs_of(job$given[[1]])) {
    bound <- if (identical(program$key, job[c("key", "keeps_rows")])) bound_program(program, job)
    if (!is.null(bound)) {
      return(bound)
    }
  }
  translated_job(job)
}

# `disproved` is a program that an element has shown to assume too much.
translated_job <- function(job, relaxed = character(), disproved = NULL) {
  program <- translated_program(job, relaxed)
  program$key <- job[c("key", "keeps_rows")]
  others <- Filter(function(other) !identical(other, disproved), programs_of(job$given[[1]]))
  if (utils::numhash(the$programs) >= most_functions) {
    utils::clrhash(the$programs)
  }
  kept <- utils::head(c(program, others), most_variants)
  utils::sethash(the$programs, function_key(job$given[[1]]), kept)
  bound_program(program, job) %||% abort(
    "The function's inputs change each time that they are read. Give them fixed values.",
    "cuda_translation_error"
  )
}
