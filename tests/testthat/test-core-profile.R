saxpy <- cuda_kernel(saxpy_code)

# The columns that are the same on every run, in the order of the work.
pieces_of <- function(profile, kinds = setdiff(work_kinds, "compile")) {
  pieces <- attr(profile, "timeline")
  pieces <- pieces[pieces$kind %in% kinds, c("kind", "name", "bytes", "call")]
  `rownames<-`(pieces, NULL)
}

test_that("launches and copies have their names, counts, bytes and calls", {
  y <- cuda_zeros(1e4)
  profile <- cuda_profile({
    x <- cuda_array(numeric(1e4))
    for (i in 1:3) saxpy(1e4, 2, x, y, .n = 1e4)
    saxpy(1e4, 2, y, y, .n = 1e4)
    cuda_copy(y, x)
    cuda_zeros(5, "float")
    cuda_array(1:2)
    y[]
  })
  expect_s3_class(profile, c("cuda_profile", "data.frame"), exact = TRUE)
  expect_named(profile, c("kind", "name", "count", "time", "bytes", "call"))
  expect_false(is.unsorted(rev(profile$time)))
  rows <- profile[order(profile$name, profile$bytes), names(profile) != "time"]
  expect_identical(as.list(rows), list(
    kind = rep(c("copy", "kernel", "copy"), c(2, 2, 3)),
    name = c("device copy", "download", "saxpy", "saxpy", "upload", "upload", "zeros"),
    count = c(1L, 1L, 1L, 3L, 1L, 1L, 1L), bytes = c(8e4, 8e4, 8e4, 48e4, 8, 8e4, 20),
    call = c(
      "cuda_copy(y, x)", "y[]", "saxpy(10000, 2, y, y, .n = 10000)",
      "saxpy(10000, 2, x, y, .n = 10000)", "cuda_array(1:2)", "cuda_array(numeric(10000))",
      "cuda_zeros(5, \"float\")"
    )
  ))
  expect_equal(sum(profile$time), sum(attr(profile, "timeline")$time))
})

test_that("a time is the device's, and the profile waits for it", {
  spin <- cuda_kernel("__global__ void spin(int n, double *x) {
    for (int i = 0; i < n; i++) *(volatile double *)x += 1;
  }")
  x <- cuda_zeros(1)
  stream <- cuda_stream()
  turns <- if (on_gpu()) 1e6 else 2e7
  events <- list(cuda_event(), cuda_event())
  spin(1, x, .block = 1, .stream = stream)
  profile <- cuda_profile({
    cuda_event_record(events[[1]], stream)
    spin(turns, x, .block = 1, .stream = stream)
    cuda_event_record(events[[2]], stream)
    spin(1, x, .block = 1)
    NULL
  })
  expect_true(cuda_is_done())
  pieces <- attr(profile, "timeline")
  expect_identical(pieces$stream, 1:2)
  expect_identical(pieces$device, rep(as.character(cuda_device()), 2))
  expect_lte(pieces$time[1], do.call(cuda_event_elapsed, events) + 1e-5)
  expect_gt(pieces$time[1], pieces$time[2])
  # The second launch waits for the array, and that wait is no part of its time.
  expect_gte(pieces$start[2], pieces$start[1] + pieces$time[1] - 1e-5)
  expect_gte(attr(profile, "elapsed"), pieces$time[1])
})

