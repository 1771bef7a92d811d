test_that("base R's plots take an array", {
  withr::local_pdf(NULL)
  expect_like_base(
    list(x = c(a = 3, b = 1, c = 4, d = 1), m = volcano[1:5, 1:4]),
    hist(x), hist(2 * x, breaks = 2, plot = FALSE), barplot(x), boxplot(x, x + 1), boxplot(m),
    plot(x), image(m), contour(m),
    on_host = TRUE
  )
})
