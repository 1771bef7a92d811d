launches <- cuda_module("
  __global__ void count(int n, int *visits) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(visits + i, 1);
  }
  __global__ void extents(int *out) {
    out[0] = gridDim.x; out[1] = gridDim.y; out[2] = gridDim.z;
    out[3] = blockDim.x; out[4] = blockDim.y; out[5] = blockDim.z;
  }
  __global__ void last_shared(int n, int *out) {
    extern __shared__ int cells[];
    if (threadIdx.x == 1) cells[n - 1] = 42;
    __syncthreads();
    if (threadIdx.x == 0) *out = cells[n - 1];
  }
  __global__ void __launch_bounds__(64) bounded() {}")

test_that(".n covers every index once", {
  for (n in c(0, 1, 33, 1025, 300001)) {
    expect_identical(launches$count(n, integer(n), .n = n), rep(1L, n))
  }
  expect_identical(launches$extents(integer(6), .n = 10, .block = 4), c(3L, 1L, 1L, 4L, 1L, 1L))
  expect_identical(names(launches$bounded(.n = 1e5)), "CUDA_SUCCESS")
})

test_that(".grid and .block take up to three extents", {
  expect_identical(launches$extents(integer(6), .grid = 1:3, .block = c(4, 5)), c(1:5, 1L))
})

test_that(".shared works past 48 KB", {
  expect_identical(launches$last_shared(15000, 0L, .block = 2, .shared = 60000), 42L)
})

test_that("an impossible launch names the limit that it broke", {
  expect_limit <- function(limit, ...) {
    expect_error(launches$extents(integer(6), ...), limit, class = "CUDA_ERROR_INVALID_VALUE")
  }
  expect_limit("2048 threads.*1024.*MAX_BLOCK_DIM_X", .block = 2048)
  expect_limit("MAX_BLOCK_DIM_Z", .block = c(1, 1, 65))
  expect_limit("MAX_THREADS_PER_BLOCK", .block = c(64, 32))
  expect_limit("MAX_GRID_DIM_Y", .grid = c(1, 65536))
  expect_limit("MAX_GRID_DIM_X", .n = 2^50)
  expect_limit("MAX_SHARED_MEMORY_PER_BLOCK_OPTIN", .block = 1, .shared = 1e6)
  expect_error(
    launches$bounded(.block = 128), "limit is 64",
    class = "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES"
  )
})

test_that("a geometry that makes no sense is refused", {
  expect_errors_snapshot(
    launches$bounded(), launches$bounded(.n = 1, .grid = 1), launches$bounded(.n = -1),
    launches$bounded(.block = 0), launches$bounded(.grid = 1:4),
    launches$bounded(.n = 4, .block = c(2, 2))
  )
})