test_that("generated kernels are named for what they do, and a returned array is evaluated", {
  run <- in_new_r({
    x <- cuda_array(1:1000 / 7)
    y <- cuda_array(1000:1 / 7)
    profile <- cuda_profile({
      sum((x - y)^2)
      cuda_sapply(x, function(v) sqrt(v) + floor(v))
      cuda_sapply(x, function(v) v * 2)
      exp(x)
    })
    # A run of new programs goes to the interpreter.
    novel <- cuda_profile(for (k in 1:12) cuda_compute(Reduce(`-`, rep(list(x), k), tanh(y))))
    list(profile, novel)
  })$value
  kernels <- pieces_of(run[[1]], "kernel")
  expect_identical(
    unique(kernels$name),
    c("reduce_total(minus, square)", "sapply(sqrt, floor)", "sapply(times)", "store(exp)")
  )
  expect_identical(kernels$call[c(1, nrow(kernels))], c("sum((x - y)^2)", "exp(x)"))
  expect_identical(kernels$bytes[nrow(kernels)], 16000)
  expect_gte(kernels$bytes[1], 16000)
  expect_setequal(
    pieces_of(run[[2]], "kernel")$name, c("store(tanh, minus)", "interpret(tanh, minus)")
  )
})

test_that("NVRTC's kernels have those names too", {
  skip_without_library("NVRTC")
  program <- .Call(C_expression_program, exp(cuda_zeros(2)))
  sources <- list(
    kernel_source("store", list(program)),
    translated_program(elements_job(function(v) is.na(v), list(1), list(), FALSE))$source
  )
  names <- vapply(sources, function(source) {
    compile_name(kernel_names(attr(cuda_compile(source, arch = "sm_90"), "kernels")))
  }, "")
  expect_identical(names, c("store(exp)", "sapply(is_na)"))
})

test_that("a translated function's time includes its run", {
  long_loop <- function(n) {
    total <- 0
    for (i in 1:n) total <- sin(total + i)
    total
  }
  job <- function(n) cuda_sapply(n, long_loop)
  job(1)
  times <- vapply(c(1, 3e5), function(n) with(cuda_profile(job(n)), sum(time[kind == "kernel"])), 0)
  expect_gt(times[2], 2 * times[1])
})

test_that("the call is the user's own, and holds no data", {
  x <- cuda_array(1:2000 / 2)
  inner <- function(z) cuda_clone(z)
  calls <- function(profile) unique(pieces_of(profile)$call)
  expect_identical(calls(cuda_profile(lapply(list(x), inner))), "cuda_clone(z)")
  expect_identical(calls(cuda_profile(local(cuda_clone(x)))), "cuda_clone(x)")
  expect_identical(calls(cuda_profile(lapply(list(x), cuda_clone))), "lapply(list(x), cuda_clone)")
  expect_identical(calls(cuda_profile(x[2:3] <- 0)), "x[2:3] <- 0")
  expect_identical(calls(cuda_profile(sum(x) + sum(x, 1)))[1], "sum(<cuda_array>, na.rm = FALSE)")
  expect_identical(notices(profile <- cuda_profile(do.call(cuda_clone, list(x)))), character())
  expect_identical(calls(profile), "<function>(<cuda_array>)")
  long <- cuda_profile(eval(bquote(cuda_clone(list(x, .(strrep("a", 200)))[[1]]))))
  expect_identical(nchar(calls(long)), 80L)
  # R's C code reads the array here, and keeps its state meanwhile.
  y <- cuda_array(c(1.5, 2.5))
  profile <- cuda_profile(text <- sprintf("%s is %.2f", c("a", "b"), y))
  expect_identical(text, c("a is 1.50", "b is 2.50"))
  expect_match(calls(profile), "^sprintf")
})

test_that("each library's routines are seen, with their arrays", {
  skip_without_library("cuRAND")
  m <- cuda_array(diag(40))
  ones <- cuda_array(rep(1, 40))
  sparse <- sparse_identity(40, cuda_device())
  generator <- curand_generator()
  routines <- pieces_of(kinds = "library", cuda_profile({
    m %*% (ones + 1)
    chol(m)
    solve(sparse, ones)
    fft(ones)
    curand_uniform(generator, 100)
  }))
  expect_identical(routines$name, c(
    "cublasDgemv", "cusolverDnXpotrf", "cusparseSpSM_analysis", "cusparseSpSM_solve",
    "cufftExecD2Z", "curandGenerateUniformDouble"
  ))
  expect_identical(routines$bytes[c(1, 6)], c(8 * (1600 + 40 + 40), 800))
  expect_identical(routines$call[2], "chol(m)")
})

