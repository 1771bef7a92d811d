# A function that takes nothing of the test's to a worker.
portable <- function(f) {
  environment(f) <- globalenv()
  f
}

double_it <- portable(function(x, saxpy) {
  list(y = saxpy(2, 1, x, cuda_clone(x), .n = 2), kernel = saxpy, pid = Sys.getpid())
})

crash <- portable(function(saxpy) {
  tryCatch(cuda_error = identity, saxpy(1, 1, NULL, 0, .n = 1))
})

expect_doubled <- function(results) {
  values <- lapply(results, function(result) result$y[])
  testthat::expect_identical(values, list(c(a = 2, b = 4), c(6, 8)))
  testthat::expect_false(results[[1]]$pid == Sys.getpid())
  testthat::expect_identical(results[[2]]$kernel(1, 2, 3, 4, .n = 1), 10)
}

expect_crashed <- function(outcome) {
  class <- if (on_gpu()) "cuda_fatal_error" else "cuda_error"
  error <- testthat::expect_error(stop(outcome), class = class)
  testthat::expect_s3_class(error, "CUDA_ERROR_ILLEGAL_ADDRESS")
  testthat::expect_identical(error$status, cuda_enum("CUresult", 700))
  testthat::expect_identical(saxpy_kernel()(1, 2, 3, 4, .n = 1), 10)
}

parts <- function() {
  list(cuda_array(c(a = 1, b = 2)), cuda_array(c(2, 3)) + 1)
}

test_that("workers with no GPU are pointed to the emulator", {
  withr::local_envvar(CUDAR_DRIVER = "no driver")
  expect_error(cuda_workers(local_cluster(1)), 'devices = "emulator"', class = "cuda_unavailable")
})

test_that("that advice follows from the error's class, whatever its words", {
  fail_with <- function(class, devices = NULL) {
    outcome <- errorCondition("No luck.", class = c(class, "cuda_error"))
    worker <- data.frame(host = "here", pid = 1L, has_cudar = TRUE)
    on_workers <- function(f, ...) list(if (identical(f, take_device)) outcome else worker)
    deal <- cuda_workers
    environment(deal) <- list2env(list(worker_caller = function(cluster) on_workers))
    conditionMessage(expect_error(deal(devices = devices), class = class))
  }
  expect_match(fail_with("cuda_unavailable"), 'No luck.*devices = "emulator"')
  expect_match(fail_with("cuda_fatal_error"), 'No luck.*devices = "emulator"')
  expect_identical(fail_with("cuda_argument_error"), "In a worker: No luck.")
  expect_identical(fail_with("cuda_unavailable", "emulator"), "In a worker: No luck.")
})

test_that("a parallel cluster gets devices, arrays and kernels, and its crash stays there", {
  cluster <- local_cluster(2)
  workers <- cuda_workers(cluster, if (!on_gpu()) "emulator")
  expect_identical(workers$pid, unlist(parallel::clusterCall(cluster, Sys.getpid)))
  expect_identical(workers$device, unlist(parallel::clusterEvalQ(cluster, cuda_device())))
  expect_doubled(parallel::parLapply(cluster, parts(), double_it, saxpy_kernel()))
  expect_error(cuda_workers(cluster, 63), "In a worker", class = "cuda_error")
  expect_crashed(parallel::clusterCall(cluster[1], crash, saxpy_kernel())[[1]])
})

test_that("so do mirai's daemons", {
  skip_if_not_installed("mirai", "2.5.0")
  withr::with_envvar(
    c(CUDAR_DEVICE = "99", R_LIBS = paste(.libPaths(), collapse = ":")),
    mirai::daemons(2, .compute = "gpus")
  )
  withr::defer(mirai::daemons(0, .compute = "gpus"))
  workers <- cuda_workers("gpus", cuda_device())
  expect_length(unique(workers$pid), 2)
  saxpy <- saxpy_kernel()
  expect_doubled(mirai::mirai_map(parts(), double_it, .args = list(saxpy), .compute = "gpus")[])
  expect_crashed(mirai::mirai(crash(saxpy), crash = crash, saxpy = saxpy, .compute = "gpus")[])
})

test_that("devices are dealt in turn", {
  expect_identical(deal_device(1:5, c(3, 1)), c(3, 1, 3, 1, 3))
})

test_that("bad arguments are refused", {
  expect_refused(cuda_workers(2), "cluster")
  expect_refused(cuda_workers(), "No mirai daemons")
  expect_refused(cuda_workers(devices = "gpu"), "devices")
  expect_refused(cuda_workers(devices = c(0, -1)), "devices")
})

test_that("a cluster that has stopped is unavailable", {
  cluster <- parallel::makeCluster(1)
  parallel::stopCluster(cluster)
  expect_error(cuda_workers(cluster, "emulator"), "A worker failed", class = "cuda_unavailable")
})

test_that("Ctrl-C leaves a cluster in step, whether or not the worker still answers the call", {
  skip_without_interrupts()
  run <- in_new_r({
    cluster <- parallel::makeCluster(1)
    presses <- cudar:::in_base(function(pid, loses_call) {
      tools::pskill(pid, tools::SIGINT)
      Sys.sleep(0.2)
      # The worker's loop drops a call that an interrupt ends.
      if (loses_call) signalCondition(structure(list(), class = c("interrupt", "condition")))
      numeric(1e6)
    })
    lapply(c(FALSE, TRUE), function(loses_call) {
      call <- list(presses, Sys.getpid(), loses_call)
      outcome <- tryCatch(cudar:::ask_nodes(cluster, call), interrupt = function(i) "ended")
      list(outcome, parallel::clusterCall(cluster, sqrt, 4))
    })
  })
  expect_identical(run$value, rep(list(list("ended", list(2))), 2))
})
