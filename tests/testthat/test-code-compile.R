test_that("a named arch compiles to each output with no GPU", {
  skip_without_library("NVRTC")
  images <- lapply(c("cubin", "ptx", "ltoir"), function(output) {
    cuda_compile(paste("extern \"C\"", saxpy_code), arch = "sm_80", output = output)
  })
  expect_identical(image_format(images[[1]]), "cubin")
  expect_match(as.character(images[[2]]), "\\.target sm_80.*\\.entry saxpy")
  for (image in images) {
    expect_output(print(image), "for sm_80.*saxpy")
    types <- attr(image, "kernels")$saxpy$types
    expect_identical(types, c("int", "double", "double const*", "double*"))
  }
})

test_that("NVRTC's errors are classed, and its warnings kept", {
  skip_without_library("NVRTC")
  error <- catch(cuda_compile("__global__ void f() {\n  oops;\n}", arch = "sm_80"))
  expect_match(conditionMessage(error), "kernel.cu(2): error", fixed = TRUE)
  expect_identical(error$routine, "nvrtcCompileProgram")
  expect_error(
    cuda_compile("", arch = "sm_80", options = "--no"),
    class = "NVRTC_ERROR_INVALID_OPTION"
  )
  expect_error(cuda_compile("", arch = "sm_1"), "arch", class = "cuda_compile_error")
  image <- cuda_compile("__global__ void f() { int unused; }", arch = 80)
  expect_match(attr(image, "log"), "unused")
})

test_that("the toolkit's headers can be included", {
  toolkit_file("include", "cuda_fp16.h")
  code <- "#include <cuda_fp16.h>\n__global__ void f(__half *x) { *x = __float2half(1); }"
  expect_output(print(cuda_compile(code, arch = "sm_80")), "  f$")
})

test_that("a typo gives the line and the log", {
  error <- catch(cuda_kernel("__global__ void f(int *x) {\n  *x = 1;\n  *x = tpyo;\n}"))
  expect_identical(class(error)[1:2], c("NVRTC_ERROR_COMPILATION", "cuda_compile_error"))
  expect_match(conditionMessage(error), "kernel.cu[(:]3.*\\*x = tpyo;")
  expect_match(error$log, "tpyo")
})

test_that("macros and headers reach the code", {
  folder <- withr::local_tempdir()
  writeLines("#define FROM_HEADER 100", file.path(folder, "mine.h"))
  kernel <- cuda_kernel(
    include = folder, define = list(A = 0.1, TYPE = "double"), options = c("-D", "B=20"),
    c(
      "#include <math.h>", "#include <stdint.h>", "#include <float.h>", "#include <limits.h>",
      "#include <stdio.h>", "#include <mine.h>",
      "__global__ void f(TYPE *x, uint8_t by)",
      "{ x[0] = A; x[1] = B + FROM_HEADER + by; x[2] = M_PI; }"
    )
  )
  expect_identical(kernel(numeric(3), 3, .block = 1), c(0.1, 123, pi))
})

test_that("a file works with CRLF, a byte-order mark, and any characters in its path", {
  folder <- withr::local_tempdir("caf\u00e9 $(x) 'a' ")
  save_as_windows <- function(name, lines) {
    text <- paste0("\ufeff", paste0(lines, "\r\n", collapse = ""))
    writeBin(charToRaw(text), file.path(folder, name))
  }
  writeLines(c("// na\u00efve", "#define VALUE \\", "  5"), file.path(folder, "value.h"), "\r\n")
  lines <- c("#include \"value.h\"", "__global__ void f(int *x)", "{ *x = VALUE; }")
  save_as_windows("my kernel.cu", lines)
  path <- file.path(folder, "my kernel.cu")
  expect_identical(cuda_kernel(file = path)(x = 0, .block = 1), 5L)
  skip_without_library("NVRTC")
  expect_s3_class(cuda_compile(file = path, arch = "sm_80"), "cuda_image")
  save_as_windows("value.h", "#define VALUE 5")
  withr::local_options(cudar.nvcc = FALSE)
  expect_s3_class(cuda_compile(file = path, arch = "sm_80"), "cuda_image")
})