test_that("a graph is one piece, and its capture is none", {
  x <- cuda_array(c(1, 2))
  y <- cuda_zeros(2)
  profile <- cuda_profile({
    graph <- cuda_graph(for (i in 1:2) saxpy(2, 1, x, y, .n = 2))
    graph()
  })
  expect_identical(
    pieces_of(profile),
    data.frame(kind = "graph", name = "cuda_graph", bytes = 32, call = "graph()")
  )
  graph()
  expect_identical(y[], c(4, 8))
  expect_refused(cuda_graph(cuda_profile(NULL)), "profile inside cuda_graph")
})

test_that("cuda_jit() records and replays in a profile, and its graph outlives the events", {
  f <- function(m, p) cumsum(m %*% m) * p
  jitted <- cuda_jit(f)
  m <- cuda_array(diag(2))
  profile <- cuda_profile(for (p in 1:4 + 0.5) jitted(m, p))
  graphs <- pieces_of(profile, "graph")
  expect_identical(graphs$call, rep("jitted(m, p)", 3))
  expect_match(graphs$name, "^cuda_jit: cuBLAS product \\+ ")
  # The product ran once by itself. It was then captured, which is no work.
  expect_identical(pieces_of(profile, "library")$name, "cublasDgemm")
  expect_identical(jitted(m, 7.5)[], f(m, 7.5)[])
  profiling <- cuda_jit(function(x) cuda_profile(cuda_clone(x))$name)
  expect_identical(suppressMessages(c(profiling(m), profiling(m))), rep("device copy", 2))
})

test_that("a compile is seen unless it is cached, even if it fails", {
  withr::local_envvar(CUDAR_CACHE_DIR = withr::local_tempdir())
  code <- c(fill_code, saxpy_code)
  profile <- cuda_profile({
    image <- cuda_compile(code)
    cuda_compile(code)
    catch(cuda_kernel("__global__ void broken() { no code }"))
  })
  compiles <- pieces_of(profile, "compile")
  expect_identical(compiles$name, c("fill, saxpy", "broken"))
  expect_identical(compiles$bytes, c(length(image), 0))
  expect_identical(compiles$call[1], "cuda_compile(code)")
  expect_true(all(profile$time > 0))
})

test_that("profiles nest, and an error ends one cleanly", {
  before <- live_handles()
  outer <- cuda_profile({
    cuda_zeros(1)
    inner <- cuda_profile(cuda_zeros(2))
    expect_error(cuda_profile(list(cuda_zeros(3), stop("no more"))), "no more")
    expect_error(saxpy(0, 1, NULL, NULL, .block = 2000), class = "cuda_error")
    cuda_zeros(4)
    NULL
  })
  expect_identical(pieces_of(inner)$call, "cuda_zeros(2)")
  expect_identical(pieces_of(outer)$call, sprintf("cuda_zeros(%d)", 1:4))
  expect_false(.Call(C_profile_is_wanted))
  expect_lte(live_handles(), before)
})

test_that("an interrupt in the middle of a piece loses only that piece", {
  local_emulator()
  forever <- cuda_kernel("__global__ void forever(int *x) { while (!*(volatile int *)x) {} }")
  flag <- cuda_zeros(1, "integer")
  profile <- cuda_profile({
    setTimeLimit(elapsed = 0.2, transient = TRUE)
    stopped <- catch(forever(flag, .block = 1))
    setTimeLimit()
    flag[]
  })
  expect_s3_class(stopped, "error")
  expect_identical(profile$name, "download")
})

