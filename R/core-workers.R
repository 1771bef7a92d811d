#' Give each worker of a cluster a device
#'
#' To use several GPUs or machines, start workers with parallel or mirai, and call `cuda_workers()`
#' once. It attaches cudar in each worker, and deals out each machine's GPUs in turn to the workers
#' there. Then send work as usual: arrays travel with their data and kernels with their source or
#' image, to a worker and back. Streams, events, graphs and generators stay in their process.
#'
#' Workers must be new R processes, as `makeCluster()` and `daemons()` start them. CUDA does not
#' survive a fork, so `mclapply()` and `makeForkCluster()` fail once this process has used it.
#'
#' @section A kernel that may crash:
#' A fault in a kernel ends all GPU work in its process, so run a doubtful one in a worker. Both
#' packages turn an uncaught error into text of their own, so catch the condition in the worker,
#' return it, and signal it again here, with all its classes. Download inside the `tryCatch()`,
#' since a fault shows only when R waits. Afterwards replace the worker; this R is unharmed. The
#' last example does so.
#'
#' @param cluster A cluster from `parallel::makeCluster()` or `mirai::make_cluster()`; the name of a
#'   mirai compute profile; or `NULL` for the current mirai daemons, which must have connected.
#' @param devices The devices to deal out on each machine: GPUs' numbers, or `"emulator"`. The
#'   default is all of its GPUs.
#' @return A data frame with each worker's `host`, process `pid` and `device`, invisibly.
#' @examplesIf requireNamespace("parallel", quietly = TRUE)
#' \dontshow{if (!cuda_available()) cuda_set_device("emulator")}
#' \donttest{
#' cluster <- parallel::makeCluster(2)
#' cuda_workers(cluster, devices = cuda_device())
#'
#' twice <- cuda_kernel("__global__ void twice(double *x) { x[threadIdx.x] *= 2; }")
#' parts <- list(cuda_array(c(1, 2)), cuda_array(c(3, 4)))
#' results <- parallel::parLapply(cluster, parts, twice, .block = 2)
#' cuda_collect(results)
#'
#' # A write through NULL. On a GPU, the condition is a cuda_fatal_error.
#' attempt <- function(kernel) {
#'   tryCatch(cuda_error = identity, {
#'     kernel(NULL, .block = 1)
#'     cuda_synchronize()
#'   })
#' }
#' outcome <- parallel::clusterCall(cluster[1], attempt, twice)[[1]]
#' parallel::stopCluster(cluster)
#' tryCatch(
#'   if (inherits(outcome, "cuda_error")) stop(outcome),
#'   CUDA_ERROR_ILLEGAL_ADDRESS = function(e) class(e)
#' )
#' twice(c(5, 6), .block = 2)
#' }
#' @export
cuda_workers <- function(cluster = NULL, devices = NULL) {
  if (!is.null(devices) && !identical(devices, "emulator")) {
    if (!is.numeric(devices) || length(devices) == 0) {
      stop_argument("`devices` must be GPUs' numbers or \"emulator\", not %s.", describe(devices))
    }
    devices <- vapply(devices, check_whole, 0, most = .Machine$integer.max, name = "devices")
  }
  on_workers <- worker_caller(cluster)
  workers <- do.call(rbind, on_workers(in_base(describe_worker)))
  if (!all(workers$has_cudar)) {
    hosts <- unique(workers$host[!workers$has_cudar])
    abort(sprintf("The workers on %s cannot load cudar.", quoted(hosts)), "cuda_unavailable")
  }
  workers <- workers[c("host", "pid")]
  workers$turn <- stats::ave(workers$pid, workers$host, FUN = seq_along)
  taken <- on_workers(take_device, workers, devices)
  for (outcome in Filter(function(x) inherits(x, "error"), taken)) {
    outcome$call <- user_call()
    outcome$message <- paste0("In a worker: ", outcome$message, worker_advice(outcome, devices))
    stop(outcome)
  }
  invisible(do.call(rbind, taken))
}

# These errors point to cuda_set_device(), which would not reach the workers.
worker_advice <- function(error, devices) {
  lacks_gpu <- inherits(error, c("cuda_unavailable", "cuda_fatal_error"))
  if (lacks_gpu && !identical(devices, "emulator")) {
    "\nTo give the workers the emulator, call cuda_workers(devices = \"emulator\") instead."
  }
}

# A function that calls another once in each worker, and lists the results.
worker_caller <- function(cluster) {
  if (inherits(cluster, "cluster") && length(cluster) > 0) {
    lost <- function(e) abort(paste("A worker failed:", conditionMessage(e)), "cuda_unavailable")
    return(function(f, ...) tryCatch(parallel::clusterCall(cluster, f, ...), error = lost))
  }
  if (!is.null(cluster) && !is_string(cluster)) {
    stop_argument("`cluster` must be a cluster or a mirai profile, not %s.", describe(cluster))
  }
  if (!isNamespaceLoaded("mirai") || !isTRUE(mirai::status(cluster)$connections > 0)) {
    stop_argument("No mirai daemons have connected. Call mirai::daemons(), or give a `cluster`.")
  }
  function(f, ...) {
    call <- as.call(list(f, ...))
    results <- mirai::collect_mirai(mirai::everywhere(call, .compute = cluster))
    for (failure in Filter(mirai::is_error_value, results)) {
      abort(paste("A daemon failed:", format(failure)), "cuda_unavailable")
    }
    results
  }
}

# So that a worker without cudar can run it.
in_base <- function(f) {
  environment(f) <- baseenv()
  f
}

describe_worker <- function() {
  data.frame(
    host = Sys.info()[["nodename"]], pid = Sys.getpid(),
    has_cudar = requireNamespace("cudar", quietly = TRUE)
  )
}

take_device <- function(workers, devices) {
  tryCatch(cuda_error = identity, {
    if (!"cudar" %in% .packages()) {
      suppressPackageStartupMessages(attachNamespace("cudar"))
    }
    self <- describe_worker()[c("host", "pid")]
    turn <- c(workers$turn[workers$host == self$host & workers$pid == self$pid], 1)[1]
    cuda_set_device(deal_device(turn, devices %||% (seq_len(.Call(C_device_count)) - 1)))
    cbind(self, device = cuda_device())
  })
}

deal_device <- function(turn, devices) {
  devices[(turn - 1) %% length(devices) + 1]
}
