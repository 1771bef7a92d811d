test_that("sizes around each change of method arrive whole", {
  withr::local_seed(1)
  for (n in c(4096, 4097, 2^18, 2^18 + 1, 2^19, 2^19 + 1, 2^20 + 1, 5 * 2^19 + 7)) {
    x <- runif(n)
    expect_true(identical(cuda_array(x)[], x))
  }
})

test_that("threads convert, and report the first bad element", {
  x <- as.double(seq_len(3e6))
  for (type in c("float", "integer", "uint64")) {
    expect_true(all(cuda_array(x, type)[] == x))
  }
  x[c(1500000, 2900000)] <- 0.5
  expect_refused(cuda_array(x, "integer"), "Element 1500000 ")
})

test_that("threads stay within the option, the CPUs and R CMD check's limit", {
  threads <- function() .Call(C_transfer_threads)
  expect_lte(threads(), parallel::detectCores())
  expect_identical(withr::with_options(list(cudar.threads = 1), threads()), 1L)
  expect_lte(withr::with_envvar(c("_R_CHECK_LIMIT_CORES_" = "TRUE"), threads()), 2)
  expect_refused(withr::with_options(list(cudar.threads = 0), threads()), "cudar.threads")
})

test_that("a failure on a thread is raised, and the next transfer works", {
  x <- cuda_zeros(3e6)
  local({
    local_fault("cuMemcpyDtoHAsync", 1L)
    expect_error(x[], "cuMemcpyDtoHAsync", class = "CUDA_ERROR_INVALID_VALUE")
  })
  expect_identical(sum(x[]), 0)
})
