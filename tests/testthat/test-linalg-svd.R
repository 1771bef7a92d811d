withr::local_seed(6)

test_that("the factors rebuild a matrix of any shape, by each exact method", {
  for (type in real_types) {
    for (extents in c(matrix_extents, list(c(2, 3), c(3, 2), c(5, 2000), c(50, 50)))) {
      x <- normal_matrix(extents)
      on <- cuda_array(x, type)
      expect_svd_of(svd(on), x, type)
      expect_svd_of(cuda_svd(on, method = "qr"), x, type)
      expect_svd_of(cuda_svd(on, method = "polar"), x, type)
      expect_identical(on[], x)
    }
  }
})

test_that("`nu` and `nv` give base R's shapes", {
  for (x in list(normal_matrix(6, 3), normal_matrix(3, 6), normal_matrix(40, 40))) {
    for (nu in c(0, 2, nrow(x))) {
      for (nv in c(0, 1, ncol(x))) {
        found <- cuda_collect(svd(cuda_array(with_labels(x)), nu, nv))
        expect_identical(lapply(found, attributes), lapply(svd(x, nu, nv), attributes))
        expect_equal(found$d, svd(x)$d)
        lapply(found[-1], expect_orthonormal)
        first <- function(parts) lapply(parts[-1], function(vectors) abs(vectors[, 1]))
        expect_equal(first(found), first(svd(x, nu, nv)))
      }
    }
  }
})

test_that("svd() is as accurate as LAPACK where the polar method is not", {
  rotation <- function() qr.Q(qr(normal_matrix(60, 60)))
  graded <- rotation() %*% (10^-seq(0, 12, length.out = 60) * rotation())
  low_rank <- tcrossprod(normal_matrix(70, 2), normal_matrix(50, 2))
  x <- normal_matrix(40, 40)
  extremes <- list(x * 0, x * 0 + 1, x * 1e300, x * 1e-300)
  for (each in c(list(hilbert_matrix(200), graded, low_rank), extremes)) {
    expect_svd_of(svd(cuda_array(each)), each)
    expect_small_residual(diag(svd(cuda_array(each), 0, 0)$d[] - svd(each)$d), each)
  }
  expect_svd_of(svd(cuda_array(hilbert_matrix(50), "float")), hilbert_matrix(50), "float")
  expect_warning(
    found <- cuda_svd(hilbert_matrix(200), method = "polar"),
    class = "cuda_fallback_warning"
  )
  expect_svd_of(found, hilbert_matrix(200))
})

test_that("a routine that reports success for a wrong result is not believed", {
  local_fault("cusolverDnXgesvdp", 0)
  x <- normal_matrix(40, 40)
  expect_svd_of(svd(cuda_array(x)), x)
  local_fault("cusolverDnXgesvd", 0)
  expect_linalg_error(cuda_svd(x + 2, method = "qr"), NA, "does not rebuild")
})

test_that("the check of a result notices an error in any part", {
  x <- normal_matrix(8, 8)
  exact <- svd(x)
  passes <- function(found) are_triplets_of(lapply(found, cuda_array), cuda_array(x))
  expect_true(passes(exact))
  for (part in names(exact)) {
    wrong <- exact
    wrong[[part]][2] <- wrong[[part]][2] + 1e-10
    expect_false(passes(wrong))
    expect_false(passes(wrong[unique(c("d", part))]))
  }
  expect_false(passes(replace(exact, "u", list(-exact$u))))
})

test_that("cuda_svd() gives the largest k, and the randomized method finds a low rank", {
  signal <- normal_matrix(120, 3) %*% (c(9, 5, 2) * normal_matrix(3, 60))
  for (x in list(signal + normal_matrix(120, 60) / 1000, t(signal))) {
    base <- svd(x, 3, 3)
    best <- base$u %*% (base$d[1:3] * t(base$v))
    for (type in real_types) {
      for (method in c("auto", "randomized")) {
        found <- cuda_collect(cuda_svd(cuda_array(x, type), 3, method))
        expect_as_base(found$d, base$d[1:3], type)
        expect_as_base(found$u %*% (found$d * t(found$v)), best, type)
      }
    }
  }
  expect_svd_of(cuda_svd(signal[1:5, ], method = "randomized"), signal[1:5, ])
  expect_identical(cuda_svd(matrix(0, 40, 30), 2, "randomized")$d[], c(0, 0))
})

test_that("the randomized method follows set.seed(), and improves with iterations", {
  x <- with_labels(normal_matrix(80, 60))
  run <- function(seed, ...) withr::with_seed(seed, cuda_collect(cuda_svd(x, 2, "randomized", ...)))
  expect_identical(run(1), run(1))
  expect_false(identical(run(1), run(2)))
  expect_identical(lapply(run(1)[-1], attributes), lapply(svd(x, 2, 2)[-1], attributes))
  shortfall <- function(iterations) svd(x)$d[1] - run(1, iterations = iterations)$d[1]
  expect_gt(shortfall(0), 0.1)
  expect_lt(abs(shortfall(30)), 1e-6)
})

test_that("bad input is refused, and a size past a limit names it", {
  x <- cuda_array(diag(3))
  for (bad in c(NA, NaN, Inf)) {
    expect_refused(svd(cuda_array(diag(c(1, bad)))), "infinite or missing")
  }
  expect_refused(svd(cuda_zeros(c(0, 3))), "zero")
  expect_refused(svd(x, nu = 4), "nu")
  expect_refused(cuda_svd(x, k = 0), "`k`")
  expect_refused(cuda_svd(x, method = "fast"), "method")
  expect_error(cuda_svd(pending_square(2e4), method = "qr"), "limited to order 18900")
  # The emulator has the limit of CUDA 12, which CUDA 13 lifted.
  local_emulator()
  expect_error(svd(pending_square(2e5)), "limited to order", class = "CUDA_ERROR_NOT_SUPPORTED")
})
