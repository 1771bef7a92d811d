#' CUDA chunks in R Markdown and Quarto
#'
#' Once cudar is loaded, knitr has an engine named `cuda`. A chunk that opens with `{cuda}` instead
#' of `{r}` is compiled and shown as C++, and each of its kernels becomes a [function][cuda_kernel]
#' of the same name for the R chunks that follow. Load cudar in a chunk that is not cached.
#'
#' Kernels and arrays work in chunks with `cache = TRUE`. An array that a kernel changes in place is
#' cached only if the chunk assigns it, as in `y <- saxpy(n, a, x, y, .n = n)`.
#'
#' @section Chunk options:
#' * `engine.opts`: a list of `name`, `options`, `include` and `define`, as in [cuda_compile()].
#'   Headers are also looked for in knitr's `root.dir`, and beside the document.
#' * `output.var`: a name for the [module][cuda_module], as [cuda_global()] needs. It is also the
#'   way to kernels that share a name.
#' * `eval`, `echo`, `include`, `error`, `file` and `cache` work as for R.
#'
#' An option inside the chunk starts with `#|`, as for R. A line with `//|` is only a comment.
#'
#' @examplesIf requireNamespace("knitr", quietly = TRUE)
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' fence <- strrep("`", 3)
#' document <- c(
#'   paste0(fence, "{cuda}"),
#'   "__global__ void count(int *x) { x[threadIdx.x] = threadIdx.x; }",
#'   fence,
#'   paste0(fence, "{r}"),
#'   "count(integer(4), .block = 4)",
#'   fence
#' )
#' cat(knitr::knit(text = document, quiet = TRUE, envir = new.env()))
#' @name cuda-chunks
NULL

# Now or when knitr loads, so that loading cudar does not load knitr.
offer_knitr_engine <- function() {
  register <- function(...) {
    knitr::knit_engines$set(cuda = knitr_engine)
    # On a cache hit knitr calls this instead, and our own cache spares the compiler.
    knitr::cache_engines$set(cuda = cache_engine)
  }
  if (isNamespaceLoaded("knitr")) register() else setHook(packageEvent("knitr", "onLoad"), register)
}

knitr_engine <- function(options) {
  output <- run_chunk(options)
  # Every highlighter knows C++.
  options$engine <- "cpp"
  knitr::engine_output(options, options$code, output)
}

# knitr changes to the chunks' folder for an engine, but not for a cache hit.
cache_engine <- function(options) {
  previous <- setwd(knitr::opts_knit$get("root.dir") %||% document_folder() %||% ".")
  on.exit(setwd(previous))
  run_chunk(options)
}

# NULL when knitting text.
document_folder <- function() {
  input <- knitr::current_input(dir = TRUE)
  if (is_string(input) && file.exists(input)) dirname(input)
}

# Returns the text to show.
run_chunk <- function(options) {
  if (isFALSE(options$eval)) {
    return("")
  }
  # As for R, an error that would not be shown stops the knitting.
  if (!isTRUE(options$error) || isFALSE(options$include)) {
    return(define_kernels(options))
  }
  tryCatch(define_kernels(options), cuda_error = function(e) paste("Error:", conditionMessage(e)))
}

chunk_settings <- function(given) {
  # knitr lets one list hold the settings of several engines.
  settings <- as.list(if (is.list(given)) given[["cuda"]] %||% given else given)
  if (sum(nzchar(names(settings))) < length(settings)) {
    stop_argument("`engine.opts` must be a named list, such as list(options = \"-G\").")
  }
  settings[!names(settings) %in% names(knitr::knit_engines$get())]
}

define_kernels <- function(options) {
  settings <- chunk_settings(options$engine.opts)
  settings$include <- c(".", document_folder(), settings$include)
  module <- do.call("cuda_module", c(list(code = options$code %||% ""), settings))

  kernels <- as.list(module)
  short <- sub("^(\\w+::)*(\\w+).*", "\\2", names(kernels))
  is_unique <- !short %in% short[duplicated(short)]
  defined <- stats::setNames(kernels, short)[is_unique]
  if (!is.null(options$output.var)) {
    defined[[check_string(options$output.var, "output.var")]] <- module
  }
  list2env(defined, knitr::knit_global())
  ""
}
