withr::local_seed(1)

test_that("products of every shape agree with base R, for doubles and floats", {
  for (type in real_types) {
    for (extents in matrix_extents) {
      x <- with_labels(normal_matrix(extents))
      y <- with_labels(normal_matrix(extents[2], 3))
      on <- cuda_array(x, type)
      expect_as_base(on %*% y, x %*% y, type)
      expect_as_base(t(y) %*% cuda_array(t(x), type), t(y) %*% t(x), type)
      expect_as_base(crossprod(on), crossprod(x), type)
      expect_as_base(tcrossprod(on), tcrossprod(x), type)
      expect_as_base(crossprod(on, x[, 1]), crossprod(x, x[, 1]), type)
      expect_as_base(tcrossprod(on, t(y)), tcrossprod(x, t(y)), type)
    }
  }
})

test_that("stored matrices with no names give the same", {
  for (extents in matrix_extents) {
    x <- normal_matrix(extents)
    y <- normal_matrix(extents[2], extents[1])
    for (type in real_types) {
      on <- cuda_array(x, type)
      expect_as_base(on %*% cuda_array(y, type), x %*% y, type)
      expect_as_base(crossprod(on, cuda_array(t(y), type)), crossprod(x, t(y)), type)
      expect_as_base(tcrossprod(on, cuda_array(t(y), type)), x %*% y, type)
      expect_as_base(crossprod(on), crossprod(x), type)
      expect_as_base(tcrossprod(on), tcrossprod(x), type)
    }
  }
  expect_refused(on %*% on, "non-conformable")
})

test_that("vectors, empty extents and names follow base R's rules", {
  counting <- function(...) array(seq_len(prod(...)) + 0, c(...))
  operands <- list(
    numeric(), 2, c(a = 1, b = 2), c(1, 2, 3), array(c(1, 2), 2, list(side = c("a", "b"))),
    counting(1, 1), counting(2, 1), counting(1, 2), counting(0, 2), counting(2, 0),
    counting(1, 2, 1), array(c(1, 2, 3, 4, 5, 6), 2:3, list(down = c("a", "b"), across = NULL))
  )
  outcome <- function(code) tryCatch(cuda_collect(code), error = function(e) "refused")
  for (verb in list(`%*%`, crossprod, tcrossprod)) {
    for (x in operands) {
      ours <- lapply(c(operands, list(NULL)), function(y) outcome(verb(cuda_array(x), y)))
      expect_identical(ours, lapply(c(operands, list(NULL)), function(y) outcome(verb(x, y))))
    }
  }
})

test_that("a cross product is exactly symmetric, by either routine", {
  for (x in list(normal_matrix(40, 70) / 3, normal_matrix(5000, 35) / 3)) {
    product <- crossprod(cuda_array(x))[]
    expect_identical(product, t(product))
    expect_equal(product, crossprod(x))
  }
})

test_that("a transposed factor is never evaluated", {
  x <- with_labels(normal_matrix(6, 4))
  turned <- t(cuda_array(x))
  expect_as_base(turned %*% x, t(x) %*% x)
  expect_as_base(x %*% turned, x %*% t(x))
  expect_as_base(turned %*% x[, 1], t(x) %*% x[, 1])
  expect_as_base(x[1, ] %*% turned, x[1, ] %*% t(x))
  expect_as_base(crossprod(turned), tcrossprod(x))
  expect_as_base(tcrossprod(turned, turned), crossprod(x))
  expect_true(is_pending(turned))
})

test_that("whole numbers become doubles, and a double array outranks a float one", {
  x <- matrix(c(1L, NA, 3L, 4L), 2)
  expect_as_base(cuda_array(x) %*% (x > 2), x %*% (x > 2))
  expect_identical(cuda_type(cuda_array(x, "float") %*% cuda_array(x, "double")), "double")
  expect_identical(cuda_type(cuda_array(x, "float") %*% cuda_array(x)), "float")
})

test_that("NaN and Inf spread as they do in base R", {
  x <- matrix(c(Inf, 1, 0, NaN, 2, 0), 3)
  expect_identical(is.na(tcrossprod(cuda_array(x))[]), is.na(x %*% t(x)))
  expect_identical((cuda_array(x) %*% c(1, 0))[], x %*% c(1, 0))
})

test_that("bad factors are refused", {
  x <- cuda_array(diag(2))
  expect_refused(x %*% diag(3), "non-conformable arguments: 2 x 2 and 3 x 3")
  expect_refused(x %*% c("a", "b"))
  expect_refused(x %*% NULL)
})

test_that("a cross product over a very long sum is whole, across its panels", {
  withr::local_seed(1)
  for (columns in c(1, 128, 259)) {
    x <- matrix(as.double(sample(-2:2, 16385 * columns, TRUE)), ncol = columns)
    for (type in real_types) {
      expect_identical(crossprod(cuda_array(x, type))[], crossprod(x))
      expect_identical(tcrossprod(cuda_array(t(x), type))[], crossprod(x))
    }
  }
})
