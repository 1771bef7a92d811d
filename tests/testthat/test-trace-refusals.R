test_that("a function that branches on device data is run each time, with one message", {
  expect_not_replayed(function(x) if (sum(x) > 0) x else -x, "branches on.*`sum\\(x\\) > 0`")
  expect_not_replayed(function(x) if (crossprod(x) > 20) x else -x, "branches on device data")
  expect_not_replayed(function(x) fivenum(x + 1), "other R code")
  expect_not_replayed(pattern = "`max\\(abs\\(x\\)\\) > 0.1`", function(x) {
    while (max(abs(x)) > 0.1) x <- x / 2
    x
  })
})

test_that("so is one that makes a size from data", {
  expect_not_replayed(function(x) x[x > 0] + 1, "makes a size.*x\\[x > 0\\]")
  expect_not_replayed(function(x) which(x > 0), "makes a size")
  expect_not_replayed(function(x) cuda_zeros(sum(x > 0)), "makes a size.*`cuda_zeros")
  expect_not_replayed(function(x) x[seq_len(sum(x > 0))], "makes a size")
})

test_that("so is one that draws on the host", {
  expect_not_replayed(function(x) cuda_rnorm(50) + x * rnorm(1), "on the host, at `rnorm\\(1\\)`")
  n <- 50
  expect_not_replayed(function(x) x[sample(n)] * n, "on the host, at `sample\\(n\\)`")
  expect_not_replayed(function(x) x[sample(50)] + cuda_runif(50), "draws .* on the host")
  expect_not_replayed(function(x) x + stats::rhyper(1, 5, 5, 5) + cuda_runif(50), "on the host")
})

test_that("so is one that assigns outside itself", {
  count <- 0
  expect_not_replayed(pattern = "assigns outside itself, at `count <<- count \\+ 1`", function(x) {
    count <<- count + 1
    x + 1
  })
  expect_identical(count, 6)
  state <- new.env()
  expect_not_replayed(function(x) (state$last <- x * 2) + 1, "assigns outside itself")
  expect_identical(state$last[], 2 * sin(3 * (1:50)^2))
  expect_replayed(function(x) {
    total <- 0
    own <- new.env()
    lapply(1:3, function(k) total <<- total + sum(x * k))
    own$total <- total
    own$total
  })
})

test_that("so is one that does anything else that a replay could not", {
  hidden <- list2env(list(a = 1))
  expect_not_replayed(function(x) x + with(hidden, a), "environment from outside")
  expect_not_replayed(function(x) x + (Sys.time() > 0), "the time")
  expect_not_replayed(function(x) with_cuda_stream(cuda_stream(), x + 1), "stream")
  expect_not_replayed(function(x) curand_uniform(curand_generator(seed = 1), 50) + x, "cuRAND")
  counter <- counted_jit(function(x) function() x + 1)
  expect_identical(counter$call(cuda_array(1))()[], 2)
  expect_identical(counter$call(cuda_array(2))()[], 3)
  expect_match(counter$told, "returns a function")
})

test_that("the message names the line, and other branches are still replayed", {
  path <- withr::local_tempfile(fileext = ".R")
  writeLines(con = path, c(
    "# Trims", "trim <- function(x, drops) {", "  y <- x + 1", "  if (drops) y[y > 1] else y", "}"
  ))
  source(path, local = TRUE, keep.source = TRUE)
  jitted <- cuda_jit(trim)
  x <- cuda_array(c(-1, 1))
  said <- expect_message(jitted(x, TRUE), "trim\\(\\).* line 4 of ", class = "cuda_not_replayed")
  expect_identical(said$line, 4L)
  expect_match(cuda_explain(jitted), "^Not replayed")
  expect_silent(jitted(x, TRUE))
  expect_match(cuda_explain(jitted, x, FALSE)[1], "Kernels: 1")
})

test_that("printing happens only while recording, and stops nothing", {
  jitted <- cuda_jit(function(x, p) {
    total <- sum(x * p)
    cat(sprintf("total %g at %g\n", total, p))
    print(x + 1)
    total
  })
  expect_output(jitted(cuda_array(1:2), 2), "total 6 at 2.*2 3")
  expect_identical(expect_silent(jitted(cuda_array(3:4), 3)), 21)
})

