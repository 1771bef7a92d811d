faults <- with_cuda_device("emulator", cuda_module("
  __global__ void store(int at, float *x) { if (blockIdx.x == 1 && threadIdx.x == 2) x[at] += 1; }
  __global__ void load(int at, const double *x, double *out) { *out = x[at]; }
  __global__ void shared(int at, double *y) { extern __shared__ double s[]; *y = s[0]; s[at] = 1; }
  __global__ void check(int n) { assert(threadIdx.x < n); }
  __global__ void split() {
    if (threadIdx.x < 4) __syncthreads();
    else __syncthreads();
  }
  __global__ void lonely() { if (threadIdx.x == 0) __syncwarp(); __syncthreads(); }
  __global__ void divide(int by, int *x) { *x /= by; }
  __device__ int deeper(int n) { volatile int cells[100] = {n}; return deeper(n + 1) + cells[0]; }
  __global__ void recurse(int *x) { *x = deeper(0); }"))

test_that("a bad access names the kernel, the block and the thread, and is not fatal", {
  local_emulator()
  where <- "store\\(\\), thread \\(2, 0, 0\\) of block \\(1, 0, 0\\)"
  store <- function(at, x) faults$store(at, x, .grid = 2, .block = 4)
  error <- catch(store(0, NULL))
  expect_identical(
    class(error)[1:3], c("CUDA_ERROR_ILLEGAL_ADDRESS", "cudaErrorIllegalAddress", "cuda_error")
  )
  expect_match(conditionMessage(error), paste0(where, ".*NULL"))
  for (n in 1:9) {
    expect_error(store(n, numeric(n)), where, class = "CUDA_ERROR_ILLEGAL_ADDRESS")
  }
  expect_error(store(-1, numeric(3)), "byte -4", class = "CUDA_ERROR_ILLEGAL_ADDRESS")
  expect_error(
    store(1e5, numeric(3)), "byte 400000 .* 12 bytes",
    class = "CUDA_ERROR_ILLEGAL_ADDRESS"
  )
  expect_error(
    faults$shared(4, 0, .block = 1, .shared = 32), "dynamic shared",
    class = "cuda_error"
  )
  expect_identical(store(1, numeric(2)), c(0, 1))
})

test_that("an assert, a deadlock, a division by zero and a stack overflow are errors", {
  local_emulator()
  expect_error(
    faults$check(3, .block = 4), "thread \\(3, 0, 0\\).*< n\\) at kernel.cu:5",
    class = "CUDA_ERROR_ASSERT"
  )
  expect_error(faults$split(.block = 8), "line 8.*line 7", class = "CUDA_ERROR_LAUNCH_TIMEOUT")
  expect_error(faults$lonely(.block = 8), "warp function", class = "CUDA_ERROR_LAUNCH_TIMEOUT")
  expect_error(faults$recurse(0, .block = 1), class = "CUDA_ERROR_ILLEGAL_ADDRESS")
  skip_if(R.version$arch != "x86_64", "needs a CPU that traps division by zero")
  expect_error(faults$divide(0, 1, .block = 1), "by zero", class = "CUDA_ERROR_LAUNCH_FAILED")
  expect_identical(faults$divide(2, 6, .block = 1), 3L)
})

test_that("fresh memory is poisoned", {
  local_emulator()
  expect_true(all(is.nan(new_array(3, "double", "emulator")[])))
  expect_true(is.nan(faults$shared(0, 0, .block = 1, .shared = 8)))
  expect_true(is.nan(faults$load(-1, c(1, 2), 0, .block = 1)))
})

test_that("what it cannot run is not supported, and it says so", {
  local_emulator()
  unsupported <- function(code, pattern) {
    expect_error(code, pattern, class = "CUDA_ERROR_NOT_SUPPORTED")
  }
  unsupported(cuda_module(".version 8.0\n.target sm_80"), "cannot run PTX")
  unsupported(cuda_compile(saxpy_code, output = "ptx"), "arch")
  unsupported(cuda_kernel("__global__ void f() { asm(\"exit;\"); }"), "inline assembly")
  skip_without_library("NVRTC")
  unsupported(cuda_module(image = cuda_compile(saxpy_code, arch = "sm_80")), "cubin")
})

test_that("its arrays say where they live, and tests can set its memory", {
  local_emulator()
  expect_output(print(cuda_zeros(1)), "on the emulator")
  withr::local_envvar(CUDAR_EMULATOR_MEMORY = "1e6")
  expect_identical(cuda_memory()[["total"]], 1e6)
  expect_error(cuda_zeros(2e5), class = "CUDA_ERROR_OUT_OF_MEMORY")
})

test_that("it needs nothing from NVIDIA, and its own Philox is cuRAND's", {
  env <- c(CUDAR_DEVICE = "emulator", CUDAR_DRIVER = "/no/driver", CUDAR_TOOLKIT = "/no/toolkit")
  alone <- in_new_r(env = env, {
    generator <- curand_generator("philox", seed = 2^40 + 1)
    draws <- c(curand_normal(generator, 6)[], curand_normal(generator, 2e5, 1, 2)[])
    list(draws, cuda_kernel(.(saxpy_code))(1, 2, 3, 4, .n = 1), chol(cuda_array(cbind(4)))[])
  })$value
  expect_identical(alone[-1], list(10, cbind(2)))
  skip_without_library("cuRAND")
  generator <- curand_generator("philox", seed = 2^40 + 1)
  expect_equal(alone[[1]], c(curand_normal(generator, 6)[], curand_normal(generator, 2e5, 1, 2)[]))
})

# Release 0.1.0 saved these from one source, which has `struct P { int a; float b; }`, a variable
# `calls` that count() raises, and total(P p, double *x), which shuffles. Never write them again.
test_that("images and kernels of format 1 still run", {
  skip_if(!grepl("^x86_64.*linux", R.version$platform), "they hold code for Linux on x86-64")
  local_emulator()
  saved <- readRDS(test_path("fixtures", "code-1.rds"))
  p <- c(writeBin(1L, raw()), writeBin(0.5, raw(), size = 4))
  new <- cuda_compile(saxpy_code, options = "-rdc=true")
  for (image in list(saved$image, saved$piece, cuda_link(saved$piece, new))) {
    module <- cuda_module(image = image)
    expect_identical(module$total(p, c(0, 0), .block = 2), c(2.5, 1.5))
    module$count(.block = 3)
    expect_identical(cuda_global(module, "calls"), 3L)
  }
  expect_identical(module$saxpy(1, 2, 3, 4, .n = 1), 10)
  expect_identical(saved$kernel(list(a = 1, b = 2), c(0, 0), .block = 2), c(4, 3))
})