test_that("a failure of the profile's own calls is classed, and the next profile works", {
  cuda_zeros(1)
  routines <- c(
    "cuEventCreate", "cuEventRecord", "cuEventSynchronize", "cuEventQuery", "cuEventElapsedTime",
    "cuStreamCreateWithPriority"
  )
  for (routine in routines) {
    error <- local({
      local_fault(routine, 1)
      catch(cuda_profile(cuda_zeros(1)))
    })
    expect_identical(error$routine, routine)
  }
  expect_identical(cuda_profile(cuda_zeros(1))$count, 1L)
})

test_that("a long loop uses its events again", {
  x <- cuda_zeros(1)
  launches <- function(rounds) {
    for (round in seq_len(rounds)) {
      for (i in 1:100) saxpy(1, 1, x, x, .n = 1)
      cuda_synchronize()
    }
  }
  frame <- environment()
  profile <- cuda_profile({
    launches(5)
    # No more can be made now.
    local_fault("cuEventCreate", 2, frame)
    launches(45)
  })
  expect_identical(profile$count, 5000L)
  pieces <- attr(profile, "timeline")
  expect_false(is.unsorted(pieces$start))
  expect_true(all(pieces$time >= 0))
})

test_that("work on a GPU and on the emulator has a lane each", {
  skip_without_gpu("two devices")
  profile <- cuda_profile(list(cuda_zeros(1), with_cuda_device("emulator", cuda_zeros(1))))
  lanes <- timeline_lanes(attr(profile, "timeline"))
  expected <- c(sprintf("GPU %d, stream 1", cuda_device()), "emulator, stream 2")
  expect_identical(levels(lanes), expected)
})

test_that("a profile prints a summary, and its parts are plain data frames", {
  withr::local_options(width = 72)
  timeline <- data.frame(
    kind = c("compile", "copy", "kernel", "kernel"), name = c("k", "upload", "k", "k"),
    device = c(NA, "0", "0", "0"), stream = c(NA, 1L, 2L, 2L), start = c(0, 1.6, 1.7, 1.8),
    time = c(1.5, 2e-5, 0.001, 0.0115), bytes = c(100, 2048, 2^20, 2^20),
    call = c("cuda_kernel(code)", "cuda_array(x)", rep(strrep("k(x)", 20), 2))
  )
  profile <- summarized_profile(timeline, 2)
  expect_identical(utils::capture.output(print(profile, n = 2)), c(
    "<cuda_profile> 4 pieces of work in 2 s",
    "By kind: compile 1.5 s, kernel 12.5 ms, copy 20 us",
    "At least 487 ms went to R's own code and to loading.",
    "",
    "   time  count      bytes  kind     name  call",
    "  1.5 s      1  100 bytes  compile  k     cuda_kernel(code)",
    "12.5 ms      2    2.0 MiB  kernel   k     k(x)k(x)k(x)k(x)k(x)k(x)k(x...",
    "... and 20 us in 1 more row, which `n = Inf` shows."
  ))
  plain <- as.data.frame(profile)
  expect_setequal(names(attributes(plain)), c("names", "row.names", "class"))
  expect_identical(profile[2:3, ], plain[2:3, ])
  expect_identical(profile[, "count"], c(1L, 2L, 1L))
  expect_identical(subset(profile, count > 1, name), plain[2, "name", drop = FALSE])
  expect_output(print(cuda_profile(NULL)), "^<cuda_profile> 0 pieces of work in [^\n]*$")

  file <- withr::local_tempfile()
  withr::with_pdf(file, compress = FALSE, useKerning = FALSE, {
    margins <- graphics::par("mar")
    expect_identical(plot(profile, main = "Mine"), profile)
    expect_identical(graphics::par("mar"), margins)
    plot(cuda_profile(NULL))
  })
  lines <- grep("Tj$", readLines(file), value = TRUE, useBytes = TRUE)
  drawn <- sub(".*\\((.*)\\) Tj$", "\\1", lines)
  labels <- c("Mine", "stream 1", "stream 2", "compiles", "kernel", "k")
  expect_identical(setdiff(labels, drawn), character())
  profile$call <- NULL
  expect_output(print(profile), "kind +name +count")
})
