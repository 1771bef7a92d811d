# On host data the masks call matrixStats, which expect_like_base() then takes as its oracle.
# Before version 1.0 it gave names only when asked.

test_that("every verb has matrixStats' values, types and names", {
  skip_if_not_installed("matrixStats")
  m <- labelled_matrix(4, 5)
  names(dimnames(m)) <- NULL
  data <- list(m = m, gaps = replace(m, c(2, 7), c(NA, Inf)))
  for (name in setdiff(dispatched$matrix_stats, c("logSumExp", "rowRanks", "colRanks"))) {
    f <- get(name)
    expect_like_base(
      data, f(m, useNames = TRUE), f(m, rows = c(4, 1, 2), cols = -2, useNames = TRUE),
      is.na(f(gaps, useNames = TRUE)), f(gaps[, -2], na.rm = TRUE, useNames = TRUE),
      tolerance = 1e-14
    )
    x <- cuda_array(m)
    expect_identical(f(x, useNames = FALSE)[], unname(f(x)[]), label = name)
  }
})

test_that("the verbs take their own arguments", {
  skip_if_not_installed("matrixStats")
  m <- unname(labelled_matrix(4, 5))
  expect_like_base(
    list(m = m, gaps = replace(m, 2, NA), w = c(0, 1, 2, 4), v = c(m)),
    rowVars(m, center = rowMeans(m)), colSds(m, cols = 2:3, center = colMeans(m)),
    rowMads(m, center = w, constant = 1), colMedians(v, dim. = 5:4),
    colWeightedMeans(m, w), colWeightedMeans(gaps, w, rows = -1, na.rm = TRUE),
    colWeightedMeans(replace(m, 1, NA), w), rowCounts(gaps, value = 3), colCounts(gaps, value = NA),
    rowAnys(gaps, value = 3), colAlls(m > 0), rowDiffs(m, lag = 2), colDiffs(m, differences = 2),
    rowDiffs(m, lag = 9), rowQuantiles(m, probs = 0.3), colQuantiles(gaps, useNames = TRUE),
    rowQuantiles(m, probs = 0.3, type = 6, drop = FALSE, useNames = TRUE),
    rowRanks(gaps %/% 3, ties.method = "max"), colRanks(m %/% 3, ties.method = "dense"),
    colRanks(m %/% 3, ties.method = "average", preserveShape = TRUE),
    tolerance = 1e-14
  )
})

test_that("integers keep matrixStats' types", {
  skip_if_not_installed("matrixStats")
  expect_like_base(
    list(m = matrix(c(4L, 50000L, 7L, 50000L, 2L, 0L), 2)), rowMins(m), colRanges(m),
    rowMedians(m), rowSums2(m), colCumsums(m), rowCumprods(m), rowDiffs(m)
  )
})

test_that("logSumExp() is right at the ends of the numbers", {
  of <- function(x, ...) without_download(logSumExp(cuda_array(x), ...))
  cases <- list(numeric(), c(-Inf, -Inf), c(-Inf, 2), c(Inf, 1, Inf, -Inf), c(Inf, NA), c(0, -50))
  expect_equal(vapply(cases, of, 0), c(-Inf, -Inf, 2, Inf, NA, 0))
  expect_same(of(c(0, -50)), exp(-50), "a small term", 1e-15)
  expect_identical(c(of(c(NA, 3), na.rm = TRUE), of(c(9, 3), -1)), c(3, 3))
  x <- sin(1:20000)
  expect_same(of(x + 1000), log(sum(exp(x))) + 1000, "large terms", 1e-15)
  m <- matrix(x, 2)
  expect_same(apply(cuda_array(m), 1, logSumExp)[], log(rowSums(exp(m))), "by row", 1e-14)
})

test_that("bad arguments are refused by name", {
  m <- cuda_array(labelled_matrix(3, 4))
  expect_refused(rowVars(cuda_array(1:6)), "must be a matrix")
  expect_refused(rowVars(m, dim. = 2:3), "makes 6 elements")
  expect_refused(rowVars(m, rows = 4), "out of bounds")
  expect_refused(rowMads(m, center = 1), "`center` must have a number for each of the 3 rows")
  expect_refused(rowWeightedMeans(m, 1:3), "`w` must have a number for each of the 4 columns")
  expect_refused(rowWeightedMeans(m, -1:2), "negative")
  expect_refused(colCounts(m, value = 1:2), "`value`")
})

test_that("what has no kernel goes to matrixStats", {
  skip_if_not_installed("matrixStats")
  m <- matrix(as.raw(1:4), 2)
  expect_like_base(list(m = m), rowCounts(m, value = 2), on_host = TRUE)
})

test_that("arrays and matrices both work, whichever package is attached first", {
  skip_if_not_installed("matrixStats")
  for (packages in list(c("cudar", "matrixStats"), c("matrixStats", "cudar"))) {
    found <- callr::r(args = list(packages), function(packages) {
      lapply(packages, library, character.only = TRUE)
      evalq(envir = globalenv(), {
        m <- diag(2)
        x <- cuda_array(m)
        results <- list(rowVars(x), apply(x, 1, logSumExp), apply(x, 1, matrixStats::logSumExp))
        list(vapply(results, cuda_type, ""), rowVars(cols = 1:2, m, , TRUE))
      })
    })
    expect_identical(found, list(rep("double", 3), c(0.5, 0.5)))
  }
})

test_that("another package's generic gets the arguments as they were given", {
  found <- in_new_r(evalq(envir = globalenv(), {
    generics <- attach(NULL, name = "package:MatrixGenerics")
    generics$rowVars <- function(x, other, ...) list(other, ...)
    for (hook in getHook(packageEvent("MatrixGenerics", "attach"))) hook()
    list(rowVars(1, 2, 3, na = 4), cuda_type(rowVars(cuda_array(diag(2)))))
  }))
  expect_identical(found$value, list(list(2, 3, na = 4), "double"))
})

test_that("without matrixStats, arrays work and other data asks for it", {
  # A package that cannot load hides the one that is installed.
  folder <- file.path(withr::local_tempdir(), "matrixStats")
  dir.create(folder)
  write.dcf(list(Package = "matrixStats", Version = "0.0"), file.path(folder, "DESCRIPTION"))
  found <- in_new_r({
    .libPaths(c(.(dirname(folder)), .libPaths()))
    list(rowVars(cuda_array(cbind(c(a = 1), 3)))[], catch(rowVars(diag(2))))
  })$value
  expect_identical(found[[1]], c(a = 2))
  expect_refused(stop(found[[2]]), "needs the package matrixStats")
})
