# cudar.h, as another package's code uses it.

# Gives a function that calls an entry of fixtures/table.c.
built_table <- function(extension) {
  folder <- tempfile()
  dir.create(folder)
  file <- paste0("table_", extension, ".", extension)
  file.copy(test_path("fixtures", "table.c"), file.path(folder, file))
  flags <- c(PKG_CPPFLAGS = paste0("-I", shQuote(package_path("include"))), PKG_LIBS = "-pthread")
  callr::rcmd("SHLIB", c(file, "-o", "table.so"), wd = folder, env = flags, fail_on_status = TRUE)
  library <- dyn.load(file.path(folder, "table.so"))
  function(name, ...) .Call(getNativeSymbolInfo(name, library), ...)
}

theirs <- built_table("c")

test_that("C and C++ see an array's address, type, shape and stream", {
  x <- cuda_array(matrix(1:6, 2))
  device <- if (on_gpu()) cuda_device() else -1
  for (call in list(theirs, built_table("cpp"))) {
    about <- call("describe", x, FALSE)
    expect_equal(
      about[1:6],
      c(address = cuda_address(x), type = 2, length = 6, rank = 2, last = 3, device = device)
    )
    expect_identical(call("current", x), c(1, device, about[["stream"]]))
  }
  expect_identical(
    theirs("describe", cuda_view(x, 3), FALSE)[c(1, 3, 4)], about[c(1, 3, 4)] + c(8, -2, -2)
  )
  expect_false(
    with_cuda_stream(cuda_stream(), theirs("describe", x, FALSE))[["stream"]] == about[["stream"]]
  )
  expect_identical(theirs("current", 1:3)[1], 0)
  expect_refused(theirs("describe", 1:3, FALSE), "cuda_array")
  expect_refused(cuda_graph(theirs("describe", x, FALSE)), "another library")
})

test_that("a write changes its array, and what R had read of it, and no other", {
  x <- cuda_array(c(1, 2)) + 0
  others <- list(x + 0, unname(x))
  expect_identical(sprintf("%.0f", x), c("1", "2"))
  poke(theirs("describe", x, TRUE)[["address"]], 7)
  expect_identical(sprintf("%.0f", x), c("7", "2"))
  expect_identical(cuda_collect(others), list(c(1, 2), c(1, 2)))
})

test_that("cuda_jit() runs such code each time", {
  f <- cuda_jit(function(x, value) {
    y <- x * 2
    poke(theirs("describe", y, TRUE)[["address"]], value)
    sum(y)
  })
  expect_identical(
    suppressMessages(vapply(c(1, 2, 3), function(k) f(cuda_array(c(0, k)), k), 0)), c(3, 6, 9)
  )
})

test_that("a new array is zeros, beside another", {
  expect_identical(theirs("matrix", 3, 1, NULL)[], matrix(FALSE, 1, 2))
  near <- with_cuda_device("emulator", cuda_zeros(1))
  expect_output(print(theirs("matrix", 1, 3, near)), "float \\[3 x 2\\] on the emulator")
  expect_refused(theirs("matrix", 9, 1, NULL), "cudar_type")
  expect_refused(theirs("matrix", 0, -1, NULL), "-1")
})

test_that("each library's status is raised as its condition", {
  classes <- c(
    "CUDA_ERROR_NOT_INITIALIZED", "cudaErrorInitializationError", "NVRTC_ERROR_INVALID_INPUT",
    "CURAND_STATUS_ALLOCATION_FAILED", "CUBLAS_STATUS_ALLOC_FAILED",
    "CUSOLVER_STATUS_INVALID_VALUE",
    "CUSPARSE_STATUS_INVALID_VALUE", "CUFFT_INVALID_TYPE"
  )
  for (k in seq_along(classes)) {
    expect_null(theirs("check", k - 1, 0))
    error <- catch(theirs("check", k - 1, if (k == 4) 102 else 3))
    expect_identical(list(class(error)[1], error$routine), list(classes[k], "theirs"))
    expect_s3_class(error, "cuda_error")
  }
  expect_refused(theirs("check", 8, 1), "cudar_library")
  expect_error(theirs("ask_for_later_version"), "Update cudar", class = "cuda_unavailable")
})

test_that("a tensor lives until its deleter runs, on any thread", {
  used <- function() {
    gc()
    cuda_memory()[["used"]]
  }
  before <- used()
  tensors <- replicate(3, theirs("lend", cuda_array(volcano)))
  expect_identical(used() - before, 3 * 8 * length(volcano))
  theirs("delete_on_thread", tensors[[1]])
  expect_identical(theirs("take", tensors[[2]], 1)[], volcano)
  expect_refused(theirs("take", tensors[[3]], 4), "4 lanes")
  expect_identical(used(), before)
  mask <- cuda_array(c(TRUE, FALSE))
  expect_identical(theirs("take", theirs("lend", mask), 1)[], mask[])
  expect_refused(theirs("lend", 1), "cuda_array")
})
