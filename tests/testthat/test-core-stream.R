test_that("a stream has its priority, clamped to the device's range", {
  expect_output(print(cuda_stream(-1)), "priority -1")
  expect_output(print(cuda_stream(100)), "priority 0")
  expect_refused(cuda_stream(NA))
})

test_that("an array orders its uses across streams", {
  x <- cuda_zeros(1)
  cuda_kernel(slow_copy_code)(0.1, cuda_array(5), x, .block = 1, .stream = cuda_stream())
  expect_identical(with_cuda_stream(cuda_stream(), cuda_clone(x))[], 5)
})

test_that("with_cuda_stream() keeps visibility, and restores after an error", {
  stream <- cuda_stream()
  expect_invisible(with_cuda_stream(stream, invisible(1)))
  expect_visible(with_cuda_stream(stream, 1))
  expect_error(with_cuda_stream(stream, stop("mine")), "mine")
  expect_identical(cuda_array(1)[], 1)
})

test_that("events measure seconds, once both are recorded", {
  start <- cuda_event()
  end <- cuda_event()
  cuda_event_record(start)
  expect_refused(cuda_event_elapsed(start, end), "Record both")
  cuda_event_record(end)
  expect_gte(cuda_event_elapsed(start, end), 0)
  expect_true(cuda_is_done(end))
  expect_gte(cuda_time(Sys.sleep(0.05)), 0.04)
})

test_that("work is asynchronous, and a stream can wait for an event or a stream", {
  skip_without_gpu("the emulator finishes work at once")
  slow_copy <- cuda_kernel(slow_copy_code)
  x <- cuda_zeros(1)
  streams <- replicate(4, cuda_stream())
  event <- cuda_event()
  slow_copy(0.5, x, x, .block = 1, .stream = streams[[1]])
  cuda_event_record(event, streams[[1]])
  cuda_stream_wait(streams[[2]], event)
  cuda_stream_wait(streams[[3]], streams[[1]])
  done <- function() vapply(c(streams, list(event, x, NULL)), cuda_is_done, NA)
  expect_identical(done(), c(FALSE, FALSE, FALSE, TRUE, FALSE, FALSE, FALSE))
  cuda_synchronize()
  expect_true(all(done()))
  expect_gte(cuda_time(slow_copy(0.1, x, x, .block = 1, .stream = streams[[4]])), 0.05)
})
