withr::local_seed(10)

test_that("every distance agrees with stats, with NA and Inf too", {
  x <- with_labels(normal_matrix(11, 4))
  x[c(1, 2, 12, 13, 14)] <- 0
  odd <- rbind(x, s = c(NA, 1, 2, NaN), t = c(Inf, 1, 0, 0), u = c(Inf, -Inf, 0, 1), v = NA)
  for (method in distance_methods) {
    base <- suppressWarnings(dist(odd, method, p = 3))
    ours <- dist(cuda_array(odd), method, p = 3)
    expect_as_base(as.matrix(ours), as.matrix(base))
    expect_equal(as.dist(ours), structure(base, call = NULL))
  }
  expect_as_base(cuda_dist(cuda_array(x, "float")), as.matrix(dist(x)), "float")
})

test_that("distances between two sets keep the digits of near neighbours", {
  x <- normal_matrix(150, 3) + 2^30
  y <- x[1:19, ] + 2^-20
  expect_as_base(cuda_dist(x, y), unname(as.matrix(dist(rbind(x, y)))[1:150, 151:169]))
  expect_equal(diag(cuda_dist(x, y)[]) * 2^20, rep(sqrt(3), 19))
  expect_identical(dim(cuda_dist(x, x[0, ])), c(150L, 0L))
  expect_refused(cuda_dist(x, x[, 1:2]), "3 columns")
  expect_refused(cuda_dist(x, method = "cosine"), "method")
  expect_refused(cuda_dist(x, p = 0), "positive")
})

test_that("dist() is an array of the lower triangle", {
  for (n in c(1, 2, 3, 70)) {
    x <- c(normal_matrix(n))
    ours <- dist(cuda_array(x))
    expect_equal(ours[], c(dist(x)))
    expect_equal(sum(ours^2), sum(dist(x)^2))
    expect_as_base(as.matrix(ours), as.matrix(dist(x)))
  }
})

test_that("distances stay distances wherever base R's do", {
  changes <- list(
    function(d) d^2, function(d) exp(-d / 2), function(d) 1 / (d + d), function(d) round(d, 1),
    function(d) replace(d, d > 1, NA), function(d) d * cuda_collect(d), function(d) log(d, 2),
    function(d) d[seq_along(d), drop = FALSE] - d / 2
  )
  for (n in c(2, 3, 9)) {
    x <- with_labels(normal_matrix(n, 2))
    for (change in changes) {
      ours <- change(dist(cuda_array(x)))
      expect_as_base(as.matrix(ours), as.matrix(change(dist(x))))
      expect_equal(as.dist(ours), structure(change(dist(x)), call = NULL))
    }
  }
  expect_as_base(as.matrix(dist(cuda_array(x, "float"))^2), as.matrix(dist(x)^2), "float")
  expect_as_base(as.matrix(dist(cuda_array(1))^2), as.matrix(dist(1)))
  d <- dist(cuda_array(1:3))
  for (plain in list(cumsum(d), d + 1:6, replace(d, 4, 0))) {
    expect_false(inherits(plain, "cuda_distances"))
  }
  expect_s3_class(dist(1:3) * matrix(1:3), "dist")
  expect_true(inherits(d * matrix(1:3), "cuda_distances"))
  expect_identical((d * matrix(1:3))[], matrix(c(1, 4, 3)))
})

test_that("as.matrix() sees what a kernel wrote to the distances", {
  d <- dist(cuda_array(1:3))
  cuda_kernel("__global__ void set_first(double *x) { x[0] = 7; }")(d, .n = 1)
  expect_as_base(as.matrix(d), as.matrix(replace(dist(1:3), 1, 7)))
})
