# Rewrites the R code of a copy of the package, so that each statement leaves a file when it first
# runs. covr places the marks. By itself it would do so as the package loads: too late for what runs
# in the build, blind to the functions in tables, and half a minute for every R that a test starts.
# Usage: Rscript tools/coverage-mark.R folder

folder <- commandArgs(TRUE)
covr <- asNamespace("covr")
options(keep.parse.data = TRUE)

# Replaces each outermost call that `is_wanted`.
rewrite <- function(code, is_wanted, replacement) {
  if (is.call(code) && is_wanted(code)) {
    return(replacement(code))
  }
  for (k in which(vapply(as.list(code), is.recursive, NA))) {
    code[[k]] <- rewrite(code[[k]], is_wanted, replacement)
  }
  code
}

calls_to <- function(...) {
  function(code) any(vapply(c(...), identical, NA, code[[1]]))
}

marked_function <- function(code) {
  # These are translated to kernels, and R never runs them.
  if (calls_to(quote(library_function))(code)) {
    return(code)
  }
  f <- covr$trace_calls(eval(code), "")
  # An R that a test starts may not find covr.
  own_mark <- function(count) bquote(cudar:::.mark(.(count[[2]])))
  rewrite(call("function", formals(f), body(f)), calls_to(quote(covr:::count)), own_mark)
}

dir.create(file.path(folder, "marked"))
for (path in dir(file.path(folder, "cudar/R"), full.names = TRUE)) {
  code <- parse(path, keep.source = TRUE, encoding = "UTF-8")
  code <- rewrite(code, calls_to(quote(`function`), quote(library_function)), marked_function)
  marked <- file.path(folder, "marked", basename(path))
  saveRDS(code, marked)
  writeLines(deparse(bquote(eval(readRDS(.(marked))))), path)
}
saveRDS(as.list(covr$.counters), file.path(folder, "statements.rds"))

marking <- bquote(.mark <- local({
  seen <- new.env()
  function(key) {
    if (is.null(seen[[key]])) seen[[key]] <- file.create(file.path(.(folder), "run", key))
  }
}))
writeLines(deparse(marking), file.path(folder, "cudar/R/0.R"))
