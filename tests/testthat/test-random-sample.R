test_that("draws with replacement are uniform, however many the elements", {
  for (n in c(1, 2, 7, 1000)) {
    x <- seeded(cuda_sample(n, draw_count(), replace = TRUE))
    expect_type(x, "integer")
    expect_setequal(x, seq_len(n))
    if (n > 1) expect_counts_fit(tabulate(x, n), rep(1 / n, n))
  }
  x <- seeded(cuda_sample(3 * 2^50, draw_count(), replace = TRUE))
  expect_counts_fit(tabulate(ceiling(x / 2^47), 24), rep(1 / 24, 24))
  expect_counts_fit(tabulate(x %% 6 + 1, 6), rep(1 / 6, 6))
})

test_that("each column without replacement is a permutation, or the start of one", {
  for (n in c(1, 2, 63, 64, 65, 81, 100, 1009)) {
    x <- seeded(cuda_sample(n, dim = c(n, 3)))
    expect_identical(matrix(apply(x, 2, sort), n), matrix(seq_len(n), n, 3))
    expect_identical(seeded(cuda_sample(n)), x[, 1])
    half <- n %/% 2
    expect_identical(seeded(cuda_sample(n, dim = c(half, 3))), x[seq_len(half), , drop = FALSE])
    expect_identical(seeded(cuda_sample(n, 0.8 * n)), x[seq_len(trunc(0.8 * n)), 1])
  }
  x <- seeded(cuda_sample(2^52, 5000))
  expect_false(anyDuplicated(x) > 0)
  expect_counts_fit(tabulate(ceiling(x / 2^48), 16), rep(1 / 16, 16))
})

test_that("all permutations of a few elements are equally likely", {
  x <- seeded(cuda_sample(5, dim = c(5, draw_count())))
  counts <- table(colSums(x * 6^(0:4)))
  expect_length(counts, 120)
  expect_counts_fit(c(counts), rep(1 / 120, 120))
})

test_that("permutations of more have no pattern in pairs, fixed points or parity", {
  for (n in c(65, 81)) {
    x <- seeded(cuda_sample(n, dim = c(2, 5 * draw_count())))
    counts <- matrix(tabulate(x[1, ] + n * (x[2, ] - 1), n^2), n)
    expect_counts_fit(counts[row(counts) != col(counts)], rep(1 / n / (n - 1), n * (n - 1)))

    x <- seeded(cuda_sample(n, dim = c(n, 1000)))
    fixed <- pmin(colSums(x == seq_len(n)), 3)
    expect_counts_fit(tabulate(fixed + 1, 4), diff(c(0, ppois(0:2, 1), 1)))
    inversions <- apply(x, 2, function(p) sum(outer(p, p, ">")[upper.tri(diag(n))]))
    expect_counts_fit(tabulate(inversions %% 2 + 1, 2), c(0.5, 0.5))
  }
})

test_that("weights count, on the host or the device, and a weight of 0 never comes", {
  prob <- c(0, 1, 0, 0, 5, 2.5, 0.25, 0)
  draw <- function(prob) seeded(cuda_sample(8, draw_count(), replace = TRUE, prob = prob))
  x <- draw(prob)
  expect_identical(tabulate(x, 8) == 0, prob == 0)
  expect_counts_fit(tabulate(x, 8)[prob > 0], prob[prob > 0] / sum(prob))
  expect_identical(draw(prob * 3e307), x)
  expect_identical(draw(prob * 2^-1060), x)
  expect_identical(draw(cuda_array(prob, "float")), x)
  expect_identical(cuda_sample(8, 1, prob = 1:8 == 7)[], 7L)
  expect_identical(cuda_sample(1, 2, replace = TRUE, prob = 0.1)[], c(1L, 1L))

  x <- seeded(cuda_sample(1e5, draw_count(), replace = TRUE, prob = seq_len(1e5) - 0.5))
  expect_counts_fit(tabulate(ceiling(x / 1e4), 10), diff((0:10 / 10)^2))
})

