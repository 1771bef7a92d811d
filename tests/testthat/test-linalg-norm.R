withr::local_seed(4)

test_that("every norm agrees with base R, at any scale", {
  x <- normal_matrix(7, 4)
  for (type in c("O", "1", "I", "F", "e", "M", "2")) {
    for (scale in c(1, 1e200, 1e-200)) {
      expect_equal(norm(cuda_array(x * scale), type) / scale, norm(x, type))
    }
    expect_as_base(norm(cuda_array(x, "float"), type), norm(x, type), "float")
    expect_true(is.na(norm(cuda_array(replace(x, 3, NA)), type)))
    expect_identical(norm(cuda_zeros(c(2, 2)), type), 0)
    expect_identical(norm(cuda_zeros(c(0, 2)), type), 0)
  }
  expect_identical(norm(cuda_array(matrix(1:4, 2))), 7)
  expect_identical(norm(cuda_array(replace(x, 3, -Inf)), "F"), Inf)
  expect_refused(norm(cuda_array(x), "X"), "type")
  expect_refused(norm(cuda_array(1:3)), "matrix")
})

test_that("isSymmetric() agrees with base R", {
  x <- definite_matrix(6)
  named <- x
  dimnames(named) <- list(letters[1:6], letters[1:6])
  cases <- list(
    x, named, with_labels(x), x[, -1], matrix(0, 0, 0), matrix(1), matrix(c(1L, 2L, 2L, 1L), 2),
    replace(x, 16, x[16] + 1e-16), replace(x, 16, x[16] + 1e-9), replace(x, 2, 5),
    replace(x, 16, NA), replace(x, c(16, 21), NA), replace(x, c(16, 21), Inf), replace(x, 16, Inf),
    `rownames<-`(x, letters[1:6])
  )
  for (settings in list(list(), list(tol = 1e-5), list(check.attributes = FALSE))) {
    judge <- function(x) do.call(isSymmetric, c(list(x), settings))
    expect_identical(vapply(lapply(cases, cuda_array), judge, NA), vapply(cases, judge, NA))
  }
  expect_false(isSymmetric(cuda_array(1:3)))
})
