several <- "
  namespace outer { namespace inner { __global__ void one(int *x) { *x = 1; } } }
  namespace other { extern \"C\" __global__ void plain(int *x) { *x = 2; } }
  __global__ void pick(int *x) { *x = 3; }
  __global__ void pick(double *x) { *x = 4; }
  template <class T, int N> __global__ void scale(T *x) { *x *= N; }"

test_that("kernels are found by their plain names", {
  module <- cuda_module(several, name = "scale<float, 3>")
  expect_setequal(
    sub("other::", "", names(module)),
    c("outer::inner::one", "plain", "pick(int *)", "pick(double *)", "scale<float, 3>")
  )
  expect_identical(module[["outer::inner::one"]](0, .block = 1), 1L)
  expect_identical(module$one(0, .block = 1), 1L)
  expect_identical(module$plain(0, .block = 1), 2L)
  expect_identical(module[["pick(double *)"]](0, .block = 1), 4)
  expect_identical(module[["scale<float,3>"]](2, .block = 1), 6)
  expect_identical(module[c("pick(int *)", "pick(double *)")][[2]](0, .block = 1), 4)
  expect_output(print(module), "one(int *x)", fixed = TRUE)
})

test_that("cuda_kernel() instantiates a template, and asks for a name when it needs one", {
  expect_identical(cuda_kernel(several, "scale<unsigned, 2>")(4, .block = 1), 8)
  expect_refused(cuda_kernel(several), "Give the `name`")
  expect_refused(cuda_kernel(several, "pick"), "pick\\(double")
  expect_refused(cuda_kernel(several, "absent"), "no kernel named \"absent\"")
  expect_refused(cuda_kernel("__device__ int f() { return 1; }"), "no kernel")
  expect_error(cuda_kernel(several, "absent<int>"), class = "cuda_compile_error")
})

test_that("kernels of a module share its variables", {
  module <- cuda_module("
    __device__ int total = 1;
    __constant__ int step[2] = {0, 10};
    __global__ void add() { total += step[1]; }
    __global__ void get(int *out) { *out = total; }")
  module$add(.block = 1)
  expect_identical(module$get(0, .block = 1), 11L)
})

test_that("a compiled image loads, from R and from a file", {
  image <- cuda_compile(saxpy_code)
  expect_identical(cuda_kernel(image = image)(1, 2, 3, 4, .n = 1), 10)
  path <- withr::local_tempfile()
  writeBin(as.raw(image), path)
  y <- cuda_array(4)
  cuda_module(file = path)$saxpy(1L, 2, cuda_array(3), y, .n = 1)
  expect_identical(y[], 10)
})

test_that("an image that is cut short, or is none, is refused before the driver sees it", {
  bytes <- as.raw(cuda_compile(saxpy_code))
  for (size in c(0, 3, 30, 200, length(bytes) - 1)) {
    expect_error(cuda_module(image = bytes[seq_len(size)]), class = "CUDA_ERROR_INVALID_IMAGE")
  }
  expect_refused(cuda_module(image = 1))
  expect_refused(cuda_module())
})

c_saxpy <- paste("extern \"C\"", saxpy_code)

test_that("PTX, cubin and fatbin load from files, text and raw vectors", {
  skip_without_gpu("the emulator runs only source")
  folder <- withr::local_tempdir()
  writeLines(saxpy_code, source <- file.path(folder, "saxpy.cu"))
  for (format in c("ptx", "cubin", "fatbin")) {
    path <- file.path(folder, paste0("saxpy.", format))
    system2(toolkit_file("bin", "nvcc"), c("-arch=native", paste0("-", format), source, "-o", path))
    for (module in list(cuda_module(file = path), cuda_module(image = read_bytes(path)))) {
      expect_identical(names(module), "saxpy")
      expect_identical(module$saxpy(1, 2, 3, 4, .n = 1), 10)
    }
  }
  expect_identical(cuda_kernel(readLines(file.path(folder, "saxpy.ptx")))(1, 2, 3, 4, .n = 1), 10)
})

test_that("a precompiled extern \"C\" kernel is checked as far as its image allows", {
  skip_without_gpu("the emulator runs only source")
  cubin <- cuda_kernel(image = as.raw(cuda_compile(c_saxpy)))
  expect_identical(cubin(2L, 2, c(1, 2), c(0, 0), .n = 2), list(c(1, 2), c(2, 4)))
  expect_refused(cubin(2, 2, c(1, 2), c(0, 0), .n = 2), "signature")
  expect_refused(cubin(2L, .n = 2), "takes 4")
  ptx <- cuda_kernel(as.character(cuda_compile(c_saxpy, output = "ptx")))
  expect_identical(ptx(2, 2L, c(1, 2), c(0, 0), .n = 2)[[2]], c(2, 4))
  expect_refused(ptx(1, 2, 1, c(0, 0), .n = 1), "signature")
})

test_that("a signature gives an image full checks, and must agree with it", {
  image <- as.raw(cuda_compile(c_saxpy))
  declared <- function(signature) cuda_kernel(image = image, signature = signature)
  saxpy <- declared("int n, double a, const double *x, double y[]")
  expect_identical(saxpy(1, 2, y = 4, x = 3, .n = 1), 10)
  expect_refused(declared("int, double"), "has 2 parameters")
  expect_refused(declared("int, float, double *, double *"), "parameter 2")
})

test_that("PTX that is too new gives both versions", {
  skip_without_gpu("the driver compiles PTX")
  ptx <- as.character(cuda_compile(saxpy_code, output = "ptx"))
  ptx <- sub("\\.version [0-9.]+", ".version 99.0", ptx)
  error <- catch(cuda_module(ptx))
  expect_s3_class(error, "cuda_compile_error")
  expect_match(conditionMessage(error), "99\\.0.*[0-9]\\.[0-9]")
  expect_match(error$log, "99\\.0")
})

test_that("a cubin for another GPU names the right architecture", {
  skip_without_gpu("the driver matches architectures")
  other <- if (device_info(0)$capability == 75) "sm_80" else "sm_75"
  image <- cuda_compile(saxpy_code, arch = other)
  expect_error(
    cuda_module(image = image), "Compile it for sm_",
    class = "CUDA_ERROR_NO_BINARY_FOR_GPU"
  )
})
