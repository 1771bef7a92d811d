local_cache <- function(frame = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = frame)
  withr::local_envvar(CUDAR_CACHE_DIR = folder, .local_envir = frame)
  folder
}

test_that("a second compile is a hit, and any change is a miss", {
  local_cache()
  first <- cuda_compile(saxpy_code)
  expect_identical(cuda_compile(saxpy_code), first)
  expect_identical(cuda_cache_info()$entries, 1L)
  cuda_compile(saxpy_code, define = list(A = 1))
  cuda_compile(fill_code)
  expect_identical(cuda_cache_clear(), 3L)
  expect_identical(cuda_cache_info()[c("entries", "bytes")], list(entries = 0L, bytes = 0))
})

test_that("a hit does not compute the value", {
  local_cache()
  cached("key", 1)
  expect_identical(cached("key", stop("computed")), 1)
})

test_that("eight processes compile one source into an empty cache", {
  local_cache()
  run <- function(code) cudar::cuda_kernel(code)(1, 2, 3, 4, .n = 1)
  workers <- replicate(8, callr::r_bg(run, list(saxpy_code)))
  for (worker in workers) {
    worker$wait()
    expect_identical(worker$get_result(), 10)
  }
  expect_identical(cuda_cache_info()$entries, 1L)
})

test_that("a damaged entry is a miss", {
  folder <- local_cache()
  cached("key", 1)
  path <- list.files(folder, full.names = TRUE)
  whole <- read_bytes(path)
  for (damaged in list(raw(), whole[1:70], replace(whole, length(whole), as.raw(1)))) {
    writeBin(damaged, path)
    expect_identical(cached("key", 2), 2)
  }
})

test_that("it compiles without a folder that it can write", {
  file.create(file <- withr::local_tempfile())
  withr::local_envvar(CUDAR_CACHE_DIR = file.path(file, "cache"))
  expect_identical(expect_silent(cuda_kernel(saxpy_code))(1, 2, 3, 4, .n = 1), 10)
})

test_that("an edit to a header takes effect, however it is included", {
  local_cache()
  folder <- withr::local_tempdir()
  writeLines("#include \"inner.h\"", file.path(folder, "outer.h"))
  for (directive in c("#include \"outer.h\"", "#define NAME <outer.h>\n#include NAME")) {
    for (value in 1:2) {
      writeLines(paste("#define VALUE", value), file.path(folder, "inner.h"))
      code <- c(directive, "__global__ void f(int *x) { *x = VALUE; }")
      kernel <- cuda_kernel(code, include = folder)
      expect_identical(kernel(0, .block = 1), value)
    }
  }
})

test_that("the cap removes old entries, and never another file", {
  folder <- local_cache()
  file.create(file.path(folder, "notes.txt"))
  withr::local_options(cudar.cache_size = 5000)
  for (key in 1:20) {
    cached(key, raw(1000))
    expect_lte(cuda_cache_info()$bytes, 5000)
  }
  expect_identical(cached(20L, stop("computed")), raw(1000))
  cuda_cache_clear()
  expect_identical(list.files(folder), "notes.txt")
})
