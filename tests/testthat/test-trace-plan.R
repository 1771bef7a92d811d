work_names <- function(counter) {
  vapply(replayed_work(counter), `[[`, "", "name")
}

uses_of <- function(counter, name) {
  sum(unlist(lapply(replayed_work(counter), `[[`, "functions")) == name)
}

test_that("dead work is dropped", {
  counter <- expect_replayed(dim = c(20, 3), function(x) {
    unused <- list(crossprod(x), sum(x), cuda_compute(exp(x)), sort(x[, 1], na.last = TRUE))
    x + 1
  })
  expect_identical(work_names(counter), "stores")
})

test_that("repeated work is done once", {
  counter <- expect_replayed(dim = c(20, 3), function(x) {
    exp(x %*% t(x)) + exp(x %*% t(x)) * rowSums(x) / rowSums(x)
  })
  expect_identical(work_names(counter), c("cuBLAS product", "margins<total>", "stores"))
  expect_identical(uses_of(counter, "math::exp"), 1L)
})

test_that("work is not taken for the same once its input has been written", {
  saxpy <- cuda_kernel(saxpy_code)
  expect_replayed(function(x) {
    y <- cuda_compute(x * 2)
    z <- cuda_compute(x * 2)
    first <- list(cumsum(y), y + 1, sum(y))
    saxpy(50, 1, x, y, .n = 50)
    list(first, cumsum(y), y + 1, sum(y), z - 1)
  })
})

test_that("a kernel that writes one of two equal arrays reads the other", {
  turn <- cuda_kernel("
    __global__ void turn(const double *from, double *to) {
      to[threadIdx.x] = from[49 - threadIdx.x];
    }")
  expect_replayed(function(x) {
    first <- cuda_clone(x)
    turn(cuda_clone(x), first, .block = 50)
  })
})

test_that("reductions of the same extents share a kernel", {
  counter <- expect_replayed(function(x) c(sum(x), max(x), sum(x > 0)), 10000)
  expect_identical(work_names(counter), "reduce<bundle<total, bundle<extremes, total>>>")
  counter <- expect_replayed(function(x) list(colSums(x), colMeans(x^2), rowSums(x)), c(5000, 3))
  expect_identical(work_names(counter), c("margins<bundle<total, total>>", "margins<total>"))
  counter <- expect_replayed(function(x) colSums(x * colSums(x)[1:2]), c(20, 3))
  expect_length(work_names(counter), 2)
})

test_that("what is costly and used again is stored, and what is cheap is not", {
  used_twice <- function(y) list(rowSums(y), colSums(y))
  costly <- expect_replayed(function(x) used_twice(pnorm(x)), c(1000, 400))
  expect_identical(work_names(costly), c("store", "margins<total>", "margins<total>"))
  cheap <- expect_replayed(function(x) used_twice(cuda_compute(x + 1)), c(1000, 400))
  expect_identical(work_names(cheap), c("margins<total>", "margins<total>"))
})

test_that("a long loop is cut into kernels that fit", {
  expect_replayed(function(x, p) {
    y <- x
    for (step in 1:150) {
      flow <- p[1] * sin(x) * y
      x <- x - flow
      y <- y + flow
    }
    list(x, y)
  })
})

test_that("temporaries share one arena, and inputs are not copied", {
  counter <- expect_replayed(dim = 4096, function(x) {
    for (step in 1:20) x <- cumsum(x / 100)
    x
  })
  expect_identical(unique(work_names(counter)), "scan<sum>")
  expect_match(cuda_explain(counter$jitted), "64.0 KiB in one arena, for 608.0 KiB", all = FALSE)
})

test_that("a replay launches one graph, and a product whose input moves leaves it", {
  queued <- function(code) {
    .Call(C_queue_watch, TRUE)
    code
    as.character(.Call(C_queue_watch, FALSE))
  }
  f <- function(x, m) cumsum(exp(m) %*% cumsum(x)) + rowSums(m)
  jitted <- cuda_jit(f)
  xs <- lapply(1:4, function(k) cuda_array(c(k, 2)))
  m <- cuda_array(diag(2))
  jitted(xs[[1]], m)
  jitted(xs[[2]], m)
  expect_identical(queued(result <- jitted(xs[[3]], m)), "cuGraphLaunch")
  expect_identical(result[], f(xs[[3]], m)[])
  g <- function(x) cumsum(exp(m %*% x)) + 1
  expect_same_with_jit(g, xs[1], xs[2], xs[3], xs[4])
})

test_that("a replay goes to the current stream, and into no cuda_graph()", {
  jitted <- cuda_jit(function(x) cumsum(x) / sum(x))
  x <- cuda_array(c(1, 3))
  jitted(x)
  results <- lapply(1:3, function(k) with_cuda_stream(cuda_stream(), jitted(x * k)))
  expect_identical(cuda_collect(results), rep(list(c(0.25, 1)), 3))
  expect_error(cuda_graph(jitted(x)), class = "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED")
})

test_that("memory is steady over many replays, and goes with the function", {
  x <- cuda_array(c(1, 2))
  make <- function() cuda_jit(function(p) list(cumsum(x * p), sum(x), x + c(1, 2)))
  held <- function() c(live_handles(), cuda_memory()[["used"]])
  make()(1)
  before <- held()
  jitted <- make()
  lapply(1:3, jitted)
  settled <- c(held(), sum(gc()[, 2]))
  for (k in seq_len(if (on_gpu()) 1e5 else 2e3)) jitted(k)
  expect_true(all(c(held(), sum(gc()[, 2])) <= settled + c(0, 0, 1)))
  rm(jitted)
  expect_true(all(held() <= before))
})

test_that("cuda_explain() lists the kernels, the memory and the guards", {
  rate <- 0.5
  step <- cuda_jit(function(x, fit, n) {
    y <- if (fit$p > 0) exp(x * rate) else x
    list(sum(y) + max(y), median(y) * cuda_rnorm(n), chol(crossprod(x)))
  })
  expect_identical(as.character(cuda_explain(step)), "No recording yet. Call the function.")
  x <- cuda_array(matrix(c(1, 2, 4, 3), 2))
  lines <- cuda_explain(step, x, list(p = 1, name = "a"), 3)
  expect_snapshot(writeLines(sub("^  [0-9.]+ MiB .*MiB", "  [MiB] in one arena", lines)))
})

test_that("the kernels of merged work compile for a GPU, side by side", {
  skip_without_library("NVRTC")
  withr::local_envvar(CUDAR_CACHE_DIR = withr::local_tempdir())
  program <- .Call(C_expression_program, fused("bundled", "double", cuda_zeros(2), 1L, as = NA))
  consumers <- c("stores", "reduce<bundle<total, extremes>>", "margins<bundle<total, total>>")
  states <- lapply(consumers, function(name) generated_kernel(kernel_source(name, list(program))))
  compile_together(states, nvrtc("90", "cubin"))
  for (k in seq_along(states)) {
    expect_match(attr(states[[k]]$module$image, "kernels")[[1]]$name, "fused")
  }
  broken <- lapply(c("no code", "nor this"), generated_kernel)
  expect_error(compile_together(broken, nvrtc("90", "cubin")), class = "cuda_compile_error")
})
