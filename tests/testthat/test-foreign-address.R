test_that("a write to an address changes its array, and no other", {
  x <- cuda_array(c(1, 2))
  others <- list(x + 0, unname(x))
  address <- cuda_address(cuda_view(x, 2))
  expect_identical(address, cuda_address(x) + 8)
  expect_identical(sprintf("%.0f", x), c("1", "2"))
  poke(address, 5)
  cuda_synchronize()
  expect_identical(list(x[], sprintf("%.0f", x)), list(c(1, 5), c("1", "5")))
  expect_identical(cuda_collect(others), list(c(1, 2), c(1, 2)))
  expect_refused(cuda_address(1), "cuda_array")
  expect_refused(cuda_graph(cuda_address(x)), "another library")
})

test_that("an address outlasts an assignment to a copy", {
  x <- cuda_zeros(1e5)
  address <- cuda_address(x)
  y <- x
  y[1] <- 1
  poke(address, 2)
  expect_identical(c(x[1], y[1]), c(2, 1))
})

test_that("testthat compares arrays by value", {
  outcomes <- in_new_r({
    passes <- function(code) !inherits(catch(code), "error")
    x <- cuda_array(matrix(c(1, 2, 3, 4), 2))
    lapply(2:3, function(edition) {
      testthat::local_edition(edition)
      c(
        passes(testthat::expect_equal(x * 2, x[] * 2 + 1e-12)),
        passes(testthat::expect_equal(x + 0, x)),
        edition == 2 || passes(testthat::expect_equal(list(a = x[]), list(a = x))),
        edition == 2 || passes(testthat::expect_equal(cut(x, 2), cut(x[], 2))),
        !passes(testthat::expect_equal(x, x + 1e-3)),
        !passes(testthat::expect_equal(x, c(1, 2, 3, 4)))
      )
    })
  })$value
  expect_identical(outcomes, rep(list(rep(TRUE, 6)), 2))
})
