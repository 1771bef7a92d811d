test_that("Philox gives any count of normals, the same for one seed", {
  draw <- function(n, seed = 1) curand_normal(curand_generator("philox", seed), n)[]
  for (n in c(0, 1, 3, 55)) {
    expect_identical(draw(n), draw(56)[seq_len(n)])
  }
  expect_false(identical(draw(2), draw(2, seed = 2)))
  expect_gt(ks.test(draw(1e4), "pnorm")$p.value, 0.01)
})