test_that("bad input is refused with its cause", {
  path <- withr::local_tempfile()
  writeBin(iconv("__global__ void f() {}", "UTF-8", "UTF-16", toRaw = TRUE)[[1]], path)
  expect_refused(cuda_compile(file = path), "not UTF-8")
  expect_errors_snapshot(
    cuda_compile(), cuda_compile(NA), cuda_kernel("saxpy.cu"), cuda_compile(file = "absent.cu"),
    cuda_compile("", include = "absent"), cuda_compile("", define = 1),
    cuda_compile("", arch = "hopper"),
    cuda_compile("", output = "exe"), cuda_kernel("", includes = ".")
  )
})

test_that("text that is not UTF-8 is refused in a name or a path, even if it is marked as bytes", {
  text <- rawToChar(as.raw(c(0x61, 0xff)))
  for (encoding in c("UTF-8", "bytes")) {
    Encoding(text) <- encoding
    expect_refused(cuda_compile("", name = text), "`name` is not valid UTF-8")
    expect_refused(cuda_compile("", include = text), "`include` is not valid UTF-8")
  }
})

test_that("the standard headers go with the toolkit's, in either order", {
  toolkit_file("include", "cooperative_groups.h")
  headers <- c("stdint.h", "limits.h", "float.h", "math.h", "cuda/std/cstdint", "cuda/std/cmath")
  for (order in list(headers, rev(headers))) {
    code <- c(sprintf("#include <%s>", order), "__global__ void f(int64_t *x) { *x = INT64_MAX; }")
    expect_s3_class(cuda_compile(code, arch = "sm_80"), "cuda_image")
  }
})

test_that("an open brace and an undefined function are reported in the user's terms", {
  open <- "__global__ void f() {"
  expect_match(conditionMessage(catch(cuda_kernel(open))), "^[^\n]*\n[^\n]*expected[^\n]*\\}")
  undefined <- "__device__ int absent(); __global__ void f(int *x) { *x = absent(); }"
  expect_error(cuda_kernel(undefined), "absent", class = "cuda_compile_error")
  skip_without_library("NVRTC")
  expect_false(grepl("cudar_signature", catch(cuda_compile(open, arch = "sm_80"))$log))
})

test_that("options and macros that cannot be honoured are refused", {
  expect_refused(cuda_kernel(saxpy_code, options = "-arch=sm_80"), "`arch`")
  expect_refused(cuda_compile(saxpy_code, arch = "sm_80", options = "-dlto"), "`output`")
  expect_refused(cuda_kernel(saxpy_code, define = list(A = Inf)), "`define`")
  expect_refused(cuda_kernel(saxpy_code, define = list(A = 1i)), "`define`")
})

test_that("code compiles with -std=c++11", {
  skip_without_library("NVRTC")
  expect_s3_class(cuda_compile(saxpy_code, arch = "sm_80", options = "-std=c++11"), "cuda_image")
})

test_that("compiling leaves the locale as it was", {
  skip_without_library("NVRTC")
  result <- in_new_r(env = c(CUDAR_CACHE_DIR = withr::local_tempdir()), {
    before <- l10n_info()$codeset
    cuda_compile("__global__ void nothing() {}", arch = "sm_80")
    c(before, l10n_info()$codeset)
  })
  expect_identical(result$value[2], result$value[1])
})

test_that("what nvcc gives every file needs no header, and may be defined anew", {
  code <- "__global__ void fill(double *x) { *x = M_PI; }"
  expect_identical(cuda_kernel(code)(0, .n = 1), pi)
  expect_identical(cuda_kernel(c("const double M_PI = 3;", code))(0, .n = 1), 3)
  expect_identical(cuda_kernel(c("#include <math.h>", code))(0, .n = 1), pi)
})

test_that("a macro or a kernel may have a name that a header uses", {
  code <- c(
    "#include <algorithm>", "using namespace std;", "struct P { T a; };",
    "extern \"C\" __global__ void copy(P p, T *x) { *x = p.a + N; }"
  )
  define <- list(T = "double", N = 2)
  expect_identical(cuda_kernel(code, define = define)(list(a = 1), 0, .n = 1), 3)
  skip_without_library("NVRTC")
  withr::local_options(cudar.nvcc = FALSE)
  image <- cuda_compile(code, arch = "sm_80", define = define)
  expect_identical(attr(image, "kernels")$copy$layouts$P$members$a$type, "double")
})
