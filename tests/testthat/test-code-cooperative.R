rotate_code <- "
  #include <cooperative_groups.h>
  namespace cg = cooperative_groups;
  __global__ void rotate(int *x, int *sums) {
    cg::grid_group grid = cg::this_grid();
    int i = grid.thread_rank();
    x[i] = i;
    grid.sync();
    int mirrored = x[grid.size() - 1 - i];
    cg::sync(grid);
    x[i] = mirrored;
    auto tile = cg::tiled_partition<4>(cg::this_thread_block());
    for (int by = 2; by > 0; by /= 2) mirrored += tile.shfl_down(mirrored, by);
    if (tile.thread_rank() == 0) sums[i / 4] = mirrored;
  }"

rotate_kernel <- function() {
  if (on_gpu()) toolkit_file("include", "cooperative_groups.h")
  remember("test rotate", cuda_kernel(rotate_code))
}

test_that("a cooperative launch fills the device, and its grid can wait", {
  rotate <- rotate_kernel()
  blocks <- cuda_attributes(rotate, block = 64)[["resident_blocks"]]
  n <- blocks * 64
  run <- function(x, sums) rotate(x, sums, .grid = blocks, .block = 64, .cooperative = TRUE)
  result <- run(integer(n), integer(n / 4))
  expect_identical(result$x, rev(seq_len(n)) - 1L)
  expect_equal(result$sums, colSums(matrix(result$x, 4)))
  arrays <- lapply(c(n, n / 4), cuda_zeros, "integer")
  cuda_graph(run(arrays[[1]], arrays[[2]]))()
  expect_identical(arrays[[1]][], result$x)
})

test_that("too many blocks name the limit", {
  rotate <- rotate_kernel()
  blocks <- cuda_attributes(rotate, block = 64)[["resident_blocks"]]
  expect_error(
    rotate(NULL, NULL, .grid = blocks + 1, .block = 64, .cooperative = TRUE),
    sprintf("limit is %d .*resident_blocks", blocks),
    class = "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE"
  )
  expect_refused(rotate(NULL, NULL, .n = 1, .cooperative = NA), "TRUE or FALSE")
})

test_that("the emulator says when a grid waits in an ordinary launch", {
  local_emulator()
  expect_error(rotate_kernel()(integer(4), 0, .block = 4), "cooperative = TRUE")
})

test_that("a kernel's attributes describe a launch", {
  kernel <- cuda_kernel("__global__ void __launch_bounds__(256) bounded(int *x) { *x = 1; }")
  best <- cuda_attributes(kernel)
  expect_identical(best[["max_threads_per_block"]], 256)
  expect_lte(best[["block"]], 256)
  small <- cuda_attributes(kernel, block = c(4, 4), shared = 1e5)
  expect_identical(small[["block"]], 16)
  threads <- cuda_attributes()[["max_threads_per_multiprocessor"]]
  expect_identical(small[["occupancy"]], small[["blocks_per_multiprocessor"]] * 32 / threads)
  expect_gt(small[["occupancy"]], 0)
  expect_error(cuda_attributes(kernel, block = 512), "limit is 256")
  expect_refused(cuda_attributes(kernel, shared = -1))
  expect_refused(cuda_attributes(block = 32), "apply to a kernel")
})

test_that("registers, shared and local memory are counted", {
  skip_without_gpu("the emulator counts none")
  attributes <- cuda_attributes(cuda_kernel("
    __global__ void hungry(int *x) {
      __shared__ int common[100];
      volatile int own[50];
      own[x[0]] = common[x[1]] = x[2];
      __syncthreads();
      x[0] = own[x[3]] + common[x[4]];
    }"))
  expect_gt(attributes[["num_regs"]], 0)
  expect_gte(attributes[["shared_size_bytes"]], 400)
  expect_gte(attributes[["local_size_bytes"]], 200)
})

clusters <- function() {
  skip_if(cuda_attributes()[["cluster_launch"]] == 0, "needs a GPU with clusters")
  if (on_gpu()) toolkit_file("include", "cooperative_groups.h")
  remember("test clusters", cuda_module("
    #include <cooperative_groups.h>
    namespace cg = cooperative_groups;
    __global__ void ranks(int *x) {
      x[blockIdx.x + gridDim.x * blockIdx.y] = cg::this_cluster().block_rank();
    }
    __global__ void __cluster_dims__(2, 1, 1) pairs(int *x) {
      *x = gridDim.x * cg::this_cluster().num_blocks();
    }
    __global__ void swap(int *x) {
      __shared__ int own;
      auto cluster = cg::this_cluster();
      own = x[blockIdx.x];
      cluster.sync();
      x[blockIdx.x] = *cluster.map_shared_rank(&own, cluster.block_rank() ^ 1);
      cluster.sync();
    }"))
}

test_that("a launch takes clusters, also in a graph and under cuda_jit()", {
  run <- function(x, ...) clusters()$ranks(x, .grid = c(4, 2), .block = 1, .cluster = c(2, 2), ...)
  expected <- c(0L, 1L, 0L, 1L, 2L, 3L, 2L, 3L)
  expect_identical(run(integer(8)), expected)
  x <- cuda_zeros(8, "integer")
  cuda_graph(run(x))()
  expect_identical(x[], expected)
  jitted <- cuda_jit(run)
  for (k in 1:3) expect_identical(jitted(cuda_zeros(8, "integer"))[], expected)
  expect_identical(clusters()$ranks(integer(4), .n = 3, .block = 1, .cluster = 4), 0:3)
  expect_identical(clusters()$pairs(0, .n = 3, .block = 1), 8L)
})

test_that("a cluster that does not fit says why", {
  refused <- function(code, pattern) {
    expect_error(code, pattern, class = "CUDA_ERROR_INVALID_CLUSTER_SIZE")
  }
  refused(clusters()$ranks(integer(3), .grid = 3, .block = 1, .cluster = 2), "3 blocks along x")
  refused(clusters()$pairs(0, .grid = 3, .block = 1), "clusters of 2")
  refused(clusters()$pairs(0, .grid = 4, .block = 1, .cluster = 4), "__cluster_dims__ has 2")
  refused(clusters()$ranks(integer(64), .grid = 64, .block = 1, .cluster = 64), "cluster of 64")
  expect_refused(clusters()$ranks(0, .n = 1, .cluster = 0), "`.cluster`")
})

test_that("the blocks of a cluster share memory on a GPU, and the emulator says that it cannot", {
  swap <- function(...) clusters()$swap(1:4, .grid = 4, .block = 1, .cluster = 2, ...)
  expect_error(
    with_cuda_device("emulator", swap()), "cannot run", class = "CUDA_ERROR_NOT_SUPPORTED"
  )
  skip_without_gpu("the emulator runs one block at a time")
  expect_identical(swap(), c(2L, 1L, 4L, 3L))
  expect_identical(swap(.cooperative = TRUE), c(2L, 1L, 4L, 3L))
})
