#' Capture launches once, and replay them quickly
#'
#' Runs `code`, but notes its kernel launches and [copies][cuda_copy] instead of queueing them. The
#' result replays them all with one call to the driver, which is much faster than launching many
#' small kernels one by one. For a function that also computes with arrays, use [cuda_jit()].
#'
#' The R code runs only once, so its loops, conditions and numbers are fixed. What can change is the
#' contents of the arrays: set them in place, with [cuda_copy()] or a kernel. A graph keeps its
#' arrays and kernels alive, and treats the arrays as a launch does. So it waits for work on them on
#' other streams, and never changes an array that was computed from them earlier. `x[i] <- value`
#' is not in place: it makes `x` a new array, and the graph goes on using the old one.
#'
#' The arrays must exist already, on one device; [cuda_compute()] evaluates one that is pending.
#' Inside `code`, it is an error of class `CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED` to allocate,
#' upload, do arithmetic on arrays, download, wait or record an event. No harm is done by that
#' error. A graph can be replayed inside `code`, and becomes part of the new one.
#'
#' Steps run in the order of capture, whichever streams they named. A graph cannot be saved.
#'
#' @param code Launches and copies.
#' @return A function of class `cuda_graph`, with one argument: `.stream`, a [stream][cuda_stream]
#'   to use instead of the current one. It queues the work, and gives the status invisibly.
#' @examples
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' halve <- cuda_kernel("__global__ void halve(double *x) { x[threadIdx.x] /= 2; }")
#' x <- cuda_zeros(3)
#' g <- cuda_graph(for (i in 1:10) halve(x, .block = 3))
#'
#' cuda_copy(c(1024, 2048, 4096), x)
#' g()
#' x[]
#' @export
cuda_graph <- function(code) {
  handle <- capture_steps(code)
  steps <- .Call(C_graph_build, handle)
  if (steps == 0 && is.function(code)) {
    stop_argument("`code` is a function, and ran nothing. Call it, as in cuda_graph(f()).")
  }
  replayer(handle, steps)
}

capture_steps <- function(code) {
  handle <- .Call(C_capture_begin)
  on.exit(.Call(C_capture_end))
  code
  handle
}

replayer <- function(handle, steps) {
  force(handle)
  force(steps)
  structure(
    function(.stream = NULL) invisible(.Call(C_graph_launch, handle, .stream)),
    class = c("cuda_graph", "function")
  )
}

free_graph <- function(graph) {
  .Call(C_graph_free, environment(graph)$handle)
}

#' @export
print.cuda_graph <- function(x, ...) {
  state <- environment(x)
  device <- handle_device(state$handle)
  steps <- paste(state$steps, if (state$steps == 1) "step" else "steps")
  place <- if (is.null(device)) "freed" else paste(steps, "on", device_label(device))
  cat("<cuda_graph> ", place, "\n", sep = "")
  invisible(x)
}
