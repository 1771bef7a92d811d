#' See the CUDA that cudar writes, or the work that it replays
#'
#' `cuda_explain()` gives the source of the kernel for an R function, as [cuda_sapply()] and its kin
#' translate it, with each R statement as a comment. For an array whose work is still pending, it
#' gives the kernel that would store it. It runs nothing, and for a function it needs no device.
#'
#' The code depends on the types of a function's arguments. With none in `...`, you see the
#' function as it last ran. If it has not run, each argument with no default is one double.
#'
#' For a function of [cuda_jit()], it lists the kernels, the memory and the guards of the recording
#' that was used last. With arguments in `...`, it calls the function first.
#'
#' @param x A function, or a [cuda_array].
#' @param ... Arguments to call the function with, as one element would.
#' @return Lines of text, which print as they are. Their form may change in any version.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' halvings <- function(x) {
#'   steps <- 0L
#'   while (x > 1) {
#'     x <- x / 2
#'     steps <- steps + 1L
#'   }
#'   steps
#' }
#' cuda_explain(halvings)
#'
#' x <- cuda_array(precip)
#' cuda_explain(exp(-x / 2) + 1)
#' @export
cuda_explain <- function(x, ...) {
  # The function's own argument may be called `x` too.
  if (!is.function(x) && ...length() > 0 && inherits(..1, "cuda_jit")) {
    do.call(..1, c(list(x = x), list(...)[-1]), quote = TRUE)
    return(cuda_explain(..1))
  }
  lines <- if (inherits(x, "cuda_jit") && is.function(x)) {
    explained_jit(x, ...)
  } else if (is.function(x)) {
    function_source(x, list(...))
  } else if (is_array(x) && ...length() == 0) {
    pending_source(x)
  } else {
    stop_argument("`x` must be a function, or a cuda_array by itself, not %s.", describe(x))
  }
  structure(lines, class = "cuda_explanation")
}

function_source <- function(f, arguments) {
  if (inherits(f, "cuda_kernel")) {
    stop_argument("`x` is a kernel, which is CUDA already.")
  }
  latest <- if (length(arguments) == 0) programs_of(f)
  if (length(latest) > 0) {
    return(latest[[1]]$source)
  }
  if (length(arguments) == 0) {
    needed <- needed_formals(formals(args(f)))
    arguments <- lapply(stats::setNames(nm = needed), function(name) 1)
  }
  calling <- function(symbols) {
    hints <- argument_hints(f, names(arguments), length(symbols))
    # They stand for values that differ among the elements, so R does no work on them.
    unshared <- function(x) if (x$kind == "vector") x[names(x) != "host"] else x
    locals <- lapply(Map(input_local, symbols, hints), unshared)
    stats::setNames(locals, names(arguments))
  }
  translated_program(new_job(c(f, unname(arguments)), calling))$source
}

pending_source <- function(x) {
  program <- .Call(C_expression_program, x)
  if (is.null(program)) {
    return("// This array has no pending expression.")
  }
  kernel_source("store", list(program), step_notes(program))
}

# Each step that is one of R's functions, in R.
step_notes <- function(program) {
  devices <- vapply(operations, `[[`, "", "device")
  vapply(seq_along(program$op), function(k) {
    operands <- lapply(paste0("v", program$operands[[k]]), as.name)
    row <- operations[base::match(sub("<.*", "", program$op[k]), devices)][[1]]
    code <- if (identical(program$op[k], "arith::square")) {
      call("^", operands[[1]], 2)
    } else if (!is.null(row) && row$device != "same") {
      as.call(c(as.name(row$name), operands))
    }
    if (is.null(code)) "" else paste0(" ", c_comment(deparse(code, 500)))
  }, "")
}

#' @export
print.cuda_explanation <- function(x, ...) {
  writeLines(x)
  invisible(x)
}