test_that("without replacement, each draw follows the weights of the elements that are left", {
  prob <- c(1, 0, 5, 2.5, 0.5)
  x <- seeded(cuda_sample(5, prob = prob, dim = c(2, draw_count())))
  chances <- outer(prob / sum(prob) / (sum(prob) - prob), prob) * (1 - diag(5))
  counts <- tabulate(x[1, ] + 5 * (x[2, ] - 1), 25)
  expect_identical(counts == 0, c(chances == 0))
  expect_counts_fit(counts[chances > 0], chances[chances > 0])
  expect_identical(seeded(cuda_sample(5, 2, prob = cuda_array(prob))), x[, 1])
  expect_identical(cuda_sample(4, 3, prob = c(1e-320, 0, 1, 1e-160))[], c(3L, 4L, 1L))
  expect_identical(cuda_sample(5, prob = prob, dim = c(2, 0))[], matrix(0L, 2, 0))

  prob <- rep(c(1, 0, 1e9), 1000)
  x <- seeded(cuda_sample(3000, prob = prob, dim = c(2000, 2)))
  expect_identical(prob[x], rep(c(1e9, 1), each = 1000, times = 2))
  expect_identical(apply(x, 2, anyDuplicated), c(0L, 0L))
})

test_that("a vector or an array gives its own elements", {
  at <- seeded(cuda_sample(4, dim = c(3, 2)))
  elements <- c(2.5, NA, -1, 7)
  for (x in list(elements, cuda_array(elements))) {
    expect_identical(seeded(cuda_sample(x, dim = c(3, 2))), matrix(elements[at], 3))
  }
  expect_identical(cuda_sample(0.5)[], 0.5)
  expect_identical(cuda_sample(cuda_array(5))[], 5)
  expect_identical(cuda_sample(numeric())[], numeric())
  expect_identical(cuda_sample(5, 0)[], integer())
  expect_identical(seeded(cuda_sample(4, dim = c(3, 2), type = "double")), at + 0)
  expect_identical(cuda_type(cuda_sample(elements, type = "float")), "float")
})

test_that("the samples for a seed never change", {
  expect_identical(seeded(cuda_sample(100, 5, replace = TRUE)), c(19L, 96L, 86L, 40L, 64L))
  expect_identical(seeded(cuda_sample(6)), c(2L, 6L, 4L, 3L, 1L, 5L))
  expect_identical(seeded(cuda_sample(1000, dim = c(2, 2))), matrix(c(862L, 16L, 542L, 803L), 2))
  expect_identical(seeded(cuda_sample(8, 6, replace = TRUE, prob = 1:8)), c(4L, 8L, 8L, 5L, 7L, 7L))
  expect_identical(c(seeded(cuda_sample(8, prob = 1:8, dim = 3:2))), c(8L, 2L, 6L, 5L, 4L, 8L))
  # The method and its number of rounds depend on the number of elements.
  last <- function(n) seeded(cuda_sample(n, dim = c(2, 2)))[4]
  pinned <- c(27, 59, 4149, 162131, 831908637017784)
  expect_identical(vapply(c(64, 65, 1e4, 1e6, 1e15), last, 0), pinned)
})

test_that("a bootstrap is one kernel, and stores no index", {
  x <- cuda_array(precip)
  n <- length(x)
  at <- withr::with_seed(1, cuda_sample(n, n * 200, replace = TRUE))
  expect_identical(known_bound(at), as.double(n))
  means <- colMeans(matrix(unname(x)[at], n))[]
  expect_true(is_pending(at))
  expect_equal(means, colMeans(matrix(precip[at[]], n)))
})

test_that("impossible samples are refused", {
  expect_refused(cuda_sample(3, 4), "4 of 3")
  expect_refused(cuda_sample(3, dim = c(4, 2)), "4 of 3")
  expect_refused(cuda_sample(numeric(), 1, replace = TRUE), "no elements")
  expect_refused(cuda_sample(2.5), "`x`")
  expect_refused(cuda_sample(letters))
  expect_refused(cuda_sample(3, -1), "`size`")
  expect_refused(cuda_sample(3, c(2, 2)), "give `dim`")
  expect_refused(cuda_sample(3, replace = NA), "`replace`")
  expect_refused(cuda_sample(3, 2, prob = c(0, 0, 1)), "too few")
  expect_refused(cuda_sample(3, 2, TRUE, prob = 1:2), "3 weights")
  for (prob in list(c(1, -1), c(1, NA), c(1, Inf), c(0, 0))) {
    expect_refused(cuda_sample(2, 2, TRUE, prob), "`prob`")
  }
})
