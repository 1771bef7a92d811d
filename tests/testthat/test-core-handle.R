# `make sanitize` runs these with R's collector at every allocation.
tortured <- function(code) {
  # Setting S4 methods is far too slow to do that way.
  prepare_for_arrays()
  gctorture(nzchar(Sys.getenv("CUDAR_GCTORTURE")))
  on.exit(gctorture(FALSE))
  code
}

test_that("arrays, streams, events and launches survive the collector", {
  saxpy <- cuda_kernel(saxpy_code)
  results <- tortured({
    stream <- cuda_stream()
    event <- cuda_event()
    y <- cuda_array(c(a = 1, b = 2))
    snapshot <- with_shape(y, list())
    saxpy(2, 2, 1:2, y, .n = 2, .stream = stream)
    cuda_event_record(event, stream)
    cuda_free(stream)
    restored <- unserialize(serialize(y, NULL))
    list(restored[], snapshot[], cuda_clone(restored)[], saxpy(y = cbind(1), 1, 1, 1, .n = 1))
  })
  expect_identical(results, list(c(a = 3, b = 6), c(1, 2), c(a = 3, b = 6), cbind(2)))
})

test_that("the first array of a process survives the collector", {
  run <- in_new_r({
    cuda_synchronize()
    cudar:::prepare_for_arrays()
    entry <- cudar:::C_expression_positions
    gctorture(TRUE)
    x <- .Call(entry, 3, NULL)
    gctorture(FALSE)
    list(length(x), cuda_type(x))
  })
  expect_identical(run$value, list(3L, "int64"))
})

test_that("a write to a reshaped array of a subclass survives the collector", {
  run <- in_new_r({
    setClass("tagged", contains = "cuda_array", where = globalenv())
    x <- new("tagged", cudar:::with_shape(cuda_array(c(1, 2)), list()))
    entry <- cudar:::C_copy_into
    before <- x[]
    gctorture(TRUE)
    .Call(entry, c(5, 6), x)
    gctorture(FALSE)
    list(before, x[])
  })
  expect_identical(run$value, list(c(1, 2), c(5, 6)))
})

test_that("a condition survives the collector", {
  expect_identical(names(tortured(catch(cuda_zeros(1e13)))$status), "CUDA_ERROR_OUT_OF_MEMORY")
})

test_that("the count of live handles returns after gc(), and errors leak none", {
  work <- function() {
    stream <- cuda_stream()
    saxpy <- cuda_module(saxpy_code)$saxpy
    with_cuda_stream(stream, saxpy(2, 1, 1:2, cuda_zeros(2), .n = 2))
    catch(saxpy(2, 1, 1:2, "not numbers", .n = 2))
    catch(cuda_array(0.5, "integer"))
    cuda_time(NULL)
  }
  work()
  before <- live_handles()
  work()
  expect_identical(live_handles(), before)
})

test_that("a handle of the wrong kind, or a freed one, is refused", {
  stream <- cuda_stream()
  expect_error(cuda_event_record(stream), "not a stream", class = "cuda_handle_error")
  expect_error(cuda_synchronize(1), class = "cuda_handle_error")
  expect_error(cuda_synchronize(new("externalptr")), class = "cuda_handle_error")
  cuda_free(stream)
  cuda_free(stream)
  expect_error(cuda_synchronize(stream), "freed", class = "cuda_handle_error")
  expect_output(print(stream), "freed")
  expect_refused(cuda_free(1))
})

test_that("a child keeps its parent alive", {
  module <- cuda_module(saxpy_code)
  saxpy <- module$saxpy
  stream <- cuda_stream()
  x <- with_cuda_stream(stream, {
    cuda_free(stream)
    cuda_zeros(1)
  })
  cuda_free(module)
  expect_identical(tortured(saxpy(1, 2, 3, x, .n = 1)[]), 6)
  expect_error(module$saxpy, "freed", class = "cuda_handle_error")
  cuda_free(saxpy)
  expect_error(saxpy(1, 2, 3, x, .n = 1), "freed", class = "cuda_handle_error")
})
