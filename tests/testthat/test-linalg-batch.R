withr::local_seed(8)

slices_of <- function(x) {
  lapply(seq_len(dim(x)[3]), function(i) matrix(x[, , i], nrow(x), ncol(x)))
}

test_that("each slice gets base R's answer", {
  for (type in real_types) {
    for (extents in list(c(1, 3), c(4, 1), c(3, 6), c(40, 3))) {
      a <- definite_stack(extents[1], extents[2])
      b <- normal_matrix(extents[1], 2, extents[2])
      on <- cuda_array(a, type)
      each <- function(f, ...) stack_of(Map(f, slices_of(a), ...))
      shared <- slices_of(b)[1]
      expect_as_base(cuda_batch_matmul(on, b), each(`%*%`, slices_of(b)), type)
      expect_as_base(cuda_batch_matmul(on, shared[[1]]), each(`%*%`, shared), type)
      turned <- t(cuda_array(shared[[1]], type))
      expect_as_base(cuda_batch_matmul(turned, a), each(function(x) t(shared[[1]]) %*% x), type)
      expect_as_base(cuda_batch_chol(on), each(chol), type)
      expect_as_base(cuda_batch_solve(on), each(solve), type)
      expect_as_base(cuda_batch_solve(on, b), each(solve, slices_of(b)), type)
      expect_as_base(cuda_batch_solve(on, shared[[1]], tol = 0), each(solve, shared), type)
      expect_identical(on[], a)
    }
  }
})

test_that("eigenpairs come in base R's order, whatever each slice's scale", {
  for (type in real_types) {
    for (n in c(1, 3, 40)) {
      x <- definite_stack(n, 3) * rep(c(1, -2^-80, 2^80), each = n^2)
      found <- cuda_collect(cuda_batch_eigen(cuda_array(x, type)))
      for (i in 1:3) {
        slice <- slices_of(x)[[i]]
        vectors <- slices_of(found$vectors)[[i]]
        expect_as_base(found$values[, i] / eigen(slice)$values, rep(1, n), type)
        expect_small_residual(vectors %*% (found$values[, i] * t(vectors)) - slice, slice, type)
      }
      alone <- cuda_batch_eigen(cuda_array(x, type), only.values = TRUE)
      expect_as_base(alone$values[] / found$values, matrix(1, n, 3), type)
      expect_null(alone$vectors)
    }
  }
})

test_that("a stack longer than one call takes is done in full", {
  count <- 33000
  x <- array(rep(seq_len(count), each = 4) * c(4, 0, 0, 1), c(2, 2, count))
  on <- cuda_array(x)
  expect_equal(cuda_batch_solve(on, c(4, 1))[][2, 1, ], 1 / seq_len(count))
  expect_equal(cuda_batch_eigen(on)$values[][2, ], seq_len(count))
  expect_equal(cuda_batch_chol(on)[], sqrt(x))
})

test_that("names and empty stacks are kept", {
  x <- definite_stack(2, 2)
  dimnames(x) <- list(c("a", "b"), c("c", "d"), c("first", "second"))
  expect_identical(dimnames(cuda_batch_matmul(x, x)), dimnames(x))
  expect_identical(dimnames(cuda_batch_chol(x)), dimnames(x))
  expect_identical(dimnames(cuda_batch_solve(x)), dimnames(x)[c(2, 1, 3)])
  expect_identical(colnames(cuda_batch_eigen(x)$values), c("first", "second"))
  none <- array(0, c(2, 2, 0))
  for (f in list(cuda_batch_chol, cuda_batch_solve, function(x) cuda_batch_eigen(x)$vectors)) {
    expect_identical(f(none)[], none)
  }
  expect_identical(cuda_batch_matmul(array(0, c(2, 0, 3)), matrix(0, 0, 1))[], array(0, c(2, 1, 3)))
})

test_that("a failure names the slice", {
  with_third <- function(slice) replace(definite_stack(2, 4), 9:12, slice)
  expect_identical(expect_linalg_error(cuda_batch_chol(with_third(c(1, 2, 2, 1))), 2)$slice, 3L)
  expect_linalg_error(cuda_batch_chol(with_third(NA)), 1, "slice 3")
  expect_linalg_error(cuda_batch_solve(with_third(1)), 2, "slice 3.*exactly")
  nearly <- with_third(c(1e-20, 0, 0, 1))
  expect_linalg_error(cuda_batch_solve(nearly, 1:2), 1, "slice 3.*computationally")
  expect_refused(cuda_batch_eigen(with_third(Inf)), "slice 3")
})

test_that("NA in one slice spoils no other", {
  for (bad in list(9, 9:12)) {
    solution <- cuda_batch_solve(replace(definite_stack(2, 4), bad, NA), 1:2)[]
    expect_identical(c(is.na(solution)), rep(1:4 == 3, each = 2))
  }
})

test_that("the upper triangle has no say in a slice's eigenvalues", {
  x <- array(c(2e-10, 1e-10, 1e35, 2e-10), c(2, 2, 1))
  expect_as_base(cuda_batch_eigen(cuda_array(x, "float"))$values * 1e10, matrix(c(3, 1)), "float")
  expect_refused(cuda_batch_eigen(replace(x, 3, Inf)), "slice 1")
})

test_that("bad shapes are refused", {
  x <- definite_stack(2, 3)
  expect_refused(cuda_batch_matmul(x, x[, , 1:2]), "non-conformable")
  expect_refused(cuda_batch_matmul(diag(2), diag(2)), "three dimensions")
  expect_refused(cuda_batch_chol(diag(2)), "three dimensions")
  expect_refused(cuda_batch_eigen(x[, 1, , drop = FALSE]), "square")
  expect_refused(cuda_batch_solve(x, 1:3), "compatible")
  expect_refused(cuda_batch_solve(x, x[, , 1:2]), "compatible")
})
