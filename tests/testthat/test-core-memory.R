test_that("a loop that drops large arrays finishes without gc()", {
  withr::local_envvar(CUDAR_EMULATOR_MEMORY = 2^26)
  cuda_memory_trim()
  withr::defer(cuda_memory_trim())
  for (i in 1:500) {
    x <- cuda_zeros(if (on_gpu()) 2^27 else 2^17)
  }
  memory <- cuda_memory()
  expect_lt(memory[["used"]] + memory[["cached"]], memory[["total"]])
})

test_that("pressure collects seldom while R's heap is large", {
  run <- in_new_r({
    heap <- as.list(runif(5e6))
    size <- if (is.numeric(cuda_device())) 2.5e6 else 2.5e5
    collections <- 0
    trace(gc, function() collections <<- collections + 1, print = FALSE, where = baseenv())
    for (i in 1:2000) x <- cuda_zeros(size)
    collections
  })
  expect_gt(run$value, 0)
  expect_lt(run$value, 50)
})

test_that("asking for 1 TB gives the bytes asked and free, and the next call works", {
  error <- catch(cuda_zeros(1e12, "raw"))
  expect_s3_class(error, "CUDA_ERROR_OUT_OF_MEMORY")
  expect_match(conditionMessage(error), "1000000000000 bytes.* [0-9.]+ [MG]iB free")
  expect_identical(cuda_zeros(2)[], c(0, 0))
})

test_that("a failed allocation collects and tries again, and raises only if that fails", {
  withr::local_envvar(CUDAR_EMULATOR_MEMORY = 2^26)
  cuda_memory_trim()
  withr::defer(cuda_memory_trim())
  most <- floor(0.6 * cuda_memory()[["free"]] / 16)
  x <- cuda_zeros(most, "complex")
  expect_error(cuda_zeros(most, "complex"), class = "CUDA_ERROR_OUT_OF_MEMORY")
  rm(x)
  expect_equal(length(cuda_zeros(most, "complex")), most)
})

test_that("a dead snapshot needs no room", {
  withr::local_envvar(CUDAR_EMULATOR_MEMORY = 2^26)
  cuda_memory_trim()
  withr::defer(cuda_memory_trim())
  x <- cuda_zeros(floor(0.6 * cuda_memory()[["free"]] / 8))
  set_first <- cuda_kernel(fill_code)
  snapshot <- with_shape(x, list())
  expect_error(set_first(1, 5, x, .n = 1), class = "CUDA_ERROR_OUT_OF_MEMORY")
  expect_identical(download_range(snapshot, 0, 1), 0)
  rm(snapshot)
  expect_identical(download_range(set_first(1, 5, x, .n = 1), 0, 1), 5)
})

test_that("cuda_free() and cuda_memory_trim() give memory back", {
  cuda_memory_trim()
  before <- cuda_memory()[["used"]]
  x <- cuda_zeros(1e7)
  expect_identical(cuda_memory()[["used"]], before + 8e7)
  cuda_free(x)
  expect_identical(cuda_memory()[["used"]], before)
  cuda_memory_trim()
  expect_lt(cuda_memory()[["cached"]], 8e7)
})

test_that("cuda_free() frees a result to which a verb gave attributes", {
  m <- cuda_array(diag(2))
  for (code in alist(t(m), ifelse(m > 0, m, 0), scale(m))) {
    result <- cuda_compute(eval(code))
    before <- cuda_memory()[["used"]]
    cuda_free(result)
    expect_lte(cuda_memory()[["used"]], before - 32)
  }
})

test_that("memory that a slow kernel reads on another stream is not reused", {
  x <- cuda_array(rep(1, 1000))
  out <- cuda_zeros(1)
  cuda_kernel(slow_copy_code)(0.5, x, out, .block = 1, .stream = cuda_stream())
  rm(x)
  gc()
  fill(cuda_zeros(1000), 2)
  expect_identical(out[], 1)
})
