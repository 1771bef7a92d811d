data <- cuda_array(sin(1:2000))
resampled <- function(i) c(i = i, mean = mean(sample(data, replace = TRUE)), late = data[i * 250])

expect_shared_alike <- function(cluster) {
  for (count in c(9, 1)) {
    alone <- seeded(cuda_sapply(seq_len(count), resampled))
    shared <- seeded(cuda_sapply(seq_len(count), resampled, .cluster = cluster))
    testthat::expect_identical(shared, alone)
  }
}

test_that("workers give the bits and the errors of one device, and one that dies is named", {
  cluster <- local_cluster(2)
  workers <- cuda_workers(cluster, cuda_device())
  expect_shared_alike(cluster)
  f <- function(n) if (n < 0) stop("below ", n) else if (n > 2) seq_len(n) / 2 else seq_len(n)
  on_cluster <- function(x) cuda_sapply(x, f, .cluster = cluster)
  expect_identical(on_cluster(c(2, 2, 2, 2.5))[], sapply(c(2, 2, 2, 2.5), f))
  expect_error(on_cluster(c(1, -1, -2, 1)), "element 2: below -1", class = "cuda_element_error")
  expect_error(on_cluster(c(1, 1, 2, -1)), "element 3: its result", class = "cuda_element_error")
  # The second worker's loop has to be stopped.
  endless <- function(i) if (i == 1) stop("first") else repeat i <- i + 0L
  expect_error(
    cuda_sapply(1:2, endless, .cluster = cluster), "element 1: first",
    class = "cuda_element_error"
  )

  tools::pskill(workers$pid[1], tools::SIGKILL)
  expect_error(on_cluster(1:2), "number 1 of the cluster", class = "cuda_unavailable")
  # The other's answers have all been read.
  expect_identical(parallel::clusterCall(cluster[2], Sys.getpid)[[1]], workers$pid[2])
})

waits <- function(x) {
  while (x > 0) x <- x + 0
  x
}

expect_loop_ended <- function(new_cluster) {
  skip_without_interrupts()
  run <- in_new_r({
    cluster <- .(substitute(new_cluster))
    waits <- .(waits)
    cuda_sapply(0, waits, .cluster = cluster)
    system(sprintf("sleep 1 && kill -INT %d", Sys.getpid()), wait = FALSE)
    outcome <- tryCatch(cuda_sapply(1, waits, .cluster = cluster), interrupt = function(i) "ended")
    list(outcome, cuda_sapply(-1, waits, .cluster = cluster)[])
  })
  testthat::expect_identical(run$value, list("ended", -1))
}

test_that("Ctrl-C ends an endless loop in a worker", {
  expect_loop_ended(parallel::makeCluster(1))
})

test_that("a time limit ends an endless loop in a worker, and is no failure of the worker", {
  withr::local_options(cli.progress_show_after = Inf)
  cluster <- local_cluster(1)
  cuda_workers(cluster, cuda_device())
  limited <- function() {
    on.exit(setTimeLimit())
    setTimeLimit(elapsed = 1, transient = TRUE)
    cuda_sapply(1, waits, .cluster = cluster)
  }
  expect_identical(cuda_sapply(0, waits, .cluster = cluster)[], 0)
  expect_error(limited(), "^reached elapsed time limit")
  expect_identical(parallel::clusterCall(cluster, sqrt, 4), list(2))
})

test_that("workers with no device are given one", {
  withr::local_envvar(CUDAR_DEVICE = NA, R_LIBS = paste(.libPaths(), collapse = ":"))
  cluster <- parallel::makeCluster(1)
  withr::defer(parallel::stopCluster(cluster))
  expect_identical(cuda_replicate(2, 1L, .cluster = cluster)[], c(1L, 1L))
})

test_that("mirai's clusters and daemons share elements too", {
  skip_if_not_installed("mirai", "2.5.0")
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = ":"))
  cluster <- mirai::make_cluster(2)
  withr::defer(mirai::stop_cluster(cluster))
  expect_shared_alike(cluster)

  mirai::daemons(2, .compute = "elements")
  withr::defer(mirai::daemons(0, .compute = "elements"))
  expect_shared_alike("elements")
  on_workers <- worker_caller("elements")
  pids <- unlist(on_workers(Sys.getpid))
  dies <- in_base(function(pid) if (Sys.getpid() == pid) tools::pskill(pid, tools::SIGKILL))
  expect_error(on_workers(dies, pids[2]), paste("process", pids[2]), class = "cuda_unavailable")
  expect_loop_ended(mirai::make_cluster(1))
})
