add_to <- function(y, x, a = 1, ...) {
  saxpy_kernel()(length(y), a, x, y, .n = length(y), ...)
}

test_that("capturing runs nothing, and each replay runs all in order", {
  x <- cuda_array(c(1, 2))
  y <- cuda_zeros(2)
  g <- cuda_graph({
    for (a in 1:3) add_to(y, x, a)
    cuda_copy(y, x)
  })
  expect_identical(y[], c(0, 0))
  expect_identical(expect_invisible(g()), cuda_enum("CUresult", 0))
  expect_identical(x[], c(6, 12))
  g()
  expect_identical(y[], c(42, 84))
  cuda_copy(c(1, 0), x)
  g(.stream = cuda_stream())
  expect_identical(y[], c(48, 84))
  expect_output(print(g), "4 steps on")
})

test_that("a graph with no work replays", {
  empty <- cuda_zeros(0)
  for (g in list(cuda_graph(NULL), cuda_graph(add_to(empty, empty)))) {
    expect_identical(g(), cuda_enum("CUresult", 0))
  }
})

test_that("a function that was not called is refused", {
  x <- cuda_zeros(1)
  step <- function() add_to(x, x)
  expect_refused(cuda_graph(step), "Call it")
  expect_output(print(cuda_graph(step())), "1 step")
})

test_that("a graph keeps its arrays and kernels, until it is freed", {
  y <- cuda_zeros(1)
  before <- live_handles()
  g <- local({
    x <- cuda_array(5)
    kernel <- cuda_kernel(saxpy_code)
    on.exit({
      cuda_free(kernel)
      rm(x)
    })
    cuda_graph(kernel(1, 2, x, y, .n = 1))
  })
  gc()
  cuda_array(-1)
  g()
  expect_identical(y[], 10)
  cuda_free(g)
  cuda_free(g)
  expect_error(g(), "freed", class = "cuda_handle_error")
  expect_output(print(g), "freed")
  rm(g)
  expect_identical(live_handles(), before)
})

test_that("a freed array or a saved graph is an error", {
  x <- cuda_array(1)
  y <- cuda_zeros(1)
  g <- cuda_graph(add_to(y, x))
  expect_error(unserialize(serialize(g, NULL))(), class = "cuda_handle_error")
  cuda_free(x)
  expect_error(g(), "freed", class = "cuda_handle_error")
  expect_identical(y[], 0)
})

test_that("a replay never changes an array that was made from its output earlier", {
  x <- cuda_array(c(1, 2))
  y <- cuda_zeros(2)
  before_capture <- y + 100
  g <- cuda_graph(add_to(y, x))
  g()
  after_one <- y
  dim(after_one) <- 1:2
  g()
  expect_identical(list(before_capture[], c(after_one[]), y[]), list(c(100, 100), c(1, 2), c(2, 4)))
})

test_that("reshaped and restored arrays are captured as themselves", {
  source <- cuda_array(c(1, 2))
  x <- source
  dim(x) <- 1:2
  y <- unserialize(serialize(cuda_zeros(2), NULL))
  g <- cuda_graph(add_to(y, x))
  fill(source, 9)
  g()
  expect_identical(y[], c(1, 2))
})

test_that("a replay waits for its arrays' other streams, and they for it", {
  slow_copy <- cuda_kernel(slow_copy_code)
  values <- lapply(c(7, 0, 0), cuda_array)
  g <- cuda_graph(slow_copy(0.05, values[[2]], values[[3]], .n = 1))
  slow_copy(0.1, values[[1]], values[[2]], .n = 1, .stream = cuda_stream())
  g(cuda_stream())
  expect_identical(values[[3]][], 7)
})

test_that("other work is refused, and does no harm", {
  x <- cuda_array(c(1, 2))
  y <- cuda_zeros(2)
  pending <- x * 2
  event <- cuda_event()
  expect_uncapturable(cuda_zeros(1))
  expect_uncapturable(cuda_array(numeric()))
  expect_uncapturable(cuda_clone(x))
  expect_uncapturable(add_to(y, c(1, 2)))
  expect_uncapturable(cuda_copy(c(1, 2), y))
  expect_uncapturable(x + 1)
  expect_uncapturable(add_to(y, pending))
  expect_uncapturable(cuda_compute(pending))
  expect_uncapturable(sum(x))
  expect_uncapturable(x[])
  expect_uncapturable(serialize(x, NULL))
  expect_uncapturable(cuda_synchronize())
  expect_uncapturable(cuda_event_record(event))
  expect_uncapturable(cuda_graph(NULL))
  expect_error(cuda_graph(stop("my own")), "my own")
  expect_refused(cuda_graph(add_to(y, "text")))
  expect_error(cuda_graph(add_to(y, x, .block = 2000)), "limit is 1024")
  expect_identical(add_to(y, pending)[], c(2, 4))
})

test_that("capture goes on after an error that is caught, and a collection", {
  x <- cuda_array(1)
  y <- cuda_zeros(1)
  stream <- cuda_stream()
  garbage <- cuda_zeros(10)
  g <- cuda_graph({
    add_to(y, x)
    catch(sum(y))
    rm(garbage)
    gc()
    with_cuda_stream(stream, add_to(y, x))
  })
  g()
  expect_identical(y[], 2)
})

test_that("a graph can be part of another", {
  x <- cuda_array(1)
  y <- cuda_zeros(1)
  inner <- cuda_graph(add_to(y, x))
  outer <- cuda_graph(for (i in 1:3) inner())
  cuda_free(inner)
  outer()
  expect_identical(y[], 3)
})

test_that("structs, variables and printf work in a graph", {
  mod <- cuda_module("
    struct Pair { int a, b; };
    __device__ int offset;
    __global__ void say(Pair p, int *none) { printf(\"%d\\n\", p.a + p.b + offset + !none); }")
  offset <- cuda_array(100L)
  g <- cuda_graph({
    cuda_global(mod, "offset") <- offset
    mod$say(writeBin(c(10L, 20L), raw()), NULL, .block = 1)
  })
  expect_uncapturable(cuda_global(mod, "offset"))
  expect_uncapturable(cuda_global(mod, "offset") <- 1)
  cuda_free(mod)
  expect_output(g(), "^131$")
})

test_that("a failure while building leaves the stream usable", {
  x <- cuda_array(1)
  y <- cuda_zeros(1)
  for (routine in c("cuLaunchKernel", "cuGraphInstantiateWithFlags")) {
    local({
      local_fault(routine, 801)
      expect_error(cuda_graph(add_to(y, x)), routine, class = "CUDA_ERROR_NOT_SUPPORTED")
    })
  }
  expect_identical(add_to(y, x)[], 1)
})

test_that("a graph is on one device", {
  skip_without_gpu("the emulator is the second device")
  x <- cuda_array(1)
  other <- with_cuda_device("emulator", cuda_array(1))
  expect_error(cuda_graph(cuda_copy(x, other)), class = "cuda_handle_error")
})

test_that("an index that a launch or a replay has changed is checked again", {
  spoil <- cuda_kernel("__global__ void spoil(int *i) { *i = 99; }")
  replay <- function(i) cuda_graph(spoil(i, .block = 1))()
  for (run in list(function(i) spoil(i, .block = 1), replay)) {
    index <- bounded(cuda_array(1:2), 2)
    expect_equal(known_bound(index), 2)
    run(index)
    expect_equal(known_bound(index), 0)
  }
})
