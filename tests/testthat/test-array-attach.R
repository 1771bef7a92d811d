test_that("ordinary objects keep base R's laziness, missing arguments and lookup by name", {
  expect_identical(ifelse(TRUE, 1, stop("not needed")), 1)
  expect_identical(ifelse(c(a = FALSE), stop("not needed"), "no"), c(a = "no"))
  expect_identical(matrix(1:6, ncol = 2), base::matrix(1:6, ncol = 2))
  expect_identical(
    list(matrix(), diag(2), diag(nrow = 2), diag(3, 1)),
    list(base::matrix(), base::diag(2), base::diag(2), base::matrix(3))
  )
  twice <- function(x, y = 0) 2 * x + y
  expect_identical(apply(diag(2), 1, "twice"), 2 * diag(2))
  expect_identical(outer(1, 1, "twice"), matrix(3))
  expect_identical(sweep(matrix(1), 1, 1, "twice"), matrix(3))
  expect_identical(order(c("b", "a"), decreasing = TRUE), 1:2)
  expect_identical(pmin(as.Date("2020-01-01"), as.Date("2019-01-01")), as.Date("2019-01-01"))
  expect_identical(c(max.col(diag(2)), max.col(matrix(1, 1, 3), "last")), 1:3)
  expect_identical(var(1:3, use = "complete.obs"), 1)
})

test_that("an error in an argument keeps its class", {
  expect_error(colSums(cuda_zeros(c(1e7, 1e7))), class = "CUDA_ERROR_OUT_OF_MEMORY")
  expect_error(outer(1, stop(errorCondition("mine", class = "mine"))), class = "mine")
})

test_that("no primitive is masked", {
  masked <- intersect(getNamespaceExports("cudar"), ls(baseenv()))
  differs <- function(name) !identical(getExportedValue("cudar", name), get(name, baseenv()))
  masked <- Filter(differs, masked)
  expect_false(any(vapply(mget(masked, baseenv()), is.primitive, NA)))
})

test_that("arrays and Matrix's matrices both work, whichever is attached first", {
  skip_if_not_installed("Matrix")
  code <- quote({
    use <- function(x) {
      diag(x) <- 3
      c(
        as.vector(rowSums(x)), as.vector(diag(t(x))), as.vector(which(x > 1)), mean(x),
        sum(drop(x)), as.vector(colMeans(crossprod(x))), as.vector(head(x, 1)), all.equal(x, x)
      )
    }
    m <- matrix(c(1, 0, 2, 1), 2)
    stopifnot(all.equal(use(cuda_array(m)), use(m)), all.equal(use(Matrix(m)), use(m)))
    cat("agreed")
  })
  for (packages in list(c("cudar", "Matrix"), c("Matrix", "cudar"))) {
    script <- withr::local_tempfile(lines = c(sprintf("library(%s)", packages), deparse(code)))
    expect_identical(callr::rscript(script, show = FALSE)$stdout, "agreed")
  }
})