test_that("an error or Ctrl-C while recording leaves nothing behind", {
  x <- cuda_array(c(1, 2))
  interrupt <- structure(list(), class = c("interrupt", "condition"))
  failure <- NULL
  f <- function(x) {
    y <- cuda_compute(x + sum(x))
    if (!is.null(failure)) stop(failure)
    y
  }
  cuda_jit(f)(x)
  jitted <- cuda_jit(f)
  level <- compiler::enableJIT(-1)
  before <- c(live_handles(), cuda_memory()[["used"]])
  for (failure in list(simpleError("no"), interrupt)) {
    expect_identical(tryCatch(jitted(x), condition = identity), failure)
    expect_true(all(c(live_handles(), cuda_memory()[["used"]]) <= before))
    expect_identical((x + 1)[], c(2, 3))
  }
  expect_identical(compiler::enableJIT(-1), level)
  failure <- NULL
  expect_identical(c(jitted(x)[], jitted(x)[]), c(4, 5, 4, 5))
})

test_that("an array in a condition can be read", {
  jitted <- cuda_jit(function(x) stop(errorCondition("no", data = cuda_compute(x + 1))))
  expect_identical(catch(jitted(cuda_array(1)))$data[], 2)
})

test_that("what is only printed is free, and what else it feeds is not", {
  x <- cuda_array(c(1, 2))
  scaled <- function(x, rate) {
    (function() message(rate))()
    x * rate
  }
  expect_same_with_jit(function(a) scaled(x, if (a > 2) 0.1 else 1), list(1), list(3), runs = 2)
  reporting <- cuda_jit(function(x) print(paste("sum", sum(x))))
  expect_output(expect_message(reporting(x), "uses what it has printed"), "sum 3")
  expect_output(expect_invisible(reporting(x + 1)), "sum 5")
  path <- withr::local_tempfile()
  expect_not_replayed(function(x) cat(sum(x), "\n", file = path, append = TRUE), "uses files")
  expect_length(readLines(path), 6)
})

test_that("a result with parts that a replay cannot make is refused", {
  fit <- setClass("jit_fit", representation(total = "numeric"), where = environment())
  expect_not_replayed(function(x) fit(total = sum(x)), "cannot")
  expect_not_replayed(function(x) call("f", sum(x)), "hidden parts")
  counter <- counted_jit(function() new.env(parent = emptyenv()))
  expect_false(identical(counter$call(), counter$call()))
})

test_that("captured output and a closure's environment are refused", {
  expect_not_replayed(function(p) capture.output(print(p)), "uses what it has printed")
  helper <- function() NULL
  expect_not_replayed(function(x) x * length(environment(helper)), "reads an environment")
})

test_that("the message names R code that reads an array", {
  expect_not_replayed(function(x) t.test(x * 2)$p.value, "at `t.test\\(x \\* 2\\)`")
})

test_that("a function that a plain call has room for does not run out of memory", {
  x <- cuda_array(numeric(20000) + 1e-6)
  withr::local_options(cudar.memory_limit = {
    cuda_memory_trim()
    sum(cuda_memory()[c("used", "cached")]) + 4e6
  })
  adding <- function(x) {
    for (i in 1:40) x <- cuda_compute(x + rep(i + 0, 20000))
    x
  }
  counter <- expect_same_with_jit(adding, list(x), list(x), runs = NULL)
  expect_match(counter$told, "quarter of the device's memory")
  summing <- function(x) {
    for (i in 1:60) x <- cumsum(x)
    .colSums(x, 20000, 1)
  }
  expect_same_with_jit(summing, list(x), runs = NULL)
})

test_that("an array whose work could not run is an error, and not garbage", {
  local_emulator()
  x <- cuda_array(c(1, 2))
  jitted <- cuda_jit(function(x) {
    running <- cumsum(x)
    list(running, tryCatch(sum(running), cuda_error = function(e) NA))
  })
  local_fault("cuLaunchKernel", 999L)
  result <- jitted(x)
  expect_error(result[[1]][], "was lost", class = "cuda_handle_error")
})
