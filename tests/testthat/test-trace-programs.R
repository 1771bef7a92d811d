source("sweeps/replays.R", local = TRUE)

# CUDAR_REPLAYS may give another range of seeds, as in 1:500.
test_that("random programs give the same with cuda_jit() as without, while their inputs change", {
  range <- as.integer(strsplit(Sys.getenv("CUDAR_REPLAYS", "1:25"), ":")[[1]])
  replays <- vapply(range[1]:range[2], expect_random_replays, 0, cuda_kernel(saxpy_code))
  expect_gt(mean(replays), 2)
})
