cars <- as.matrix(mtcars[c("mpg", "cyl", "wt")])
gaps <- replace(cars, c(3, 40, 41), NA)

test_that("prcomp() agrees with stats up to signs", {
  unsigned <- function(found) lapply(unclass(cuda_collect(found)), abs)
  settings <- list(
    list(), list(scale. = TRUE), list(center = FALSE, scale. = TRUE), list(rank. = 2),
    list(tol = 0.2), list(retx = FALSE), list(center = 1:3, scale. = c(2, 2, 4))
  )
  for (each in settings) {
    ours <- do.call(prcomp, c(list(cuda_array(cars)), each))
    expect_as_base(unsigned(ours), unsigned(do.call(prcomp, c(list(cars), each))))
  }
  expect_as_base(unsigned(prcomp(cuda_array(cars, "float"))), unsigned(prcomp(cars)), "float")
  expect_equal(prcomp(cuda_array(t(cars)))$sdev, prcomp(t(cars))$sdev)
  expect_refused(prcomp(cuda_array(cbind(1:7, 0.1)), scale. = TRUE), "Column 2 is constant")
  expect_refused(prcomp(cuda_array(gaps)), "missing")
  expect_refused(prcomp(cuda_array(cars), center = 1:2), "center")
})

test_that("stats' methods work on the components", {
  found <- prcomp(cuda_array(cars), scale. = TRUE)
  expect_s4_class(found$x, "cuda_array")
  expect_equal(summary(found)$importance, summary(prcomp(cars, scale. = TRUE))$importance)
  expect_equal(predict(found, cars), found$x[])
  expect_as_base(predict(found, cuda_array(cars[, 3:1])), found$x[])
  withr::local_pdf(NULL)
  expect_silent(biplot(found))
})
